package released

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
)

// chooseKeywords returns a node with each keyword from the guarded or the plain schema, and whether it lacks a guard.
func (n nodes) chooseKeywords() (result *schema.Node, lacksGuard bool) {
	n.guarded = n.withShippedPatterns()
	result = new(*n.guarded)
	n.keepUncorrected(result)
	isLacking := func(g guard) bool { return !g.isShipped(n) }
	lacksGuard = slices.ContainsFunc(guards, isLacking)
	switch {
	// A guard's bound may not fit controller-gen's format. And where that has an allOf, crdwright has moved the bounds out of it.
	case result.Format != n.guarded.Format, len(n.plain.AllOf) > 0 && (lacksGuard || len(n.shipped.AllOf) > len(n.guarded.AllOf)):
		result.Keywords, result.AllOf, result.AnyOf = n.plain.Keywords, n.plain.AllOf, n.plain.AnyOf
		additions := slices.DeleteFunc(slices.Clone(n.guarded.Rules), func(r schema.Rule) bool { return r.Addition == "" })
		result.Rules = append(slices.Clip(result.Rules), additions...)
	default:
		for _, g := range guards {
			if isLacking(g) {
				g.copy(result, n.plain)
			}
		}
	}
	for _, b := range bounds {
		b.keepShipped(n, result)
	}
	if rules := n.withoutNewAdditions(result.Rules); len(rules) < len(result.Rules) {
		result.Rules, lacksGuard = rules, true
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

var guards = func() []guard {
	all := []guard{
		{patternsAreShipped, func(to, from *schema.Node) {
			to.Pattern, to.HasBrief, to.AllOf = from.Pattern, from.HasBrief, from.AllOf
		}},
		{allOf(alternatives), func(to, from *schema.Node) { to.AnyOf = from.AnyOf }},
	}
	for _, b := range bounds {
		all = append(all, guard{b.isShipped, b.copy})
	}
	return all
}()

// A bound is a keyword that limits a number or a size.
type bound struct {
	// of is lower for a tighter bound, and infinite for none.
	of   func(*schema.Node) float64
	copy func(to, from *schema.Node)
}

var bounds = []bound{
	{
		func(n *schema.Node) float64 { return -valueOr(n.Minimum, math.Inf(-1)) },
		func(to, from *schema.Node) { to.Minimum, to.ExclusiveMinimum = from.Minimum, from.ExclusiveMinimum },
	},
	{
		func(n *schema.Node) float64 { return valueOr(n.Maximum, math.Inf(1)) },
		func(to, from *schema.Node) { to.Maximum, to.ExclusiveMaximum = from.Maximum, from.ExclusiveMaximum },
	},
	count(-1, func(n *schema.Node) **int64 { return &n.MinLength }),
	count(+1, func(n *schema.Node) **int64 { return &n.MaxLength }),
	count(-1, func(n *schema.Node) **int64 { return &n.MinItems }),
	count(+1, func(n *schema.Node) **int64 { return &n.MaxItems }),
	count(-1, func(n *schema.Node) **int64 { return &n.MinProperties }),
	count(+1, func(n *schema.Node) **int64 { return &n.MaxProperties }),
}

// count returns the bound on a size. Its sign is negative for a least size.
func count(sign float64, keyword func(*schema.Node) **int64) bound {
	return bound{
		func(n *schema.Node) float64 { return sign * valueOr(*keyword(n), sign*math.Inf(1)) },
		func(to, from *schema.Node) { *keyword(to) = *keyword(from) },
	}
}

func valueOr[T int64 | float64](keyword *T, otherwise float64) float64 {
	if keyword == nil {
		return otherwise
	}
	return float64(*keyword)
}

func (b bound) isShipped(n nodes) bool {
	guarded, plain, shipped := b.of(n.guarded.Flattened()), b.of(n.plain.Flattened()), b.of(n.shipped.Flattened())
	// crdwright also drops a bound that the server cannot compare, and that too is a change.
	return guarded == plain || shipped <= guarded && shipped != plain
}

// keepShipped gives a node that has lost a guard's bound the one that was shipped, as when a uint16 has become a uint8.
func (b bound) keepShipped(n nodes, result *schema.Node) {
	guarded, shipped := n.guarded.Flattened(), n.shipped.Flattened()
	switch {
	case b.of(result.Flattened()) <= max(b.of(guarded), b.of(shipped)):
	case b.of(shipped) < b.of(guarded) && result.Format == guarded.Format:
		b.copy(result, guarded)
	default:
		b.copy(result, shipped)
	}
}

// withShippedPatterns returns the guarded node with each pattern of a known type as it was shipped.
// That may be the pattern of an earlier release, or that of a Time for what is now a MicroTime.
func (n nodes) withShippedPatterns() *schema.Node {
	if n.guarded.Pattern == "" && len(n.guarded.AllOf) == 0 {
		return n.guarded
	}
	parts := n.guarded.Conjuncts()
	for i, part := range parts {
		goType := knowntype.OfPattern(part.Pattern)
		for _, old := range n.shipped.Conjuncts() {
			was := knowntype.OfPattern(old.Pattern)
			fits := was == goType || was == knowntype.Time && goType == knowntype.MicroTime
			if was == "" || !fits || old.Pattern == knowntype.ControllerGenQuantity {
				continue
			}
			result := new(*n.guarded)
			result.AllOf = slices.Clone(result.AllOf)
			switch at := slices.Index(result.AllOf, part); {
			case i == 0:
				result.Pattern, result.HasBrief = old.Pattern, old.HasBrief
			case old == n.shipped && result.Pattern == "":
				result.Pattern, result.HasBrief, result.AllOf = old.Pattern, old.HasBrief, slices.Delete(result.AllOf, at, at+1)
			case old.Pattern != part.Pattern || old.HasBrief != part.HasBrief:
				kept := *part
				kept.Pattern, kept.HasBrief = old.Pattern, old.HasBrief
				result.AllOf[at] = &kept
			}
			return result
		}
	}
	return n.guarded
}

// patternsAreShipped is the test of the guards that add patterns or parts to a schema.
// Where crdwright's pattern takes the place of a shipped one, the keyword changes anyway, and to have none would be worse.
func patternsAreShipped(n nodes) bool {
	fromTag := n.guarded.Origin.Stated("pattern") && !n.plain.Origin.Stated("pattern")
	isReplaced := func(pattern string) bool {
		isOurs := fromTag || knowntype.OfPattern(pattern) != ""
		return isOurs && !slices.Contains(n.plain.Patterns(), pattern) && !slices.Contains(n.guarded.Patterns(), pattern)
	}
	return allOf(patternsAndFormats)(n) || slices.ContainsFunc(n.shipped.Patterns(), isReplaced)
}

// withoutNewAdditions returns rules without those that crdwright adds and that were not shipped, whatever their value was then.
func (n nodes) withoutNewAdditions(rules []schema.Rule) []schema.Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r schema.Rule) bool {
		isEarlierForm := func(old schema.Rule) bool { return strings.HasPrefix(old.Message, r.Addition) }
		return r.Addition != "" && !slices.ContainsFunc(n.shipped.Rules, isEarlierForm)
	})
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
		// These are the guards of a bound with a fraction.
		if part.ExclusiveMinimum {
			all = append(all, "exclusiveMinimum")
		}
		if part.ExclusiveMaximum {
			all = append(all, "exclusiveMaximum")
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
