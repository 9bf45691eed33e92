package derive

// A schema that follows from a Go type alone admits only what the type decodes. Markers and marshalers can break that,
// so where either has had a say, the field's merged schema is held against its type, one level at a time. Given
//
//	// +kubebuilder:validation:items:XIntOrString
//	Names []string `json:"names"`
//
// the list matches the slice, and then the items admit an integer or a string where Go reads only a string.
// The walk ends at a struct, each of whose fields has had a check of its own.

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// Ways out that several hints share.
const (
	withoutUnmarshaler = "use the type that it is read as, without an unmarshaler"
	useRawJSON         = "use apiextensionsv1.JSON, which holds any value, and decode that yourself"
)

// needsCheck is a finding that is never reported. It rises to the nearest field, and has that checked.
var needsCheck = finding{Diagnostic: diag.Diagnostic{Name: "needscheck"}}

// widens reports whether a marker can make a schema admit more than its Go type.
func widens(def *marker.Def) bool {
	return def == marker.Type || def == marker.IntOrString || def == marker.Nullable || def.Keyword == marker.PreserveUnknownFields.Keyword
}

// checkDecodable replaces needsCheck among a draft's findings with the ways in which it admits what t cannot decode.
func (b *Builder) checkDecodable(d *draft, t *model.Type, s declaration) {
	isRequest := func(f finding) bool { return f.Name == needsCheck.Name }
	if !slices.ContainsFunc(d.findings, isRequest) {
		return
	}
	d.findings = slices.DeleteFunc(slices.Clone(d.findings), isRequest)
	// These schemas describe objects, and admit none.
	if !b.options.References {
		d.note(decodeCheck{builder: b, declaration: s, subject: s.name}.value(t, d)...)
	}
}

// A decodeCheck is the state of the walk at one level of a field's value.
type decodeCheck struct {
	declaration
	builder *Builder
	// subject is how messages call the value.
	subject string
	// layers is the value's draft, and m the same merged.
	layers, m *draft
	// keeps is set if unknown keys are kept here. The items of a list inherit that.
	keeps bool
	// pointer is set if null makes the value nil, and so reaches no unmarshaler.
	pointer bool
	// codec is the type whose marshalers have made the schema, or nil.
	codec *model.Type
	// depth counts the unmarshalers that were followed.
	depth int
}

func (c decodeCheck) value(t *model.Type, d *draft) []finding {
	if d == nil {
		// A list or a map without a schema for its elements keeps them unchecked, or else is pruned or refused.
		d = &draft{Keywords: schema.Keywords{PreserveUnknownFields: c.keeps}}
	}
	if d.find(func(l *draft) bool { return l.reported }).reported {
		return nil
	}
	c.layers, c.m, c.pointer = d, d.merged(), false
	c.keeps = c.keeps || c.m.PreserveUnknownFields
	if c.m.Type == "" && !c.m.IntOrString && !c.keeps {
		return nil
	}
	return c.decoder(t)
}

// admitted returns the JSON kinds that the schema admits.
func (c decodeCheck) admitted() marker.Kinds {
	if c.m.IntOrString {
		return marker.String | marker.Integer
	}
	return marker.KindsOf(c.m.Type)
}

// decoder finds what reads a type, as encoding/json does, and checks the schema against that.
func (c decodeCheck) decoder(t *model.Type) []finding {
	for t = t.Unalias(); t.Kind == model.Pointer; t = t.Elem.Unalias() {
		c.pointer = true
	}
	if t.Underlying().Kind == model.Pointer {
		return c.namedPointer(t)
	}
	if t.Kind == model.Named {
		id := c.builder.knownAs(t)
		if k := knownTypes[id]; k != nil && k.reads != 0 {
			return c.known(t, id, k)
		}
	}
	codec := t.Codec()
	if codec.Any() == nil {
		return c.builtin(t)
	}
	if t.Kind == model.Struct {
		return c.hole(nameCodec, "give the struct a name", "a struct without a name has the %s of the type that it embeds, but Go does not always call it", codec.Any().Name)
	}
	if c.codec == nil {
		c.codec = t
	}
	if reader := codec.Decoder(); reader != nil {
		return c.unmarshaler(t, reader)
	}
	return c.marshalerOnly(t, codec.Any())
}

func (c decodeCheck) namedPointer(t *model.Type) []finding {
	target := t.Deref()
	if reader := target.Codec().Decoder(); reader != nil && !readsByFields(target) {
		return c.at(t, diag.Warnf(diag.Range{}, nameCodec, "%s is a pointer type with a name, so it has no methods, and Go reads it without the %s of %s", t, reader.Name, target).
			WithHint("make it an alias, with \"=\""))
	}
	c.pointer = true
	if target.Kind == model.Invalid {
		return nil
	}
	return c.decoder(target)
}

func (c decodeCheck) known(t *model.Type, id string, k *knownType) []finding {
	switch {
	case knowntype.IsMoved(t.Decl.ID()) && !c.keeps:
		return c.hole(nameCodec, "import its alias from "+knowntype.Canonical(t.Decl.Pkg.Path),
			"controller-gen does not know %s at this import path, so the API server prunes all that it holds", t)
	case k.reads == marker.AnyKind:
		return nil
	case c.admitted()&^k.reads != 0:
		return c.mismatch(t, k.reads)
	case c.m.Nullable && !c.pointer && k.refusesNull:
		return c.null(t)
	// The guard of an Unstructured gives way to properties.
	case !c.isGuardedFor(id), id == knowntype.Unstructured && c.depth > 0 && len(c.m.properties) > 0 && !c.m.EmbeddedResource:
		return c.unguarded(t)
	}
	return nil
}

// builtin checks a type that encoding/json reads by its own rules.
func (c decodeCheck) builtin(t *model.Type) []finding {
	u, reads := t.Underlying(), builtinKinds(t)
	if lost := lostDecoder(t); lost != nil {
		return c.at(t, diag.Warnf(diag.Range{}, nameCodec, "%s does not get the %s of the embedded %s, because another field has one too, so Go reads it by its fields",
			t, lost.Codec().Decoder().Name, lost).WithHint("give the embedded fields names"))
	}
	switch {
	case reads == marker.AnyKind:
		return nil
	case c.m.leaf != nil && c.m.leaf.quoted && !c.m.IntOrString:
		// The guard makes it a string.
		return nil
	case c.m.leaf != nil && c.m.leaf.quoted:
		return c.mismatch(t, marker.String)
	case c.admitted()&^reads != 0:
		return c.mismatch(t, reads)
	case u.Kind == model.Struct:
		return append(c.members(t), c.borrowedFields(t)...)
	case u.Kind == model.Basic || t.IsBytes():
		if name := cmp.Or(t.BasicName(), knowntype.Bytes); !c.isGuardedFor(name) && !needsNoGuard(name) {
			return c.unguarded(t)
		}
		return nil
	}
	return c.elements(u)
}

// isGuardedFor reports whether the schema's guards are those of a decoder. An unmarshaler may read other elements than its type declares.
func (c decodeCheck) isGuardedFor(decoder string) bool {
	return c.m.leaf != nil && c.m.leaf.name == decoder
}

// needsNoGuard reports whether a predeclared type reads every value of its JSON kind that the API server holds.
func needsNoGuard(name string) bool {
	return slices.Contains([]string{"string", "bool", "int", "int64", "float64"}, name)
}

// builtinKinds returns the JSON kinds that a type without an unmarshaler reads. For one that has no schema, it is all.
func builtinKinds(t *model.Type) marker.Kinds {
	_, isInteger := knowntype.RangeOf(t.BasicName())
	switch kind, name := t.Underlying().Kind, t.BasicName(); {
	case isInteger:
		return marker.Integer
	case name == "float32", name == "float64":
		return marker.Numeric
	case name == "bool":
		return marker.Boolean
	case name == "string", t.IsBytes():
		return marker.String
	case kind == model.Slice, kind == model.Array:
		return marker.List
	case kind == model.Map, kind == model.Struct:
		return marker.Objects
	}
	return marker.AnyKind
}

// elements checks the items of a slice or an array, or the keys and values of a map.
func (c decodeCheck) elements(u *model.Type) []finding {
	if u.Kind != model.Map {
		c.subject = "an item of " + c.subject
		if c.m.items != nil {
			c.codec = nil
		}
		items := c.m.items
		for _, part := range c.m.parts {
			items = both(items, part.items)
		}
		return c.value(u.Elem, items)
	}
	if c.codec != nil && !c.fieldsFit(u) {
		return c.at(c.codec, diag.Warnf(diag.Range{}, nameCodec, "the schema of %s has its fields, but its unmarshaler reads a %s", c.codec, u).
			WithHint(withoutUnmarshaler))
	}
	if c.m.values == nil && !c.keeps {
		return nil
	}
	keys := c.mapKeys(u.Key)
	c.subject = "a value of " + c.subject
	if c.m.values != nil {
		c.keeps, c.codec = false, nil
	}
	return append(keys, c.value(u.Elem, c.m.values)...)
}

// fieldsFit reports whether a map can hold the properties of the schema, as it must if a struct's unmarshaler reads one.
func (c decodeCheck) fieldsFit(m *model.Type) bool {
	c.keeps, c.codec = false, nil
	return !slices.ContainsFunc(c.m.properties, func(p property) bool {
		if p.draft.leaf != nil && p.draft.leaf.quoted {
			p.draft = typed(schema.String, "")
		}
		return m.Key.BasicName() != "string" || m.Key.Codec().Decoder() != nil || len(c.value(m.Elem, p.draft)) > 0
	})
}

// borrowedFields checks the fields of "type V T", if those of T have gone unchecked for the sake of an unmarshaler that V lacks.
func (c decodeCheck) borrowedFields(t *model.Type) (found []finding) {
	c.keeps, c.codec = false, nil
	for _, member := range t.Members() {
		f := member.Field
		if !f.Owner.IsStruct || readsByFields(f.Owner.Named()) {
			continue
		}
		if i := c.m.propertyIndex(member.Key); i >= 0 {
			c.subject, c.markers = f.Name+" of "+t.String(), f.Markers
			found = append(found, c.value(f.Type(), c.m.properties[i].draft)...)
		}
	}
	return found
}

// members reports a field of a struct whose key is kept without a schema.
func (c decodeCheck) members(t *model.Type) []finding {
	if !c.keeps {
		return nil
	}
	for _, member := range t.Members() {
		// The API server checks these itself.
		isMeta := (c.m.EmbeddedResource || c.isRoot) && schema.IsResourceField(member.Key)
		anything := decodeCheck{builder: c.builder, m: freeForm(), layers: freeForm(), keeps: true, declaration: c.declaration}
		if isMeta || c.m.propertyIndex(member.Key) >= 0 || len(anything.decoder(member.Field.Type())) == 0 {
			continue
		}
		if c.codec != nil || c.markers.Has(marker.Schemaless) {
			return c.mismatch(t, marker.Objects)
		}
		hint := "remove PreserveUnknownFields"
		if t.ID() == knowntype.ObjectMeta {
			hint += "; crd:generateEmbeddedObjectMeta=true keeps the name, the namespace and the finalizers"
		}
		return c.hole(nameUndecodable, hint, "PreserveUnknownFields admits any value under the key %q, which Go reads as %s", member.Key, member.Field.Type())
	}
	return nil
}

// mismatch reports a schema that admits more than a type reads, and blames what has made it so.
func (c decodeCheck) mismatch(t *model.Type, reads marker.Kinds) []finding {
	keyword := marker.Type.Keyword
	if c.m.IntOrString {
		keyword = marker.IntOrString.Keyword
	}
	admits, only := describeKinds(c.admitted()), describeKinds(reads)
	at, isMarked := c.m.origin.Marked(keyword)
	switch {
	case c.codec != nil && c.codec.Codec().Decoder() == nil:
		writer := c.codec.Codec().Any()
		return c.at(c.codec, diag.Warnf(diag.Range{}, nameCodec, "%s writes %s with %s, but has no unmarshaler to read that, so Go still reads it as %s",
			c.codec, admits, writer.Name, only).WithHint("give *%s the method Unm%s([]byte) error", c.codec, writer.Name[1:]))
	case c.markers.Has(marker.Schemaless):
		return c.hole(nameUndecodable, "remove Schemaless; or "+useRawJSON,
			"Schemaless admits values that Go cannot decode as %s", t)
	case c.admitted()&^reads == 0:
		return c.unguarded(t)
	case isMarked:
		hint := "remove the marker, or use a Go type that reads " + admits
		if c.m.IntOrString {
			hint = "remove the marker, or use intstr.IntOrString"
		} else if c.codec != nil || t.Codec().Any() != nil {
			hint = "write +" + marker.Type.Name + "=" + schemaTypeOf(reads)
		}
		d := diag.Warnf(at, nameValue, "the marker lets %s be %s, but the Go type %s reads only %s", c.subject, admits, t, only).WithHint("%s", hint)
		return []finding{{Diagnostic: d, hasPosition: true}}
	}
	hint := "state that with " + c.markerText(marker.Type) + "=" + schemaTypeOf(reads)
	if reads&(marker.List|marker.Objects) != 0 && t.Underlying().Kind != model.Struct || c.subject != c.name && c.codec != nil {
		hint = withoutUnmarshaler
	}
	return c.at(cmp.Or(c.codec, t), diag.Warnf(diag.Range{}, nameCodec, "the schema of %s admits %s, but Go reads only %s", cmp.Or(c.codec, t), admits, only).WithHint("%s", hint))
}

// markerText returns a marker in the form that reaches the value from the field.
func (c decodeCheck) markerText(def *marker.Def) string {
	if c.subject == "an item of "+c.name {
		def = marker.Builtin.ForItems(def)
	}
	return "+" + def.Name
}

func (c decodeCheck) unguarded(t *model.Type) []finding {
	hint := "remove the markers that replace the schema of the Go type"
	if c.depth > 0 && !c.markers.Has(marker.Schemaless) {
		hint = withoutUnmarshaler
	}
	return c.hole(nameUndecodable, hint, "the schema admits values that Go cannot decode as %s", t)
}

func (c decodeCheck) null(t *model.Type) []finding {
	return c.hole(nameUndecodable, "remove +nullable, or make the field a pointer", "+nullable lets null reach the UnmarshalJSON of %s, which need not take it", t)
}

// hole returns a finding at the field.
func (decodeCheck) hole(name, hint, format string, args ...any) []finding {
	return []finding{{Diagnostic: diag.Warnf(diag.Range{}, name, format, args...).WithHint("%s", hint)}}
}

// at returns a finding about a type. It stands at the field if that has tried to state the schema, or if the type is imported.
func (c decodeCheck) at(t *model.Type, d diag.Diagnostic) []finding {
	stated := slices.ContainsFunc(c.markers, func(m *marker.Marker) bool { return m.IsEffective() && widens(cmp.Or(m.Def.Each, m.Def)) })
	if stated && !c.isRoot || t.Kind != model.Named || !t.Decl.Pkg.Own {
		return []finding{{Diagnostic: d}}
	}
	d.Range = t.Decl.At
	return []finding{{Diagnostic: d, hasPosition: true}}
}

func describeKinds(k marker.Kinds) string {
	switch k {
	case marker.AnyKind:
		return "any value"
	case marker.Objects:
		return "an object"
	case marker.Float, marker.Numeric:
		return "a number"
	}
	return k.WithArticle()
}

// schemaTypeOf returns the widest type of schema whose values are all among some kinds.
func schemaTypeOf(k marker.Kinds) string {
	for _, name := range []string{schema.String, schema.Number, schema.Integer, schema.Boolean, schema.Array} {
		if k&marker.KindsOf(name) != 0 {
			return name
		}
	}
	return schema.Object
}
