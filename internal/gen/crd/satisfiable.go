package crd

import (
	"fmt"
	"math"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/schema"
)

// checkSatisfiable warns about keywords that together admit no value. A least that is above its most is found when the schema is derived.
func checkSatisfiable(l location) []diag.Diagnostic {
	n := l.node
	if ds := checkEnum(l); ds != nil {
		return ds
	}
	why, defs := contradiction(n)
	for _, def := range defs {
		if at, marked := n.Origin.Marked(def.Keyword); marked {
			return []diag.Diagnostic{diag.Warnf(at, "bounds", "no value of %s can pass: %s", l.name(), why).WithHint("correct or remove %s", def.Short())}
		}
	}
	return nil
}

// checkEnum asks the server's validation about each value of an enum.
func checkEnum(l location) []diag.Diagnostic {
	n := *l.node
	at, marked := n.Origin.Marked(marker.Enum.Keyword)
	isConstrained := n.Pattern != "" || len(n.AllOf) > 0 || n.MinLength != nil || n.MaxLength != nil ||
		n.Minimum != nil || n.Maximum != nil || n.MultipleOf != nil || n.Format != "" && n.Type == schema.String
	if len(n.Enum) == 0 || !isConstrained {
		return nil
	}
	n.Rules, n.Default = nil, nil
	validator, err := kube.NewValueValidator(&n)
	if err != nil {
		return nil
	}
	var refused []string
	var reason string
	for _, v := range n.Enum {
		refusals := validator.Validate(kube.Unstructured(v)).Refusals
		// A value of the wrong kind, and a pattern that does not compile, have warnings of their own.
		if len(refusals) > 0 && !strings.Contains(refusals[0].Error(), "must be of type "+n.Type) && !strings.Contains(refusals[0].Error(), "pattern is invalid") {
			refused, reason = append(refused, v.String()), refusals[0].Error()
		}
	}
	// A field may well narrow the enum of its type with another keyword.
	if len(refused) < len(n.Enum) {
		return nil
	}
	if !marked {
		at = l.owner.At
	}
	if reason = strings.TrimSpace(strings.Replace(reason, "in body", "", 1)); strings.HasPrefix(reason, "should match") {
		reason = "should match its pattern"
	}
	return []diag.Diagnostic{diag.Warnf(at, "bounds", "no value of %s can pass: each one of its enum is refused, as %s %s", l.name(), refused[len(refused)-1], reason).
		WithHint("correct the Enum, or the keyword that refuses its values")}
}

// contradiction says why no value meets a schema, and which markers may be to blame. It returns none if one may.
func contradiction(n *schema.Node) (why string, blamed []*marker.Def) {
	isClosed := n.Type == schema.Object && n.AdditionalProperties == nil && !n.PreserveUnknownFields && !n.EmbeddedResource
	switch {
	case n.MultipleOf != nil && *n.MultipleOf <= 0:
		return "multipleOf must be above 0", []*marker.Def{marker.MultipleOf}
	case n.Type == schema.Integer && !hasInteger(n):
		return "no integer meets its bounds", []*marker.Def{marker.MultipleOf, marker.ExclusiveMinimum, marker.ExclusiveMaximum}
	case n.MaxProperties != nil && int(*n.MaxProperties) < len(n.Required):
		return fmt.Sprintf("it requires %s, and may have %d", diag.Count(len(n.Required), "key"), *n.MaxProperties), []*marker.Def{marker.MaxProperties}
	case isClosed && n.MinProperties != nil && int(*n.MinProperties) > len(n.Properties):
		return fmt.Sprintf("it has %s, and needs %d", diag.Count(len(n.Properties), "field"), *n.MinProperties), []*marker.Def{marker.MinProperties}
	case n.ListType == "set" && n.MinItems != nil && n.Items != nil && len(n.Items.Enum) > 0 && int(*n.MinItems) > len(n.Items.Enum):
		return fmt.Sprintf("it needs %d different items, and their enum has %d", *n.MinItems, len(n.Items.Enum)), []*marker.Def{marker.MinItems}
	case n.Type != schema.String || n.MinLength == nil && n.MaxLength == nil:
		return "", nil
	case n.MinLength != nil && n.MaxLength != nil && *n.MinLength > *n.MaxLength && !n.Origin.Stated(marker.MaxLength.Keyword):
		return fmt.Sprintf("its Go type takes at most %d characters", *n.MaxLength), []*marker.Def{marker.MinLength}
	}
	for _, part := range append([]*schema.Node{n}, n.AllOf...) {
		least, most := matchLengths(part.Pattern)
		if n.MaxLength != nil && least > float64(*n.MaxLength) {
			return fmt.Sprintf("its pattern needs %v characters, and it may have %d", least, *n.MaxLength), []*marker.Def{marker.MaxLength, marker.Pattern}
		} else if n.MinLength != nil && most < float64(*n.MinLength) {
			return fmt.Sprintf("its pattern allows %v characters, and it needs %d", most, *n.MinLength), []*marker.Def{marker.MinLength, marker.Pattern}
		}
	}
	return "", nil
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
	if n.MultipleOf != nil {
		step = *n.MultipleOf
	}
	return math.Ceil(least/step)*step <= most
}

// matchLengths returns bounds on the length of the strings in which a pattern finds a match.
func matchLengths(pattern string) (least, most float64) {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if pattern == "" || err != nil {
		return 0, math.Inf(1)
	}
	least, most = lengths(re)
	if re.Op != syntax.OpConcat || re.Sub[0].Op != syntax.OpBeginText || re.Sub[len(re.Sub)-1].Op != syntax.OpEndText {
		most = math.Inf(1)
	}
	return least, most
}

func lengths(re *syntax.Regexp) (least, most float64) {
	var leasts, mosts []float64
	for _, sub := range re.Sub {
		l, m := lengths(sub)
		leasts, mosts, least, most = append(leasts, l), append(mosts, m), least+l, most+m
	}
	switch re.Op {
	case syntax.OpLiteral:
		return float64(len(re.Rune)), float64(len(re.Rune))
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1, 1
	case syntax.OpAlternate:
		return slices.Min(leasts), slices.Max(mosts)
	case syntax.OpQuest:
		return 0, most
	case syntax.OpStar:
		return 0, math.Inf(1)
	case syntax.OpPlus:
		return least, math.Inf(1)
	case syntax.OpRepeat:
		if re.Max < 0 || math.IsInf(most, 1) {
			return least * float64(re.Min), math.Inf(1)
		}
		return least * float64(re.Min), most * float64(re.Max)
	}
	return least, most
}
