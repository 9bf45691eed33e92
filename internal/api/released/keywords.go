package released

import (
	"math"
	"reflect"
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
)

// chooseKeywords returns a node with each keyword from the guarded or the plain schema, and whether it lacks a guard.
func (n nodes) chooseKeywords() (result *schema.Node, lacksGuard bool) {
	result = new(*n.guarded)
	n.keepUncorrected(result)
	isLacking := func(g guard) bool { return !g.isShipped(n) }
	lacksGuard = slices.ContainsFunc(guards, isLacking)
	switch {
	// A guard's bound may not fit controller-gen's format. And where that has an allOf, crdwright has moved the bounds out of it.
	case result.Format != n.guarded.Format, len(n.plain.AllOf) > 0 && (lacksGuard || len(n.shipped.AllOf) > len(n.guarded.AllOf)):
		result.Keywords, result.AllOf, result.AnyOf = n.plain.Keywords, n.plain.AllOf, n.plain.AnyOf
	default:
		for _, g := range guards {
			if isLacking(g) {
				g.copy(result, n.plain)
			}
		}
	}
	// The guard under "not" closes a hole that a format opens, so a new format brings it along.
	if result.Not != nil && n.shipped.Not == nil && n.shipped.Format != "" {
		result.Not, lacksGuard = nil, true
	}
	return result, lacksGuard || len(n.guarded.Required) > len(result.Required)
}

// keepUncorrected gives a node controller-gen's value of each keyword that was shipped with that value, such as the format of a uint32.
func (n nodes) keepUncorrected(result *schema.Node) {
	keep(n, result, func(n *schema.Node) *string { return &n.Format })
	keep(n, result, func(n *schema.Node) *string { return &n.Description })
	keep(n, result, func(n *schema.Node) *bool { return &n.PreserveUnknownFields })
	if slices.Equal(n.plain.Required, slices.Sorted(slices.Values(n.shipped.Required))) {
		result.Required = n.plain.Required
	}
	if reflect.DeepEqual(n.plain.Enum, n.shipped.Enum) {
		result.Enum = n.plain.Enum
	}
}

func keep[T comparable](n nodes, result *schema.Node, keyword func(*schema.Node) *T) {
	if *keyword(n.plain) == *keyword(n.shipped) {
		*keyword(result) = *keyword(n.plain)
	}
}

// A guard is a group of keywords that crdwright tightens.
type guard struct {
	// isShipped reports whether the shipped schema enforces all that the guarded one adds to the plain one.
	isShipped func(nodes) bool
	copy      func(to, from *schema.Node)
}

var guards = []guard{
	{
		upperBound(func(n *schema.Node) float64 { return -valueOr(n.Minimum, math.Inf(-1)) }),
		func(to, from *schema.Node) { to.Minimum, to.ExclusiveMinimum = from.Minimum, from.ExclusiveMinimum },
	},
	{
		upperBound(func(n *schema.Node) float64 { return valueOr(n.Maximum, math.Inf(1)) }),
		func(to, from *schema.Node) { to.Maximum, to.ExclusiveMaximum = from.Maximum, from.ExclusiveMaximum },
	},
	{
		upperBound(func(n *schema.Node) float64 { return valueOr(n.MaxLength, math.Inf(1)) }),
		func(to, from *schema.Node) { to.MaxLength = from.MaxLength },
	},
	{allOf(patternsAndFormats), func(to, from *schema.Node) { to.Pattern, to.AllOf = from.Pattern, from.AllOf }},
	{allOf(alternatives), func(to, from *schema.Node) { to.AnyOf = from.AnyOf }},
}

func valueOr[T int64 | float64](keyword *T, otherwise float64) float64 {
	if keyword == nil {
		return otherwise
	}
	return float64(*keyword)
}

// upperBound is the test of a guard that lowers a bound.
func upperBound(of func(*schema.Node) float64) func(nodes) bool {
	return func(n nodes) bool {
		guarded, plain, shipped := of(n.guarded.Flattened()), of(n.plain.Flattened()), of(n.shipped.Flattened())
		// crdwright also drops a bound that the server cannot compare, and that too is a change.
		return guarded == plain || shipped <= guarded && shipped != plain
	}
}

// allOf is the test of a guard that adds constraints to a set.
func allOf(of func(*schema.Node) []string) func(nodes) bool {
	return func(n nodes) bool {
		had := slices.Concat(of(n.plain), of(n.shipped))
		return !slices.ContainsFunc(of(n.guarded), func(constraint string) bool { return !slices.Contains(had, constraint) })
	}
}

func patternsAndFormats(n *schema.Node) []string {
	all := n.Patterns()
	for _, part := range n.Conjuncts()[1:] {
		if part.Format != "" {
			all = append(all, "format "+part.Format)
		}
	}
	return all
}

func alternatives(n *schema.Node) (all []string) {
	for _, part := range n.Conjuncts() {
		for _, alternative := range part.AnyOf {
			all = append(all, string(alternative.JSON()))
		}
	}
	return all
}
