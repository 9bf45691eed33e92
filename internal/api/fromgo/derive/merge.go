package derive

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// clone returns a copy of d that can be changed without changing d.
func (d *draft) clone() *draft { return d.cloneTo(new(draft)) }

func (d *draft) cloneTo(c *draft) *draft {
	*c = *d
	c.node, c.extent = nil, nil
	c.parts, c.Required, c.origin.Marks = slices.Clip(d.parts), slices.Clip(d.Required), slices.Clip(d.origin.Marks)
	c.properties, c.origin.Gates = slices.Clone(d.properties), slices.Clip(d.origin.Gates)
	return c
}

// openTo makes c a copy of d into which more can be merged: its layers are all parts.
func (d *draft) openTo(c *draft) *draft {
	if d.base == nil {
		return d.cloneTo(c)
	}
	*c = draft{Keywords: schema.Keywords{Docs: d.Docs}, parts: []*draft{d}, leaf: d.leaf}
	return c
}

// merged returns one layer with the keywords of all of d's. Keywords that
// two layers both set, and that cannot be combined, end up in its parts.
func (d *draft) merged() *draft { return d.mergeTo(new(draft)) }

func (d *draft) mergeTo(m *draft) *draft {
	d.openTo(m)
	layers := m.parts
	m.parts = nil
	for _, layer := range layers {
		m.absorb(layer)
	}
	for layer := d; layer != nil && m.origin.Type == ""; layer = layer.base {
		m.origin.Type = layer.origin.Type
	}
	m.origin.ImportedDoc = d.origin.ImportedDoc
	if d.origin.At.IsValid() {
		m.origin.At, m.origin.Name = d.origin.At, d.origin.Name
	}
	return m
}

// absorb merges all layers of src into d, the lowest first. Documentation is not merged.
func (d *draft) absorb(src *draft) {
	if src.base != nil {
		d.absorb(src.base)
	}
	for _, part := range src.parts {
		d.absorb(part)
	}
	// A Type marker that contradicts the layers below makes their structure void.
	if src.Type != "" && d.Type != "" && src.Type != d.Type {
		*d = draft{Keywords: schema.Keywords{Docs: d.Docs}, leaf: d.leaf}
	}
	d.absorbCombined(src)
	d.absorbChildren(src)
	d.absorbExclusive(src)
	d.origin.Marks, d.origin.Gates = append(d.origin.Marks, src.origin.Marks...), append(d.origin.Gates, src.origin.Gates...)
	if src.origin.At.IsValid() && (!d.origin.At.IsValid() || src.base != nil) {
		d.origin.At, d.origin.Name = src.origin.At, src.origin.Name
	}
}

// absorbCombined merges the keywords for which two values make one.
func (d *draft) absorbCombined(src *draft) {
	d.Type = cmp.Or(src.Type, d.Type)
	d.ListType, d.MapType = cmp.Or(src.ListType, d.ListType), cmp.Or(src.MapType, d.MapType)
	if len(src.ListMapKeys) > 0 {
		d.ListMapKeys = src.ListMapKeys
	}
	if len(d.Enum) == 0 {
		d.Enum = src.Enum
	}
	if len(src.Rules) > 0 {
		d.Rules = slices.Concat(src.Rules, d.Rules)
	}
	d.Required = append(d.Required, src.Required...)
	d.Nullable = d.Nullable || src.Nullable
	d.UniqueItems = d.UniqueItems || src.UniqueItems
	d.ExclusiveMinimum = d.ExclusiveMinimum || src.ExclusiveMinimum
	d.ExclusiveMaximum = d.ExclusiveMaximum || src.ExclusiveMaximum
	d.IntOrString = d.IntOrString || src.IntOrString
	d.EmbeddedResource = d.EmbeddedResource || src.EmbeddedResource
	d.PreserveUnknownFields = d.PreserveUnknownFields || src.PreserveUnknownFields
}

func (d *draft) absorbChildren(src *draft) {
	if len(d.properties) == 0 {
		d.properties = slices.Clone(src.properties)
	} else {
		for _, p := range src.properties {
			if i := d.propertyIndex(p.name); i >= 0 {
				d.properties[i].draft = both(d.properties[i].draft, p.draft)
			} else {
				d.properties = append(d.properties, p)
			}
		}
	}
	d.values = both(d.values, src.values)
	if src.valueLayer != nil && d.values != nil {
		layer := src.valueLayer.clone()
		layer.base = d.values
		d.values = layer
	}
	if src.itemLayer != nil && d.items != nil {
		layer := src.itemLayer.clone()
		layer.base = d.items
		d.items = layer
	}
}

// both returns a draft that has the constraints of a and b, either of which may be nil.
func both(a, b *draft) *draft {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	d := a.openTo(new(draft))
	d.absorb(b)
	return d
}

// absorbExclusive merges the keywords that a schema can hold only once. If both
// layers set one, both values move into a pair of parts, which become "allOf".
func (d *draft) absorbExclusive(src *draft) {
	var c clash
	mergeKeyword(&c, d, src, never, func(l *draft) **float64 { return &l.Minimum })
	mergeKeyword(&c, d, src, never, func(l *draft) **float64 { return &l.Maximum })
	mergeKeyword(&c, d, src, never, func(l *draft) **float64 { return &l.MultipleOf })
	for _, count := range counts {
		mergeKeyword(&c, d, src, count.agree, count.of)
	}
	mergeKeyword(&c, d, src, same, func(l *draft) **jsonval.Value { return &l.Default })
	mergeKeyword(&c, d, src, never, func(l *draft) **draft { return &l.items })
	mergeKeyword(&c, d, src, same, func(l *draft) *string { return &l.Format })
	mergeKeyword(&c, d, src, same, func(l *draft) *string { return &l.Pattern })
	mergeKeyword(&c, d, src, never, func(l *draft) **alternatives { return &l.anyOf })
	if c.old != nil {
		d.parts = append(d.parts, c.old, c.new)
	}
}

type clash struct{ old, new *draft }

// To controller-gen, whether two equal values agree or clash depends on the keyword.
func never[T any](_, _ T) bool       { return false }
func same[T comparable](a, b T) bool { return a == b }
func equal(a, b *int64) bool         { return *a == *b }

// mergeKeyword merges one keyword.
func mergeKeyword[T comparable](c *clash, d, src *draft, agree func(a, b T) bool, keyword func(*draft) *T) {
	var unset T
	switch have, want := keyword(d), *keyword(src); {
	case want == unset:
	case *have == unset:
		*have = want
	case !agree(*have, want):
		if c.old == nil {
			c.old, c.new = new(draft), new(draft)
		}
		*keyword(c.old), *keyword(c.new), *have = *have, want, unset
	}
}

// counts are the bounds on sizes, each with the way to choose the tighter of two.
var counts = []struct {
	def   *marker.Def
	of    func(*draft) **int64
	pick  func(a, b int64) int64
	agree func(a, b *int64) bool
}{
	{marker.MinLength, func(l *draft) **int64 { return &l.MinLength }, larger, never[*int64]},
	{marker.MaxLength, func(l *draft) **int64 { return &l.MaxLength }, smaller, never[*int64]},
	{marker.MinItems, func(l *draft) **int64 { return &l.MinItems }, larger, never[*int64]},
	{marker.MaxItems, func(l *draft) **int64 { return &l.MaxItems }, smaller, never[*int64]},
	{marker.MinProperties, func(l *draft) **int64 { return &l.MinProperties }, larger, equal},
	{marker.MaxProperties, func(l *draft) **int64 { return &l.MaxProperties }, smaller, equal},
}

func larger(a, b int64) int64  { return max(a, b) }
func smaller(a, b int64) int64 { return min(a, b) }

// tighter returns the bound that pick chooses, or the only one that is set.
func tighter[T any](a, b *T, pick func(a, b T) T) *T {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return new(pick(*a, *b))
}
