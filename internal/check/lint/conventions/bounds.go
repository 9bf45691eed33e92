package conventions

import (
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// checkBounds reports the fields, and the items of lists, that lack a bound. lacks returns the marker that would set it, or nil.
func checkBounds(p *rule.Pass, side string, lacks func(value) *marker.Def) {
	for f := range fields(p, model.Keyed, model.Promoted) {
		v := f.value()
		// A bound on an inlined struct holds for every object that inlines it, so only its own package is asked for one.
		if def := lacks(v); def != nil && (f.Role() == model.Keyed || v.decls[len(v.decls)-1].Pkg == f.Owner.Pkg) {
			p.Report(f.finding("has no %s bound", side).WithHint("add +%s", def.Name))
		}
		if item, ok := v.item(); ok && lacks(item) != nil {
			p.Report(f.finding("has no %s bound on its items", side).WithHint("add +%s", marker.Builtin.ForItems(lacks(item)).Name))
		}
	}
}

// isFreeText reports whether the value is a string whose length no enum or format limits.
func (v value) isFreeText() bool {
	return (v.kind == stringKind || v.kind == bytesKind) && len(v.Enum) == 0 && !slices.Contains([]string{"date", "date-time", "duration"}, v.Format)
}
