package derive

import (
	"cmp"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// Type returns a named type as it is declared, whether or not a kind uses it.
func (b *Builder) Type(decl *model.Decl) *api.Declared {
	defer b.enter(overrideScope{declared: true})()
	out := &api.Declared{Markers: b.markersOf(decl)}
	out.Problems = b.collect(func() {
		d := b.named(decl.Named())
		b.reportFindings(d.findings, declaration{at: decl.At, name: decl.Name})
		out.Schema, out.Kinds, out.ItemKinds = b.finishWithinLimits(d, decl), d.kinds(), d.itemKinds()
	})
	var view controllerGenView
	if (compat{}).writer(decl.Named().Codec()) == writesText {
		view.seen = schema.String
	} else if decl.Type().Underlying().Kind != model.Invalid {
		view = b.viewOf(decl.Type(), decl.Pkg)
	}
	view.enumerable = out.Markers.Has(marker.TagEnum) && len((compat{}).enumValues(decl.Constants())) > 0
	out.ControllerGen = view
	return out
}

// Field returns a field as it is declared, whether or not a kind uses it.
func (b *Builder) Field(f *model.Field) *api.Declared {
	defer b.enter(overrideScope{declared: true})()
	edited, below := b.step(f)
	out := &api.Declared{Markers: edited.Markers, Required: isRequired(edited, b.optionalByDefault(f.Owner.Pkg)), ControllerGen: controllerGenView{}}
	out.Problems = b.collect(func() {
		d := b.field(edited, below, false)
		out.Schema, out.Kinds, out.ItemKinds = b.finishWithinLimits(d, f.Owner), d.kinds(), d.itemKinds()
	})
	if !edited.Markers.Has(marker.Schemaless) {
		out.ControllerGen = b.viewOf(f.Type(), f.Owner.Pkg)
	}
	return out
}

// KindsOf returns the JSON kinds of a type expression in a package.
func (b *Builder) KindsOf(t *model.Type, in *model.Package) (kinds marker.Kinds) {
	defer b.enter(overrideScope{declared: true})()
	b.collect(func() { kinds = b.use(t, in).kinds() })
	return kinds
}

// itemKinds returns the JSON kinds of a list's items, or zero if the draft is no list.
func (d *draft) itemKinds() marker.Kinds {
	list := d.find(func(l *draft) bool { return l.items != nil || l.itemLayer != nil })
	if items := cmp.Or(list.itemLayer, list.items); items != nil {
		return items.kinds()
	}
	return 0
}
