package conventions

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/lint/rule"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
)

// checkBounds reports the fields, and the items of lists, that lack the marker which needs gives for them.
func checkBounds(p *rule.Pass, side string, needs func(value) string) {
	lacks := func(v value) (string, bool) {
		name := needs(v)
		return name, name != "" && !v.marks.has(validation+name)
	}
	for f := range fields(p, model.Keyed, model.Promoted) {
		v := fieldValue(f.Field)
		// A bound on an inlined struct holds for every object that inlines it, so only its own package is asked for one.
		if name, ok := lacks(v); ok && (f.Role() == model.Keyed || v.decls[len(v.decls)-1].Pkg == f.Owner.Pkg) {
			p.Report(f.finding("has no %s bound", side).WithHint("add +%s", validation+name))
		}
		if v.kind != listKind {
			continue
		}
		if name, ok := lacks(v.item(p.Markers)); ok {
			p.Report(f.finding("has no %s bound on its items", side).WithHint("add +%s", items+name))
		}
	}
}

// item returns the value of a list's items, with the list's items: markers as if they stood on the item.
func (v value) item(registry *marker.Registry) value {
	item := valueOf(v.under.Elem)
	for _, m := range v.marks {
		if rest, ok := strings.CutPrefix(m.Text, items); ok {
			item.marks = append(item.marks, registry.Parse(validation+rest, m.At))
		}
	}
	return item
}

// isFreeText reports whether the value is a string whose length no enum or format limits.
func (v value) isFreeText() bool {
	format, _ := v.marks.value(marker.Format.Name)
	return (v.kind == stringKind || v.kind == bytesKind) && !v.marks.has(marker.Enum.Name, marker.TagEnum.Name) &&
		!slices.Contains([]string{"date", "date-time", "duration"}, format.Text)
}
