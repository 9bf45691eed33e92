package crd

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/analysis/prove/automaton"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/kube"
)

// checkSatisfiable warns about keywords that together admit no value. A least that is above its most is found when the schema is derived.
func (c *nodeChecker) checkSatisfiable(l location) []diag.Diagnostic {
	n := l.node
	if ds := checkEnum(l); ds != nil {
		return ds
	}
	why, defs := c.contradiction(n)
	for _, def := range defs {
		if at, marked := n.Origin.Marked(def.Keyword); marked {
			return []diag.Diagnostic{diag.Warnf(at, "bounds", "no value of %s can pass: %s", l.name(), why).WithHint("correct or remove %s", def.Short())}
		}
	}
	return nil
}

// checkEnum warns if the other keywords refuse every value of an enum. A field may well narrow the enum of its type with one.
func checkEnum(l location) []diag.Diagnostic {
	others := *l.node
	others.Enum = nil
	var reasons []string
	for _, v := range l.node.Enum {
		reasons = kube.ScalarRefusals(&others, v)
		if reasons == nil {
			return nil
		}
	}
	if reasons == nil {
		return nil
	}
	at, _ := l.node.Origin.Marked(marker.Enum.Keyword)
	last := l.node.Enum[len(l.node.Enum)-1]
	return []diag.Diagnostic{diag.Warnf(cmp.Or(at, l.owner.At), "bounds", "no value of %s can pass: each one of its enum is rejected, as %s %s", l.name(), last, reasons[0]).
		WithHint("correct the Enum, or the keyword that rejects its values")}
}

// contradiction says why no value meets a schema, and which markers may be to blame. It returns none if one may.
func (c *nodeChecker) contradiction(n *schema.Node) (why string, blamed []*marker.Def) {
	isClosed := n.Type == schema.Object && n.AdditionalProperties == nil && !n.PreserveUnknownFields && !n.EmbeddedResource
	switch {
	case n.MultipleOf != nil && *n.MultipleOf <= 0:
		return "multipleOf must be above 0", []*marker.Def{marker.MultipleOf}
	case n.Type == schema.Integer && !hasInteger(n):
		return "no integer meets its bounds", []*marker.Def{marker.MultipleOf, marker.ExclusiveMinimum, marker.ExclusiveMaximum}
	case n.Type == schema.Number && !hasMultiple(n):
		return "no multiple meets its bounds", []*marker.Def{marker.MultipleOf}
	case n.MinItems != nil && n.MaxItems != nil && *n.MinItems > *n.MaxItems && !n.Origin.Stated(marker.MaxItems.Keyword):
		return "its Go type holds at most " + diag.Count(int(*n.MaxItems), "item"), []*marker.Def{marker.MinItems}
	case n.MaxProperties != nil && int(*n.MaxProperties) < len(n.Required):
		return fmt.Sprintf("it requires %s, and may have %d", diag.Count(len(n.Required), "key"), *n.MaxProperties), []*marker.Def{marker.MaxProperties}
	case isClosed && n.MinProperties != nil && int(*n.MinProperties) > len(n.Properties):
		return fmt.Sprintf("it has %s, and needs %d", diag.Count(len(n.Properties), "field"), *n.MinProperties), []*marker.Def{marker.MinProperties}
	case n.ListType == "set" && n.MinItems != nil && n.Items != nil && len(n.Items.Enum) > 0 && int(*n.MinItems) > len(n.Items.Enum):
		return fmt.Sprintf("it needs %d different items, and their enum has %d", *n.MinItems, len(n.Items.Enum)), []*marker.Def{marker.MinItems}
	case n.MinItems != nil && float64(*n.MinItems) > distinctItems(n):
		return fmt.Sprintf("it needs %d different items, and there are only %v", *n.MinItems, distinctItems(n)), []*marker.Def{marker.MinItems}
	case n.Type != schema.String:
	case n.MinLength != nil && n.MaxLength != nil && *n.MinLength > *n.MaxLength:
		if !n.Origin.Stated(marker.MaxLength.Keyword) {
			return fmt.Sprintf("its Go type takes at most %d characters", *n.MaxLength), []*marker.Def{marker.MinLength}
		}
	default:
		if why, blamed = c.patternContradiction(n); why != "" {
			return why, blamed
		}
		return c.formatContradiction(n)
	}
	return "", nil
}

// distinctItems returns how many items a set or a keyed list can have at most. It is infinite if that is not known.
func distinctItems(list *schema.Node) float64 {
	switch {
	case list.Items == nil:
	case list.ListType == "set":
		return distinctValues(list.Items)
	case list.ListType == "map" && len(list.ListMapKeys) > 0:
		count := 1.0
		for _, key := range list.ListMapKeys {
			count *= distinctValues(list.Items.Property(key))
		}
		return count
	}
	return math.Inf(1)
}

func distinctValues(n *schema.Node) float64 {
	switch {
	case n == nil || n.Nullable:
	case len(n.Enum) > 0:
		return float64(len(n.Enum))
	case n.Type == schema.Boolean:
		return 2
	case n.Type == schema.Integer && n.Minimum != nil && n.Maximum != nil && *n.Minimum <= *n.Maximum:
		return *n.Maximum - *n.Minimum + 1
	}
	return math.Inf(1)
}

// hasMultiple reports false if the bounds of a number leave room for no multiple of its step.
func hasMultiple(n *schema.Node) bool {
	if n.Minimum == nil || n.Maximum == nil || n.MultipleOf == nil || *n.Minimum > *n.Maximum {
		return true
	}
	// The margin is for steps such as 0.1, which no float holds exactly.
	const margin = 1e-6
	return math.Ceil(*n.Minimum / *n.MultipleOf - margin) <= *n.Maximum / *n.MultipleOf + margin
}

// patternContradiction is contradiction for the patterns and the lengths of a string.
func (c *nodeChecker) patternContradiction(n *schema.Node) (why string, blamed []*marker.Def) {
	blamed = []*marker.Def{marker.MaxLength, marker.MinLength, marker.Pattern}
	q := prove.StringsOf(n)
	if len(q.Match) == 0 || !slices.ContainsFunc(blamed, func(def *marker.Def) bool { return n.Origin.Stated(def.Keyword) }) || c.hasString(q) {
		return "", nil
	}
	switch unbounded := (automaton.Query{Match: q.Match, MaxLength: -1}); {
	case c.hasString(unbounded):
		return "no string of a length that it admits matches its pattern", blamed
	case len(q.Match) > 1:
		return "no string matches both its Pattern and that of its type", []*marker.Def{marker.Pattern}
	}
	return "no string matches its pattern", []*marker.Def{marker.Pattern}
}

// hasString reports false only if it is sure that no string fits a query.
func (c *nodeChecker) hasString(q automaton.Query) bool {
	_, err := c.strings.Find(q)
	return !errors.Is(err, automaton.ErrNone)
}

// hasInteger reports false if the bounds leave room for a number, but not for a whole multiple.
func hasInteger(n *schema.Node) bool {
	if n.Minimum == nil || n.Maximum == nil || *n.Minimum > *n.Maximum || *n.Minimum == *n.Maximum && (n.ExclusiveMinimum || n.ExclusiveMaximum) {
		return true
	}
	least, most, step := *n.Minimum, *n.Maximum, 1.0
	if n.ExclusiveMinimum {
		least++
	}
	if n.ExclusiveMaximum {
		most--
	}
	// A field and its type may each have a step.
	for _, part := range n.Conjuncts() {
		if part.MultipleOf != nil && *part.MultipleOf >= 1 {
			common := new(big.Int).GCD(nil, nil, big.NewInt(int64(step)), big.NewInt(int64(*part.MultipleOf)))
			step *= *part.MultipleOf / float64(common.Int64())
		}
	}
	return math.Ceil(least/step)*step <= most
}
