package schema

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/jsonval"
)

// finish returns the schema of a draft.
func (b *Builder) finish(d *draft) *jsonschema.Node {
	if d == nil {
		return nil
	}
	if d.node != nil {
		return d.node
	}
	m := d.merged()
	b.reviewRange(m)
	b.dialect.complete(m)
	n := &jsonschema.Node{Keywords: m.Keywords, Origin: m.origin, Items: b.finish(m.items), AdditionalProperties: b.finish(m.values)}
	if m.leaf != nil {
		n.Origin.Go = m.leaf.name
	}
	n.Required = slices.Compact(slices.Sorted(slices.Values(n.Required)))
	n.Properties = make([]jsonschema.Property, len(m.properties))
	for i, p := range m.properties {
		n.Properties[i] = jsonschema.Property{Name: p.name, Schema: b.finish(p.draft)}
	}
	slices.SortFunc(n.Properties, func(a, b jsonschema.Property) int { return jsonval.CompareKeys(a.Name, b.Name) })
	for _, part := range m.parts {
		n.AllOf = append(n.AllOf, b.finish(part))
	}
	if m.anyOf != nil {
		for _, k := range *m.anyOf {
			n.AnyOf = append(n.AnyOf, &jsonschema.Node{Keywords: k})
		}
	}
	d.node = n
	if c := b.options.Components; c != nil {
		c.record(b, d)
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
