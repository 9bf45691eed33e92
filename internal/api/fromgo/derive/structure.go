package derive

import (
	"fmt"
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

const nameTag = "jsontag"

// A slot is a field with its key in the object.
type slot struct {
	field *model.Field
	draft *draft
	// markers are those of the field after overrides.
	markers marker.Set
	// scope is that of the field's value.
	scope overrideScope
	// key is "" if the field's own properties join the object.
	key      string
	required bool
}

func (b *Builder) ignores(f *model.Field) bool {
	return b.options.IgnoreUnexported && !f.Embedded && !f.Exported()
}

// structure returns the draft of a struct. If custom is set, a marshaler has the
// last word on its JSON, and the tags are the best guess at that.
func (b *Builder) structure(t *model.Type, custom bool) *draft {
	byTags := custom || b.dialect.followsTags()
	d := typed(schema.Object, "")
	var slots []slot
	for i, f := range t.Fields {
		// Of "A, B string" with one tag, controller-gen takes the first.
		repeated := i > 0 && f.TagAt.IsValid() && f.TagAt == t.Fields[i-1].TagAt && f.JSON.Name != ""
		if f.JSON.Skip || b.ignores(f) || !f.JSON.Present && f.Role() == model.Ignored || repeated && byTags {
			continue
		}
		edited, below := b.step(f)
		b.noteUse(f.At, edited.Markers)
		if edited.Markers.Has(marker.Omit) || f.Role() != model.Promoted && !b.scope.keeps(f.Key()) || b.isGatedOff(d, edited, below) {
			continue
		}
		s := slot{field: f, markers: edited.Markers, scope: below, draft: b.field(edited, below, custom)}
		s.required = isRequired(edited, b.optionalByDefault(f.Owner.Pkg))
		d.note(s.draft.findings...)
		if f.Embedded && !f.JSON.HasName() && !s.draft.canInline() && custom {
			// The embedded type's marshaler is this struct's too.
			return s.draft
		}
		if b.assignKey(&s, byTags, custom) {
			slots = append(slots, s)
		}
	}
	b.resolveClashes(t, slots, byTags)
	if slices.ContainsFunc(t.Fields, func(f *model.Field) bool {
		return f.Role() == model.Promoted && f.Type().Deref().Codec().Decoder() != nil
	}) {
		d.note(needsCheck)
	}
	d.properties = make([]property, 0, len(slots))
	taken := make(map[string]bool, len(slots))
	for _, s := range slots {
		d.add(s, taken[s.key], b.dialect)
		taken[s.key] = taken[s.key] || s.draft != nil
	}
	return d
}

func (d *draft) add(s slot, replaces bool, dl dialect) {
	switch {
	case s.draft == nil:
		return
	case s.key == "":
		d.parts = append(d.parts, s.draft)
		return
	}
	if replaces {
		d.properties[d.propertyIndex(s.key)].draft = s.draft
	} else {
		d.properties = append(d.properties, property{s.key, s.draft})
	}
	if s.required {
		d.Required = append(d.Required, s.key)
	} else if m := s.markers.First(marker.TagImmutable); m != nil {
		rule := schema.Rule{
			Rule:    fmt.Sprintf("!has(oldSelf.%s) || has(self.%[1]s)", dl.celName(s.key)),
			Message: fmt.Sprintf("field %s is immutable once set", s.key),
		}
		if s.field.Owner.Pkg.Own {
			rule.At = m.At
		}
		d.Rules = append(d.Rules, rule)
	}
}

func (d *draft) propertyIndex(name string) int {
	return slices.IndexFunc(d.properties, func(p property) bool { return p.name == name })
}

// assignKey decides whether a field is a key or is inlined. It reports false for a field that is neither.
func (b *Builder) assignKey(s *slot, byTags, custom bool) bool {
	f, role := s.field, s.field.Role()
	tagInlines := f.JSON.Present && (f.JSON.Name == "" || f.JSON.Inline)
	if !custom && f.Owner.Pkg.Own {
		b.checkTag(f, role, tagInlines && s.draft.canInline())
	}
	switch {
	case byTags && tagInlines && s.draft.canInline():
		if _, required := statedPresence(s.markers); required && b.dialect.followsTags() {
			// controller-gen requires the name in the tag, even an empty one, which no object can have.
			s.draft.Required = append(s.draft.Required, f.JSON.Name)
		}
	case byTags && f.JSON.Present && !tagInlines:
		s.key = f.JSON.Name
	case role == model.Promoted:
		if !s.draft.canInline() {
			s.draft = b.structure(f.Type().Deref().Underlying(), false)
		}
		if f.Type().Unalias().Kind == model.Pointer && !byTags {
			s.draft = s.draft.withOptional(b.absentWithPointer(s))
		}
	case role == model.Keyed:
		s.key = f.Key()
	default:
		// Go never writes the field, but stored objects may have its key.
		s.key, s.required = f.JSON.Name, false
		return !tagInlines
	}
	return true
}

// absentWithPointer returns the keys that must be optional, because Go writes none of them for a nil embedded pointer.
func (b *Builder) absentWithPointer(s *slot) []string {
	defer b.enter(s.scope)()
	f := s.field
	stated, required := statedPresence(s.markers)
	if required {
		return nil
	}
	var keys []string
	for _, m := range f.Type().Deref().Members() {
		member, _ := b.step(m.Field)
		if _, insisted := statedPresence(member.Markers); stated || f.JSON.Omits() || !insisted {
			keys = append(keys, m.Key)
		}
	}
	return keys
}

// checkTag warns where a json tag does not do what it seems to.
func (b *Builder) checkTag(f *model.Field, role model.Role, seemsInline bool) {
	switch {
	case role == model.Ignored:
		b.report(diag.Warnf(f.TagAt, nameTag, "Go neither writes nor reads %s, because it is not exported", f).
			WithHint("export the field, or remove its tag"))
	case role == model.Keyed && seemsInline:
		b.report(diag.Warnf(f.TagAt, nameTag, "Go writes %s under the key %q: only an embedded struct whose tag has no name is inlined", f, f.Key()).
			WithHint("give the tag the name that you want and no inline option, or embed the struct"))
	case f.JSON.Name != "" && !f.JSON.HasName():
		b.report(diag.Warnf(f.TagAt, nameTag, "Go ignores the name %q of %s, because of a character in it", f.JSON.Name, f).
			WithHint("use letters and digits, without quotes or backslashes"))
	}
}

// field returns the layer of a field, and reports what has risen to it.
func (b *Builder) field(f *model.Field, below overrideScope, custom bool) *draft {
	s := declaration{at: f.At, name: f.String(), scope: marker.OnField, markers: f.Markers, pkg: f.Owner.Pkg, custom: custom}
	var d *draft
	if f.Markers.Has(marker.Schemaless) {
		d = (&draft{leaf: b.leafOf(f.Type())}).note(needsCheck)
	} else {
		leave := b.enter(below)
		d, s.typ = b.use(f.Type(), s.pkg), f.Type()
		leave()
		s.custom = custom || f.Markers.Has(marker.Type) && f.Type().Deref().Codec().Any() != nil
	}
	if f.Quoted() && !b.dialect.followsTags() {
		d.leaf = d.leaf.inQuotes()
	}
	b.describe(d, b.docOf(f.Notes), s.pkg)
	leave := b.enter(below)
	b.apply(d, s, nil)
	leave()
	if b.options.BuiltinRanges {
		d.addBuiltinRange(f)
	}
	b.checkKept(d, f, s)
	b.checkField(d, f, s)
	d.suppress(s)
	if !s.pkg.Own {
		return d
	}
	d.origin.At, d.origin.Name = s.at, s.name
	// What a type argument causes is for the field that gives the argument to answer.
	if len(f.Owner.Params) == 0 {
		if b.markersOf(f.Owner).Has(marker.AllowFloat) {
			d.findings = slices.DeleteFunc(d.findings, func(f finding) bool { return f.Name == nameFloat })
		}
		b.reportFindings(d.findings, s)
		d.findings = slices.DeleteFunc(slices.Clone(d.findings), func(f finding) bool { return f.Name != needsCheck.Name })
	}
	return d
}

// checkField notes what a field's schema admits and Go cannot decode.
func (b *Builder) checkField(d *draft, f *model.Field, s declaration) {
	if f.Embedded && !f.Exported() && readsByFields(f.Owner.Named()) {
		checkEmbeddedPointer(d, f)
	}
	// The keys of an inlined struct are checked with those of the struct that they join.
	if f.Role() == model.Promoted || len(d.findings) == 0 {
		return
	}
	if f.Markers.Has(marker.Schemaless) && b.reentersOwner(f) {
		// One warning serves all such fields of the type, and to remove the marker would not help.
		d.reported = true
		d.note(finding{hasPosition: true, Diagnostic: diag.Warnf(f.Owner.At, nameRecursion,
			"%s is recursive, and its Schemaless fields admit values that Go cannot decode", f.Owner.Name).WithHint(recursionHint)})
	}
	b.checkDecodable(d, f.Type(), s)
	// Where another unmarshaler reads the struct, a marker may well say more than the field's type.
	if f.Role() == model.Ignored || f.Owner.Meta().ObjectMeta == f || f.Owner.IsStruct && !readsByFields(f.Owner.Named()) {
		d.findings = slices.DeleteFunc(slices.Clone(d.findings), func(f finding) bool {
			return f.Name == nameUndecodable || f.Name == nameValue && f.Severity == diag.Warning
		})
	}
}

// reentersOwner reports whether a field holds values of a type that is being built, directly or as its elements.
func (b *Builder) reentersOwner(f *model.Field) bool {
	t := f.Type()
	for range maxDepth {
		if _, open := b.isOpen[t.Unalias().ID()]; open {
			return readsByFields(t)
		}
		t = t.Underlying().Elem
		if t == nil {
			break
		}
	}
	return false
}
