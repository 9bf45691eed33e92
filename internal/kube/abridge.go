package kube

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
)

// An abridger drops the CEL rules, and the properties whose check would repeat an earlier one, as that
// of a second PodSpec does. If no abridged schema is refused, no whole one is, but for its rules.
type abridger struct {
	digests *schema.Digests
	seen    map[schema.Digest]bool
}

// needs says which properties of an object must stay.
type needs struct {
	// whole keeps all below it too.
	whole bool
	// isRoot is set for a custom resource, whose apiVersion, kind and metadata have conditions of their own.
	isRoot bool
	// keys are those of the list whose item the object is.
	keys []string
}

func (a abridger) abridge(n *schema.Node, need needs) *schema.Node {
	// A default or a set can depend on anything below it.
	whole := need.whole || n.Default != nil || n.ListType == "set" || len(n.AllOf)+len(n.AnyOf)+len(n.OneOf) > 0 || n.Not != nil
	if (whole || len(n.Properties) == 0 && n.Element() == nil) && a.digests.Of(n).Rules == 0 {
		return n
	}
	short := *n
	short.Rules, short.Properties = nil, nil
	if n.Items != nil {
		short.Items = a.abridge(n.Items, needs{whole: whole, keys: n.ListMapKeys})
	}
	if n.AdditionalProperties != nil {
		short.AdditionalProperties, whole = a.abridge(n.AdditionalProperties, needs{whole: whole}), true
	}
	isResource := need.isRoot || n.EmbeddedResource
	for _, p := range n.Properties {
		d, below := a.digests.Of(p.Schema), needs{whole: whole || isResource && p.Name == "metadata"}
		if below.whole || isResource || !a.seen[d] || slices.Contains(need.keys, p.Name) {
			a.seen[d] = true
			short.Properties = append(short.Properties, schema.Property{Name: p.Name, Schema: a.abridge(p.Schema, below)})
		}
	}
	return &short
}
