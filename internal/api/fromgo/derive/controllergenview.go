package derive

import (
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A controllerGenView is what controller-gen knows of a type or a field when it applies the markers.
type controllerGenView struct {
	// seen and itemsSeen are the schema types that it starts from.
	seen, itemsSeen string
	// namedList is set for a list whose items it cannot reach, and enumerable for a type whose constants it finds.
	namedList, enumerable bool
	// aliasedList is set for the package's own alias of a slice, whose type it cannot read at all.
	aliasedList bool
}

func (b *Builder) viewOf(t *model.Type, in *model.Package) controllerGenView {
	for t.Kind == model.Pointer {
		t = t.Elem
	}
	v := controllerGenView{seen: b.seenAs(t, in), namedList: t.Kind == model.Named}
	v.aliasedList = v.namedList && t.Decl.Alias && t.Decl.Pkg == in && t.Unalias().Kind == model.Slice
	if list := t.Deref().Underlying(); list.Elem != nil {
		v.itemsSeen = b.seenAs(list.Elem, in)
	}
	return v
}

// Refused implements api.ControllerGenView.
func (v controllerGenView) Refused(markers marker.Set, on marker.Scope) marker.Set {
	var refused marker.Set
	whole, items := seenValue{seen: v.seen}, seenValue{seen: v.itemsSeen}
	for _, m := range effective(markers, on) {
		each := m.Def.Each
		if !whole.accepts(m, m.Def) || each != nil && (v.namedList || !items.accepts(m, each)) || m.Def == marker.TagEnum && !v.enumerable {
			refused = append(refused, m)
		}
	}
	return refused
}

// RefusesType implements api.ControllerGenView.
func (v controllerGenView) RefusesType() bool { return v.aliasedList }

// A seenValue is the type that controller-gen takes a value for, which markers change as they are applied.
type seenValue struct {
	seen        string
	intOrString bool
}

func (v *seenValue) accepts(m *marker.Marker, def *marker.Def) bool {
	switch def {
	case marker.Type:
		v.seen = m.Value.Text
	case marker.IntOrString:
		v.intOrString = true
	}
	return controllerGenAccepts(def, v.seen) || v.intOrString && def.Fits(marker.String|marker.Numeric)
}
