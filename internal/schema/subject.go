package schema

import (
	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
)

// A Subject is what the markers of a field or a type describe, as the generator judges it.
type Subject struct {
	// Kinds are those of the value, after its Type markers. Items is zero unless it is a list.
	Kinds, Items marker.Kinds

	// seen and itemsSeen are the schema types that controller-gen starts from.
	seen, itemsSeen string
	// namedList is set for a list whose items it cannot reach, and enumerable for a type whose constants it finds.
	namedList, enumerable bool
	// aliasedList is set for the package's own alias of a slice, whose type it cannot read at all.
	aliasedList bool
}

// FieldSubject judges the markers of a field, whether or not a kind reaches it.
func (b *Builder) FieldSubject(f *model.Field) Subject {
	s := subjectOf(b.field(f, scope{}, false))
	if !f.Markers.Has(marker.Schemaless) {
		s.see(f.Type(), f.Owner.Pkg)
	}
	return s
}

// TypeSubject judges the markers of a type and of all that it uses.
func (b *Builder) TypeSubject(decl *model.Decl) Subject {
	s := subjectOf(b.named(decl.Named()))
	if (compat{}).writer(decl.Named().Codec()) == writesText {
		s.seen = jsonschema.String
	} else if decl.Type().Underlying().Kind != model.Invalid {
		s.see(decl.Type(), decl.Pkg)
	}
	s.enumerable = decl.Markers.Has(marker.TagEnum) && len((compat{}).enumValues(decl.Constants())) > 0
	return s
}

// KindsOf returns the JSON kinds of a type as it is spelt in a package.
func (b *Builder) KindsOf(t *model.Type, in *model.Package) marker.Kinds { return b.use(t, in).kinds() }

func subjectOf(d *draft) Subject {
	s := Subject{Kinds: d.kinds()}
	if items := d.find(func(l *draft) bool { return l.items != nil || l.itemLayer != nil }); items.itemLayer != nil {
		s.Items = items.itemLayer.kinds()
	} else if items.items != nil {
		s.Items = items.items.kinds()
	}
	return s
}

func (s *Subject) see(t *model.Type, in *model.Package) {
	for t.Kind == model.Pointer {
		t = t.Elem
	}
	s.seen, s.namedList = SeenAs(t, in), t.Kind == model.Named
	s.aliasedList = s.namedList && t.Decl.Alias && t.Decl.Pkg == in && t.Unalias().Kind == model.Slice
	if list := t.Deref().Underlying(); list.Elem != nil {
		s.itemsSeen = SeenAs(list.Elem, in)
	}
}

// PeerRefusals returns the markers of the subject on which controller-gen fails.
func (s Subject) PeerRefusals(markers marker.Set, on marker.Scope) marker.Set {
	var refused marker.Set
	whole, items := peerView{seen: s.seen}, peerView{seen: s.itemsSeen}
	for _, m := range effective(markers, on) {
		each := m.Def.Each
		if !whole.takes(m, m.Def) || each != nil && (s.namedList || !items.takes(m, each)) || m.Def == marker.TagEnum && !s.enumerable {
			refused = append(refused, m)
		}
	}
	return refused
}

// PeerRefusesType reports whether controller-gen fails on the subject whatever its markers are.
func (s Subject) PeerRefusesType() bool { return s.aliasedList }

// A peerView is what controller-gen knows of a value while it applies the markers.
type peerView struct {
	seen        string
	intOrString bool
}

func (v *peerView) takes(m *marker.Marker, def *marker.Def) bool {
	switch def {
	case marker.Type:
		v.seen = m.Value.Text
	case marker.IntOrString:
		v.intOrString = true
	}
	return PeerAccepts(def, v.seen) || v.intOrString && def.Fits(marker.String|marker.Numeric)
}

// Mismatch words that a marker does not fit the kinds of what it stands on.
func Mismatch(name string, applies marker.Kinds, subject string, kinds marker.Kinds) string {
	return name + " applies to " + plural(applies) + ", but " + subject + " is " + singular(kinds)
}
