package diff

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/parallel"
)

// findRefusedCRDs reports why the API server would refuse a CRD that is new or differs at all, as when a wider bound makes a rule too costly.
// A refusal that the old CRD had too is left out, as is one of a part that is often patched in later.
func (c *comparison) findRefusedCRDs(all []*kindPair) {
	var pairs []*kindPair
	var kinds []*api.Kind
	for i, differs := range parallel.Map(all, (*kindPair).differs) {
		switch p := all[i]; {
		case !differs:
		case hasSchemas(p.new):
			pairs, kinds = append(pairs, p), append(kinds, p.new)
		default:
			p.addRefusal(kube.Refusal{Field: "spec.versions", Detail: "each version needs a schema, even if it is not served"})
		}
	}
	for i, refusals := range c.Kubernetes.CheckCRDs(kinds) {
		refusals = slices.DeleteFunc(refusals, func(r kube.Refusal) bool {
			return slices.ContainsFunc(patchedLater, func(field string) bool { return strings.HasPrefix(r.Field, field) })
		})
		if len(refusals) == 0 {
			continue
		}
		p, known := pairs[i], map[string]bool{}
		if p.old != nil && hasSchemas(p.old) {
			for _, r := range c.Kubernetes.CheckCRDs([]*api.Kind{p.old})[0] {
				known[refusalKey(r)] = true
			}
		}
		for _, r := range refusals {
			// One rule may be refused both for its own cost and for its share of the total.
			if place := fmt.Sprint(refusalPlace(r), r.Index); !known[refusalKey(r)] && !known[place] {
				known[place] = true
				p.addRefusal(r)
			}
		}
	}
}

// patchedLater lists the fields of a CRD that a file often leaves to kustomize, to an injector of certificates or to the server.
var patchedLater = []string{"metadata.annotations", "spec.conversion.webhookClientConfig", "status"}

func hasSchemas(k *api.Kind) bool {
	return !slices.ContainsFunc(k.Versions, func(v *api.Version) bool { return v.Schema == nil })
}

// differs reports whether there is a new CRD, and the old one is not the same.
func (p *kindPair) differs() bool {
	if p.old == nil || p.new == nil || !bytes.Equal(p.old.Envelope(), p.new.Envelope()) {
		return p.new != nil
	}
	digests := schema.NewDigests(func(*schema.Node) {})
	return !slices.EqualFunc(p.old.Versions, p.new.Versions, func(old, updated *api.Version) bool {
		return digests.Of(old.Schema) == digests.Of(updated.Schema)
	})
}

// refusalKey is equal for the same fault in two releases. The text of a refusal for cost has the estimate, which may differ.
func refusalKey(r kube.Refusal) string {
	detail := r.Detail
	if r.Cause == kube.RuleCost || r.Cause == kube.TotalCost {
		detail = ""
		if n := r.Version.Schema.Lookup(r.Path); r.Cause == kube.RuleCost && n != nil && r.Index < len(n.Rules) {
			detail = n.Rules[r.Index].Rule
		}
	}
	return refusalPlace(r) + ": " + detail
}

func refusalPlace(r kube.Refusal) string {
	return fmt.Sprint(cmp.Or(r.Version, &api.Version{}).Name, " ", r.Field, r.Path, r.Keyword)
}

func (p *kindPair) addRefusal(refusal kube.Refusal) {
	c := breaking(nameRefused, []Party{Upgrade}, "the API server rejects the CRD for %s: %s", cmp.Or(refusal.Field, refusal.Keyword, "this schema"), refusal.Detail)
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
