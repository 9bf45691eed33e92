package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/kube"
)

// findRefusedCRDs reports why the API server would refuse the CRD of a kind that has changed, as when a wider bound makes a rule too costly.
// A refusal that the old CRD had too is left out, as is one of a part that is often patched in later.
func (c *comparison) findRefusedCRDs(pairs []*kindPair) {
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(p *kindPair) bool {
		return p.old == nil || p.new == nil || !hasSchemas(p.old) || !hasSchemas(p.new) || !p.hasChanged()
	})
	var kinds []*api.Kind
	for _, p := range pairs {
		kinds = append(kinds, p.new)
	}
	for i, refusals := range c.Kubernetes.CheckCRDs(kinds) {
		refusals = slices.DeleteFunc(refusals, func(r kube.Refusal) bool {
			return strings.HasPrefix(r.Field, "metadata") || strings.HasPrefix(r.Field, "spec.conversion") || strings.HasPrefix(r.Field, "status")
		})
		if len(refusals) == 0 {
			continue
		}
		p, known := pairs[i], map[string]bool{}
		for _, r := range c.Kubernetes.CheckCRDs([]*api.Kind{p.old})[0] {
			known[refusalKey(r)] = true
		}
		for _, r := range refusals {
			if key := refusalKey(r); !known[key] {
				known[key] = true
				p.addRefusal(r)
			}
		}
	}
}

func hasSchemas(k *api.Kind) bool {
	return !slices.ContainsFunc(k.Versions, func(v *api.Version) bool { return v.Schema == nil })
}

func (p *kindPair) hasChanged() bool {
	return len(p.found) > 0 || slices.ContainsFunc(p.versions, func(v *versionPair) bool { return !p.Equal(compare.Pair{Old: v.old.Schema, New: v.new.Schema}) })
}

func refusalKey(r kube.Refusal) string {
	return fmt.Sprint(cmp.Or(r.Version, &api.Version{}).Name, " ", r.Field, r.Path, r.Keyword)
}

func (p *kindPair) addRefusal(refusal kube.Refusal) {
	c := breaking(nameRefused, []Party{Upgrade}, "the API server refuses the CRD for %s: %s", cmp.Or(refusal.Field, refusal.Keyword, "this schema"), refusal.Detail)
	switch {
	case refusal.Version == nil:
		p.add("", p.new.At, c)
	case refusal.Field != "":
		p.add(refusal.Version.Name, refusal.Version.At, c)
	default:
		// Only the position is taken from the trail, so both its sides are the new one.
		r := compare.Root(refusal.Version.Schema, refusal.Version.Schema)
		for _, step := range refusal.Path {
			r = r.Child(step)
		}
		(&versionPair{kind: p, new: refusal.Version}).add(r, c.at(refusal.Keyword, refusal.Index))
	}
}
