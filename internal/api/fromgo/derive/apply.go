package derive

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// effective returns the markers that change a schema, in the order in which
// they apply: by stage, those for items last, and each with the first of its name.
func effective(markers marker.Set, on marker.Scope) marker.Set {
	var set marker.Set
	for _, m := range markers {
		if m.IsEffective() && m.Def.Scope&on != 0 && m.Def.Keyword != "" {
			set = append(set, m)
		}
	}
	if len(set) < 2 {
		return set
	}
	first := func(m *marker.Marker) int {
		return slices.IndexFunc(markers, func(other *marker.Marker) bool { return other.Def == m.Def })
	}
	level := func(m *marker.Marker) int {
		if m.Def.Each != nil {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(set, func(a, b *marker.Marker) int {
		return cmp.Or(level(a)-level(b), int(a.Def.Stage-b.Def.Stage), first(a)-first(b))
	})
	return set
}

// A markedNode is a layer that is receiving markers.
type markedNode struct {
	*draft
	// subject is how messages call it, and seen is the type that controller-gen takes it for.
	subject, seen string
}

// apply gives a layer the effects of a declaration's markers. decl is set if the declaration is a type.
func (b *Builder) apply(d *draft, s declaration, decl *model.Decl) {
	if len(s.markers) == 0 {
		return
	}
	b.checkPlacement(d, s, decl)
	b.noteConditions(d, s)
	whole := markedNode{d, s.name, d.Type}
	if s.typ != nil {
		whole.seen = b.seenAs(s.typ, s.pkg)
	}
	var items markedNode
	for _, m := range effective(s.markers, s.scope) {
		s.added = b.isAdded(m)
		switch {
		case !b.fits(whole, s, m, m.Def):
		case m.Def.Each == nil:
			b.applyOne(&whole, s, m, m.Def, decl)
		default:
			if items.draft == nil {
				items = b.itemsOf(d, s)
			}
			if b.fits(items, s, m, m.Def.Each) {
				b.applyOne(&items, s, m, m.Def.Each, nil)
				d.note(items.findings...)
			}
		}
	}
	if s.scope == marker.OnField && s.markers.Has(marker.TagRequired) {
		d.requireContent(whole.seen)
	}
	b.applyNested(whole, s)
}

// itemsOf returns the layer to which a list's "items:" markers go.
func (b *Builder) itemsOf(d *draft, s declaration) markedNode {
	t := markedNode{draft: d.items, subject: "an item of " + s.name}
	if s.typ != nil {
		if list := s.typ.Deref().Underlying(); list.Elem != nil {
			t.seen = b.seenAs(list.Elem, s.pkg)
		}
	}
	switch inherited := d.itemDraft(); {
	case d.items != nil:
	case d.itemLayer != nil:
		t.draft = d.itemLayer
	case inherited != nil:
		d.itemLayer = over(inherited)
		d.itemLayer.findings = nil
		t.draft = d.itemLayer
	default:
		d.items = new(draft)
		t.draft = d.items
	}
	return t
}

func (b *Builder) applyOne(t *markedNode, s declaration, m *marker.Marker, def *marker.Def, decl *model.Decl) {
	if isFieldGroup(def) {
		if m = withoutGatedFields(*t, m); m == nil {
			return
		}
	}
	problems := checkValue(*t, s, m, def, decl)
	b.reportAt(t.draft, s, problems...)
	if widens(def) {
		t.note(needsCheck)
		t.reported = t.reported || len(problems) > 0 && s.isOwn()
	}
	rules := len(t.Rules)
	if def == marker.TagEnum {
		t.Enum = jsonval.Strs(b.dialect.enumValues(decl.Constants())).Items
		if len(t.Enum) == 0 {
			b.reportAt(t.draft, s, diag.Warnf(m.At, nameIgnored, "+%s has no effect, because %s has no constants", m.Name, s.name).
				WithHint(`declare them in this package, as in: const Fast %s = "fast"`, s.name))
		}
	} else {
		def.Effect(&t.Keywords, m)
	}
	if def == marker.TagEnum || def == marker.Enum {
		b.gateEnum(t, s, m, decl)
	}
	if isFieldGroup(def) && len(t.Rules) > rules {
		b.escapeGroup(t, m)
	}
	if def == marker.Type {
		t.seen = t.Type
		if t.Type == schema.String && t.base != nil && t.base.asString != nil {
			t.base = t.base.asString
			t.Description = cmp.Or(t.Description, t.base.Description)
		}
	}
	mark := schema.Mark{Keyword: def.Keyword}
	if s.isOwn() {
		mark.At = m.At
		for i := rules; i < len(t.Rules); i++ {
			t.Rules[i].At = m.At
		}
	}
	t.origin.Marks = append(t.origin.Marks, mark)
}
