package schema

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// Conjuncts returns n and every schema under its allOf, at any depth. A value must meet them all.
func (n *Node) Conjuncts() []*Node {
	all := []*Node{n}
	for _, part := range n.AllOf {
		all = append(all, part.Conjuncts()...)
	}
	return all
}

// Patterns returns every pattern that a string must match, those of allOf and of an int-or-string's branches included.
func (n *Node) Patterns() (patterns []string) {
	for _, part := range append(n.Conjuncts(), n.IntOrStringBranches()...) {
		if part.Pattern != "" {
			patterns = append(patterns, part.Pattern)
		}
	}
	return patterns
}

// Flattened returns an equivalent schema whose own bounds, lengths, counts and enum are the tightest that n and its allOf have.
// What cannot be merged, such as a second pattern, stays under allOf.
func (n *Node) Flattened() *Node {
	if len(n.AllOf) == 0 {
		return n
	}
	flat := *n
	flat.AllOf = nil
	for _, part := range n.AllOf {
		if rest := absorb(&flat, *part.Flattened()); !rest.IsEmpty() {
			flat.AllOf = append(flat.AllOf, rest)
		}
	}
	return &flat
}

// absorb moves keywords from a part of an allOf into its schema, and returns what is left.
func absorb(n *Node, part Node) *Node {
	if p := part.Minimum; p != nil && (n.Minimum == nil || *p > *n.Minimum || *p == *n.Minimum && part.ExclusiveMinimum) {
		n.Minimum, n.ExclusiveMinimum = p, part.ExclusiveMinimum
	}
	if p := part.Maximum; p != nil && (n.Maximum == nil || *p < *n.Maximum || *p == *n.Maximum && part.ExclusiveMaximum) {
		n.Maximum, n.ExclusiveMaximum = p, part.ExclusiveMaximum
	}
	part.Minimum, part.Maximum, part.ExclusiveMinimum, part.ExclusiveMaximum = nil, nil, false, false
	tighten := func(own, other **int64, sign int) {
		if *other != nil && (*own == nil || cmp.Compare(**other, **own) == sign) {
			*own = *other
		}
		*other = nil
	}
	tighten(&n.MinLength, &part.MinLength, 1)
	tighten(&n.MaxLength, &part.MaxLength, -1)
	tighten(&n.MinItems, &part.MinItems, 1)
	tighten(&n.MaxItems, &part.MaxItems, -1)
	tighten(&n.MinProperties, &part.MinProperties, 1)
	tighten(&n.MaxProperties, &part.MaxProperties, -1)
	isExcluded := func(v jsonval.Value) bool { return n.Enum != nil && !slices.ContainsFunc(n.Enum, v.Equal) }
	if both := slices.DeleteFunc(slices.Clone(part.Enum), isExcluded); len(both) > 0 {
		n.Enum, part.Enum = both, nil
	}
	if n.Pattern == "" || n.Pattern == part.Pattern {
		n.Pattern, part.Pattern = part.Pattern, ""
	}
	if n.IntOrString && len(part.AnyOf) == 2 && part.AnyOf[0].Type == Integer && part.AnyOf[1].Type == String {
		part.AnyOf = nil
	}
	return &part
}

// InRange reports whether a number meets the schema's own minimum and maximum.
func (n *Node) InRange(number float64) bool {
	tooSmall := n.Minimum != nil && (number < *n.Minimum || number == *n.Minimum && n.ExclusiveMinimum)
	tooLarge := n.Maximum != nil && (number > *n.Maximum || number == *n.Maximum && n.ExclusiveMaximum)
	return !tooSmall && !tooLarge
}

// IsEmpty reports whether a schema has no keyword.
func (n *Node) IsEmpty() bool { return len(n.JSON()) == len("{}") }
