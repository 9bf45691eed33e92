package gen

import (
	"bytes"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/parallel"
)

// RuleMarkers returns, for each root, the effective package markers of a generator whose
// markers list verbs. It reports those that are misspelt, malformed or dropped.
func RuleMarkers(roots []*model.Package, gates marker.Gates, diags *diag.List, defs ...*marker.Def) []marker.Set {
	// A misspelt marker lacks the name, but still has the argument.
	mayHoldOne := func(s *diag.Source) bool {
		has := func(text string) bool { return bytes.Contains(s.Text, []byte(text)) }
		return has("verbs=") || slices.ContainsFunc(defs, func(d *marker.Def) bool { return has(d.Name) })
	}
	return parallel.Map(roots, func(p *model.Package) marker.Set {
		if !slices.ContainsFunc(p.Sources(), mayHoldOne) {
			return nil
		}
		meant := func(m *marker.Marker) bool {
			_, nearest := marker.Builtin.Misspelt(m.Unconditional())
			return slices.Contains(defs, m.Unconditional().Def) || slices.Contains(defs, nearest)
		}
		set := slices.DeleteFunc(slices.Clone(p.Markers()), func(m *marker.Marker) bool { return !meant(m) })
		for _, d := range p.Decls() {
			// A blank line sets a marker apart from a type inside "type ( ... )" too.
			set = append(set, slices.DeleteFunc(slices.Clone(d.Markers), func(m *marker.Marker) bool { return m.Placement != marker.Above || !meant(m) })...)
		}
		diags.Add(gates.Check(set)...)
		set = gates.Resolve(set, true)
		diags.Add(marker.Builtin.Check(set, marker.OnPackage, defs[0].Generator)...)
		for _, m := range gates.Resolve(p.AttachedMarkers(), true) {
			if slices.Contains(defs, m.Def) && !slices.Contains(set, m) {
				diags.Add(diag.Warnf(m.At, "markerscope", "+%s is dropped, because it touches a declaration or stands inside one", m.Name).
					WithHint("put it outside any declaration, with a blank line between it and the next"))
			} else if d, ok := marker.Builtin.Unknown(m); ok && meant(m) {
				diags.Add(d)
			}
		}
		return slices.Collect(set.All(defs...))
	})
}
