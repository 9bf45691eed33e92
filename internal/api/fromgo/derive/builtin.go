package derive

import (
	"cmp"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube/ranges"
)

// addBuiltinRange gives a field's layer each bound that Kubernetes enforces on the field, unless a marker has set it.
func (d *draft) addBuiltinRange(f *model.Field) {
	if d.items != nil {
		d = d.items
	}
	if d.schemaType() != schema.Integer && !d.isIntOrString() {
		return
	}
	tagged := ranges.FromTags(f.Markers)
	entry, _ := ranges.LookupGo(f.Owner.Pkg.Path, f.Owner.Name, f.Key())
	if d.find(func(l *draft) bool { return l.Minimum != nil }).Minimum == nil {
		d.Minimum = asFloat(cmp.Or(tagged.Min, entry.Min))
	}
	if d.find(func(l *draft) bool { return l.Maximum != nil }).Maximum == nil {
		d.Maximum = asFloat(cmp.Or(tagged.Max, entry.Max))
	}
}
