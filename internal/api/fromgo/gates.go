package fromgo

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
)

// checkGates reports what is wrong with the gates of the user's own packages and overrides, whichever are on.
func (b *builder) checkGates() (ds []diag.Diagnostic) {
	gates := b.options.Gates
	for _, o := range b.options.Overrides {
		ds = append(ds, gates.Check(o.Add)...)
	}
	for _, p := range slices.Concat(b.roots, b.schemas.Packages()) {
		if p.Own && p.MayHaveGates() {
			ds = slices.Concat(ds, gates.Check(p.Markers()), gates.Check(p.AttachedMarkers()), checkGatedConstants(p))
		}
	}
	return ds
}

// checkGatedConstants warns of a gate on a constant that no enum lists, since any value is admitted then.
func checkGatedConstants(p *model.Package) (ds []diag.Diagnostic) {
	hasEnum := func(markers marker.Set) bool {
		return slices.ContainsFunc(markers, func(m *marker.Marker) bool {
			def := m.Unconditional().Def
			return def != nil && (def.Keyword == marker.Enum.Keyword || def.Each == marker.Enum)
		})
	}
	for _, c := range p.Consts() {
		m := c.Markers.First(marker.Gate)
		if m == nil {
			continue
		}
		if t := c.Type(); t == nil || t.Decl == nil || !hasEnum(t.Decl.Markers) && !slices.ContainsFunc(fieldsOf(p, t.Decl), func(f *model.Field) bool { return hasEnum(f.Markers) }) {
			ds = append(ds, diag.Warnf(m.At, "ignoredmarker", "+%s has no effect on %s, since its type has no enum", m.Name, c.Name).
				WithHint("give the constant a named type, and mark that +%s", marker.TagEnum.Name))
		}
	}
	return ds
}

// fieldsOf returns a package's fields that hold a type, itself or as their items.
func fieldsOf(p *model.Package, decl *model.Decl) (fields []*model.Field) {
	for _, d := range p.Decls() {
		for _, f := range d.Type().Fields {
			if t := f.Type().Deref(); t.Decl == decl || t.Elem != nil && t.Elem.Deref().Decl == decl {
				fields = append(fields, f)
			}
		}
	}
	return fields
}

// withoutGatedPaths returns a version's markers less the columns, selectable fields and scale whose path needs a gate that is off.
func withoutGatedPaths(v *api.Version) marker.Set {
	leadsToGate := func(path string) bool {
		steps, _ := kube.ParseColumnPath(path)
		return needsMissingGate(v.Schema, steps)
	}
	return slices.DeleteFunc(slices.Clone(v.Markers), func(m *marker.Marker) bool {
		switch m.Def {
		case marker.PrintColumn, marker.SelectableField:
			return leadsToGate(m.Arg("JSONPath").Text)
		case marker.Scale:
			return leadsToGate(m.Arg("specpath").Text) || leadsToGate(m.Arg("statuspath").Text)
		}
		return false
	})
}

func needsMissingGate(n *schema.Node, steps []kube.Selector) bool {
	for _, step := range steps {
		switch {
		case n == nil:
			return false
		case n.Origin.LacksByGate(step.Name):
			return true
		case step.Kind == kube.SelectField && n.Property(step.Name) != nil:
			n = n.Property(step.Name)
		default:
			n = n.Element()
		}
		if slices.ContainsFunc(step.Operands, func(operand []kube.Selector) bool { return needsMissingGate(n, operand) }) {
			return true
		}
	}
	return false
}
