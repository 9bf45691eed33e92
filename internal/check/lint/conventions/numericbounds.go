package conventions

import (
	"math"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// maxExactInteger is the magnitude up to which a float64 holds every integer.
const maxExactInteger = 1 << 53

func numericBounds() *rule.Rule {
	return &rule.Rule{
		Name:    "numericbounds",
		Summary: "Every number has a minimum and a maximum, and those of an integer are within ±2^53.",
		Reason: "A bound cannot be added once other values are stored. Clients that read JSON numbers as floats, such as JavaScript, " +
			"round an integer beyond 2^53. An enum satisfies the rule, and an unsigned type needs no minimum. " +
			"The other bounds that crdwright takes from the Go type do not count.",
		Check: rule.Plain(func(p *rule.Pass) {
			for f := range keyedFields(p) {
				checkNumber(p, f)
			}
		}),
	}
}

func checkNumber(p *rule.Pass, f field) {
	whole := f.value()
	v := whole.innermost()
	flat := v.Flattened()
	if v.kind != numberKind || len(flat.Enum) > 0 {
		return
	}
	isUnsigned := flat.Minimum != nil && *flat.Minimum == 0
	var missing []*marker.Def
	if !isUnsigned && !rule.States(v.Node, marker.Minimum) {
		missing = append(missing, marker.Minimum)
	}
	if !rule.States(v.Node, marker.Maximum) {
		missing = append(missing, marker.Maximum)
	}
	isInexact := func(bound *float64) bool { return bound == nil || math.Abs(*bound) > maxExactInteger }
	switch {
	case len(missing) > 0:
		reportMissingBounds(p, f, missing)
	case v.Type == schema.Integer && (isInexact(flat.Minimum) || isInexact(flat.Maximum)):
		p.Report(f.finding("admits integers beyond ±2^53, which some clients round").
			WithHint("keep its bounds within ±%d, or make it a string", int64(maxExactInteger)))
	}
}

func reportMissingBounds(p *rule.Pass, f field, missing []*marker.Def) {
	whole := f.value()
	item, isList := whole.item()
	var names []string
	for _, def := range missing {
		if isList && item.kind == numberKind {
			def = marker.Builtin.ForItems(def)
		}
		names = append(names, def.Name)
	}
	lacks := missing[0].Keyword
	if len(missing) > 1 {
		lacks += " and no " + missing[1].Keyword
	}
	switch markers := joinMarkers(names, "and"); {
	case whole.kind == numberKind:
		p.Report(f.finding("has no %s", lacks).WithHint("add %s", markers))
	case isList && item.kind == numberKind:
		p.Report(f.finding("has no %s on its items", lacks).WithHint("add %s", markers))
	default:
		p.Report(f.finding("has no %s on the numbers that it holds", lacks).WithHint("give them a named type that has %s", markers))
	}
}
