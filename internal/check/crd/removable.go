package crd

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// checkRemovable warns about "self == oldSelf" on the property at the end of a path, if an update can remove the property.
func (c *nodeChecker) checkRemovable(l location, path schema.Path) []diag.Diagnostic {
	i := slices.IndexFunc(l.node.Rules, func(r schema.Rule) bool {
		return r.At.IsValid() && r.OnlyOnUpdate() && celrule.Parse(r.Rule).Freezes()
	})
	if i < 0 {
		return nil
	}
	last := len(path) - 1
	name, root := path[last].Name, c.version.Schema
	// One +k8s:immutable makes a rule on the field and one on its struct.
	isTwin := func(r schema.Rule) bool { return r.At == l.node.Rules[i].At }
	if parent := root.Lookup(path[:last]); !parent.MayLose(name) || slices.ContainsFunc(parent.Rules, isTwin) {
		return nil
	}
	for depth := range last {
		above := root.Lookup(path[:depth])
		if above.Freezes() || slices.ContainsFunc(above.Rules, func(r schema.Rule) bool { return r.Watches(name) }) {
			return nil
		}
		for end := depth + 1; end <= last; end++ {
			if above.Freezes(path[depth:end].Keys()...) {
				return nil
			}
		}
	}
	return []diag.Diagnostic{diag.Warnf(l.node.Rules[i].At, "celremovable",
		"%s can be changed in two updates: it is optional, and this rule does not run when it is removed or set again", l.name()).
		WithHint("mark the field +%s, which also rejects its removal, or make it required", marker.TagImmutable.Name)}
}
