package kube

// The newest server is later than the linked libraries. This file makes their validation of a CRD give that server's verdict.

import (
	"slices"
	"strings"

	"k8s.io/apiserver/pkg/util/compatibility"
	basecompatibility "k8s.io/component-base/compatibility"

	"github.com/crdwright/crdwright/internal/api/schema"
)

// The validation takes the server's version from a global registry, and allows the CEL libraries of the version before it.
// The linked libraries have all of those, as long as Newest is at most one version ahead of them.
func init() {
	server, _ := compatibility.DefaultComponentGlobalsRegistry.ComponentGlobalsOrRegister(
		basecompatibility.DefaultKubeComponent, compatibility.DefaultBuildEffectiveVersion(), nil)
	server.SetMinCompatibilityVersion(Newest.compatibility())
}

// withNewestCosts corrects the linked validation's refusals of a schema where the newest server estimates another cost for a rule.
func withNewestCosts(refusals []rawRefusal, n *schema.Node) []rawRefusal {
	before, after := linked.checkRules(n), Newest.checkRules(n)
	refusals = slices.DeleteFunc(refusals, func(r rawRefusal) bool {
		return strings.Contains(r.Detail, " cost ") && refusesPath(before, r.Path) && !refusesPath(after, r.Path)
	})
	for _, r := range after {
		if !refusesPath(before, r.Path) && !refusesPath(refusals, r.Path) {
			refusals = append(refusals, r)
		}
	}
	return refusals
}

// mayCostLess reports whether a rule of a schema names a function whose cost the newest server estimates more closely.
func mayCostLess(root *schema.Node, digests *schema.Digests) (found bool) {
	root.Walk(func(_ schema.Path, n *schema.Node) bool {
		if len(n.Rules) > 0 {
			text := textOf(n.Rules)
			found = found || slices.ContainsFunc(urlAccessors, func(name string) bool { return strings.Contains(text, name) })
		}
		return !found && digests.Of(n).Rules > 0
	})
	return found
}
