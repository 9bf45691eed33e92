package rust

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
)

// renames are the names that the configuration gives. A key is a type's name or a use's path, after as much of its module's path as one likes.
type renames struct {
	names map[string]config.Text
	used  map[string]bool
}

func newRenames(names map[string]config.Text, diags *diag.List) *renames {
	for _, to := range names {
		if want := typeName(to.Value); want != to.Value {
			diags.Add(diag.Errorf(to.At, diagName, "%q cannot be the name of a type", to.Value).WithHint("write it as %s", want))
		}
	}
	return &renames{names, map[string]bool{}}
}

// key returns the most exact key for a name in a module, or "".
func (r *renames) key(m *module, name string) string {
	for i := 0; len(r.names) > 0 && name != "" && i <= len(m.path); i++ {
		if key := strings.Join(append(slices.Clone(m.path[i:]), name), "::"); r.names[key] != (config.Text{}) {
			return key
		}
	}
	return ""
}

// take returns the new name of a type, which has a path if it is a use.
func (r *renames) take(at scopedName, path string) (config.Text, bool) {
	for _, name := range []string{path, at.name} {
		if key := r.key(at.module, name); key != "" {
			r.used[key] = true
			return r.names[key], true
		}
	}
	return config.Text{}, false
}

// reportUnused only warns, since one configuration serves crates of different groups.
func (r *renames) reportUnused(decls []*decl, diags *diag.List) {
	for _, key := range slices.Sorted(maps.Keys(r.names)) {
		if r.used[key] {
			continue
		}
		var known []string
		for _, d := range decls {
			known = append(known, d.name)
		}
		diags.Add(diag.Warnf(r.names[key].At, diagName, "the crate has no type %s to rename", key).
			WithHint("write a type's name, as in WidgetSpecPorts, or a path from a CRD's kind, as in Widget.spec.ports").OrNearest(key, known))
	}
}
