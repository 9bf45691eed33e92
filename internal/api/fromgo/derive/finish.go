package derive

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// finish returns the schema of a draft.
func (b *Builder) finish(d *draft) *schema.Node {
	if d == nil {
		return nil
	}
	if d.node != nil {
		b.problems = b.problems.Include(d.nodeProblems)
		return d.node
	}
	for len(b.scratch) <= b.depth {
		b.scratch = append(b.scratch, new(draft))
	}
	merged := d.mergeTo(b.scratch[b.depth])
	d.nodeProblems = b.collect(func() { d.node = b.newNode(merged) })
	if b.options.References {
		b.unlinked = append(b.unlinked, d)
	}
	return d.node
}

// newNode completes a merged draft, and finishes those within it.
func (b *Builder) newNode(m *draft) *schema.Node {
	b.checkRange(m)
	b.dialect.complete(m)
	b.boundQuantity(m)
	n := &schema.Node{Keywords: m.Keywords, Origin: m.origin, Items: b.finish(m.items), AdditionalProperties: b.finish(m.values)}
	// The guard is against a flaw of the API server, and no part of the API that an OpenAPI document describes.
	if !b.options.References {
		n.Not = m.not
		n.HasBrief = m.Pattern != "" && b.dialect.briefPatterns() && knowntype.Brief(m.Pattern) != ""
	}
	if m.leaf != nil {
		n.Origin.Decoder = m.leaf.name
	}
	n.Required = slices.Compact(slices.Sorted(slices.Values(n.Required)))
	n.Properties = make([]schema.Property, len(m.properties))
	for i, p := range m.properties {
		n.Properties[i] = schema.Property{Name: p.name, Schema: b.finish(p.draft)}
	}
	slices.SortFunc(n.Properties, func(a, b schema.Property) int { return jsonval.CompareKeys(a.Name, b.Name) })
	for _, part := range m.parts {
		n.AllOf = append(n.AllOf, b.finish(part))
	}
	if m.anyOf != nil {
		for _, k := range *m.anyOf {
			n.AnyOf = append(n.AnyOf, &schema.Node{Keywords: k})
		}
	}
	return n
}

// simplify takes out of a merged draft's parts all that one keyword can say as
// well. The API server's estimate of CEL cost does not look into "allOf", and
// it refuses a CRD that has a default or a type there.
func (d *draft) simplify() {
	// Without a bound beside it, an exclusive flag has no effect, and must not gain one.
	d.ExclusiveMinimum = d.ExclusiveMinimum && d.Minimum != nil
	d.ExclusiveMaximum = d.ExclusiveMaximum && d.Maximum != nil
	for _, p := range slices.Backward(d.parts) {
		if !d.ExclusiveMinimum {
			d.Minimum, p.Minimum = tighter(d.Minimum, p.Minimum, math.Max), nil
		}
		if !d.ExclusiveMaximum {
			d.Maximum, p.Maximum = tighter(d.Maximum, p.Maximum, math.Min), nil
		}
		for _, count := range counts {
			*count.of(d), *count.of(p) = tighter(*count.of(d), *count.of(p), count.pick), nil
		}
		d.Default, p.Default = cmp.Or(d.Default, p.Default), nil
		d.anyOf, p.anyOf = cmp.Or(d.anyOf, p.anyOf), nil
		d.items, p.items = both(d.items, p.items), nil
	}
	d.parts = slices.DeleteFunc(d.parts, func(p *draft) bool { return reflect.ValueOf(p.Keywords).IsZero() })
}
