package derive

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// maxDelegates ends a chain of unmarshalers that hand their data to each other.
const maxDelegates = 8

// delegate returns the type that decodes exactly what an unmarshaler does, or nil if that is not known.
func delegate(reader *model.Selection) *model.Type {
	if reader.Delegate == nil {
		return nil
	}
	t := reader.Delegate(reader.Owner)
	if t == nil || isOwnStructure(t, reader.Owner) {
		return t
	}
	// The schema has the fields of the method's own type, and says nothing about those of another struct.
	inner := t.Deref()
	for range maxDelegates {
		if u := inner.Underlying(); u.Elem != nil && inner.Codec().Decoder() == nil {
			inner = u.Elem.Deref()
		}
	}
	if inner.Underlying().Kind == model.Struct && (!isKnown(inner) || inner.Codec().Decoder() == nil) {
		return nil
	}
	return t
}

// isOwnStructure reports whether t is the underlying type of another, and no embedded type brings it an unmarshaler.
func isOwnStructure(t, of *model.Type) bool {
	return t.Kind != model.Named && t.At == of.Underlying().At && t.Codec().Decoder() == nil
}

// readsByFields reports whether Go reads a type by the rules of encoding/json: it has no unmarshaler, or one that only applies them.
func readsByFields(t *model.Type) bool {
	reader := t.Codec().Decoder()
	if reader == nil || reader.Promoted {
		return reader == nil
	}
	target := delegate(reader)
	return target != nil && isOwnStructure(target, t)
}

// marshalerOnly checks a type that writes itself, and is read as if it did not.
func (c decodeCheck) marshalerOnly(t *model.Type, writer *model.Selection) []finding {
	if found := slices.Concat(c.pruned(t), c.builtin(t)); len(found) > 0 {
		return found[:1]
	}
	// The tags of a struct are the best guess at what it writes.
	if writer.Name == "MarshalText" || t.Underlying().Kind == model.Struct || c.m.origin.Stated(marker.Type.Keyword) || len(c.m.Enum) > 0 {
		return nil
	}
	return c.at(t, diag.Warnf(diag.Range{}, nameCodec, "%s has its own %s, so its Go type does not tell what JSON it writes", t, writer.Name).
		WithHint("if that is %s, which is what Go reads, state so with %s=%s\notherwise give it an UnmarshalJSON too", describeKinds(c.admitted()), c.markerText(marker.Type), c.m.Type))
}

func (c decodeCheck) unmarshaler(t *model.Type, reader *model.Selection) []finding {
	c.depth++
	target := delegate(reader)
	switch {
	case reader.ViaNil:
		return c.at(t, diag.Warnf(diag.Range{}, nameUndecodable, "%s gets its %s through an embedded pointer or interface, which is nil when Go calls the method", t, reader.Name).
			WithHint("embed a value, or give %s the method itself", t))
	case reader.Promoted:
		return append(c.decoder(reader.Owner), c.unread(t, reader)...)
	case readsByFields(t):
		c.codec = nil
		if t.Codec().MarshalText != nil && t.Codec().MarshalJSON == nil {
			c.codec = t
		}
		return slices.Concat(c.pruned(t), c.builtin(t))
	case reader.Name == "UnmarshalText" && c.admitted() != marker.String:
		return c.mismatch(t, marker.String)
	}
	if found := c.pruned(t); found != nil {
		return found
	}
	if target != nil && c.depth < maxDelegates {
		c.pointer = c.pointer && c.m.Nullable
		return c.decoder(target)
	}
	return c.opaque(t, reader)
}

// unread reports a key of a struct that an embedded type's unmarshaler knows nothing of: that of another field, or its own.
func (c decodeCheck) unread(t *model.Type, reader *model.Selection) []finding {
	for _, m := range t.Members() {
		inOwner := slices.ContainsFunc(m.Via, func(f *model.Field) bool { return f.Type().Deref().ID() == reader.Owner.ID() })
		if !inOwner && c.m.propertyIndex(m.Key) >= 0 {
			return c.at(t, diag.Warnf(diag.Range{}, nameCodec, "%s has the %s of the embedded %s, which does not read the key %q", t, reader.Name, reader.Owner, m.Key).
				WithHint("give the embedded field a name, or give %s the method itself", t))
		}
	}
	return nil
}

// lostDecoder returns a type that a struct inlines, at any depth, and whose schema is that of its unmarshaler.
// The struct itself must have none, as happens when two embedded types each bring one.
func lostDecoder(t *model.Type) *model.Type {
	seen := map[*model.Decl]bool{}
	for queue := []*model.Type{t}; len(queue) > 0; queue = queue[1:] {
		for _, f := range queue[0].Underlying().Fields {
			if f.Role() != model.Promoted {
				continue
			}
			inner := f.Type().Deref()
			if !readsByFields(inner) {
				return inner
			}
			if !seen[inner.Decl] {
				seen[inner.Decl], queue = true, append(queue, inner)
			}
		}
	}
	return nil
}

// pruned reports an object with a marshaler of which the API server keeps nothing.
func (c decodeCheck) pruned(t *model.Type) []finding {
	isEmpty := t.Underlying().Kind == model.Struct && len(t.Underlying().Fields) == 0
	if c.m.Type != schema.Object || c.keeps || len(c.m.properties) > 0 || c.m.values != nil || isEmpty {
		return nil
	}
	kept := c
	kept.keeps = true
	hint := "keep it with +" + marker.PreserveUnknownFields.Name
	if c.subject != c.name {
		hint += " on " + t.String()
	}
	if len(kept.decoder(t)) > 0 {
		hint = "describe it with fields that have json tags, and put +" + marker.Type.Name + "=object on the field, not on " + t.String()
	}
	return c.hole(nameCodec, hint, "the schema of %s names no key, so the API server prunes all that it holds", t)
}

// opaque checks a type whose unmarshaler may fail on anything. Its markers must state what it reads, and are taken at their word.
func (c decodeCheck) opaque(t *model.Type, reader *model.Selection) []finding {
	m, stated := c.m, c.m.origin.Stated
	has := func(keyword func(*draft) bool) bool { return keyword(m) || slices.ContainsFunc(m.parts, keyword) }
	where := "on the type or the field"
	if c.isRoot || c.subject != c.name {
		where = "on the type"
	}
	orReadsAs := "\nor, if it reads a duration, a quantity or a time, mark the type as in +" + marker.ReadsAs.Name + "=duration"
	var hint string
	switch kinds := c.admitted(); {
	case len(m.Enum) > 0:
	case kinds == marker.AnyKind:
		hint = "state what it reads with +" + marker.Type.Name + "= and, for a string, Pattern or Enum, " + where + orReadsAs
	case kinds&marker.String != 0 && !has(func(l *draft) bool { return l.Pattern != "" }):
		hint = "state the strings that it reads with +" + marker.Pattern.Name + "= or +" + marker.Enum.Name + "=, " + where + orReadsAs
	case kinds == marker.String:
	case kinds&marker.Numeric != 0:
		if !has(func(l *draft) bool { return l.Minimum != nil }) || !has(func(l *draft) bool { return l.Maximum != nil }) {
			hint = "state the numbers that it reads with +" + marker.Minimum.Name + "= and Maximum, or Enum, " + where +
				"\nif it reads strings, write +" + marker.Type.Name + "=string with Pattern or Enum"
		}
	case !stated(marker.Type.Keyword) && !stated(marker.PreserveUnknownFields.Keyword) && !c.keeps:
		if t.Codec().MarshalJSON != nil && !c.isRoot {
			// On the type, the marker would discard the fields.
			where = "on the field"
		}
		hint = "if its Go type does describe its JSON, put +" + marker.Type.Name + "=" + m.Type + " " + where +
			"\notherwise state what it reads with Type and, for a string, Pattern or Enum"
	}
	switch u := t.Underlying(); {
	case hint != "":
		return c.at(t, diag.Warnf(diag.Range{}, nameCodec, "%s has its own %s, so its Go type does not tell what JSON it writes and reads", t, reader.Name).WithHint("%s", hint))
	case m.Nullable && !c.pointer && reader.Name == "UnmarshalJSON":
		return c.null(t)
	case u.Elem != nil && (m.items != nil || m.values != nil) && c.admitted() == builtinKinds(u):
		return c.elements(u)
	}
	return nil
}

// checkEmbeddedPointer notes an unexported embedded field if it is a pointer, which encoding/json cannot allocate.
func checkEmbeddedPointer(d *draft, f *model.Field) {
	if f.Role() == model.Ignored || f.Type().Unalias().Kind != model.Pointer {
		return
	}
	if f.Role() == model.Keyed || len(f.Type().Deref().Members()) > 0 {
		d.note(finding{Diagnostic: diag.Warnf(f.At, nameUndecodable, "Go cannot set an embedded pointer to the unexported %s, so it fails on every object that has one of its keys", f.Name).
			WithHint("embed it without the *, or export the type")})
	}
}
