package prove

import (
	"fmt"
	"math"
	"math/big"
	"regexp"

	"github.com/crdwright/crdwright/internal/analysis/prove/logic"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// admits states that a value is valid under a constraint's schema, or under one below a junctor.
func (p *problem) admits(n *schema.Node, l *location) *logic.Formula {
	checks := []*logic.Formula{
		p.when(l, jsonval.Number, n, p.numberChecks), p.when(l, jsonval.String, n, p.stringChecks),
		p.when(l, jsonval.Array, n, p.listChecks), p.when(l, jsonval.Object, n, p.objectChecks),
	}
	// A format brings its type along, only to say which formats count.
	if n.Format == "" && (n.Type != "" || n.IntOrString) {
		checks = append(checks, p.hasType(n, l))
	}
	// Without a type, as below a junctor, a format that the server checks refuses all but strings and lists.
	if n.Format != "" && n.Type == "" && !n.IntOrString && formatTest(n.Format) != nil {
		checks = append(checks, logic.Or(l.is(jsonval.String), l.is(jsonval.Array)))
	}
	for _, r := range n.Rules {
		checks = append(checks, p.rule(r, l))
	}
	each := func(parts []*schema.Node) (all []*logic.Formula) {
		for _, part := range parts {
			all = append(all, p.admits(part, l))
		}
		return all
	}
	checks = append(checks, each(n.AllOf)...)
	if len(n.AnyOf) > 0 {
		checks = append(checks, logic.Or(each(n.AnyOf)...))
	}
	if count := p.countAlternatives(n.OneOf, l); count != nil {
		checks = append(checks, count.at.number().Equals(whole(1)))
	} else if len(n.OneOf) > 0 {
		none, one := logic.True, logic.False
		for _, f := range each(n.OneOf) {
			none, one = logic.And(none, logic.Not(f)), logic.Or(logic.And(one, logic.Not(f)), logic.And(none, f))
		}
		checks = append(checks, one)
	}
	if n.Not != nil {
		checks = append(checks, logic.Not(p.admits(n.Not, l)))
	}
	// The server asks nothing of a null but that it be in the enum, which it never is.
	return logic.And(p.inEnum(n.Enum, l), logic.Or(logic.And(checks...), l.is(jsonval.Null)))
}

// when applies the keywords that are for one kind of value.
func (p *problem) when(l *location, k jsonval.Kind, n *schema.Node, checks func(*schema.Node, *location) *logic.Formula) *logic.Formula {
	if !l.kinds.has(k) {
		return logic.True
	}
	if f := checks(n, l); f != logic.True {
		return logic.Implies(l.is(k), f)
	}
	return logic.True
}

func (p *problem) hasType(n *schema.Node, l *location) *logic.Formula {
	var kinds []*logic.Formula
	for _, k := range []jsonval.Kind{jsonval.String, jsonval.Number, jsonval.Bool, jsonval.Object, jsonval.Array} {
		if k == jsonval.Number && isWhole(n) && l.kinds.has(k) {
			kinds = append(kinds, logic.And(l.is(k), l.isWhole()))
		} else if kindsOf(n).has(k) {
			kinds = append(kinds, l.is(k))
		}
	}
	return logic.Or(append(kinds, l.is(jsonval.Null))...)
}

func (p *problem) inEnum(members []jsonval.Value, l *location) *logic.Formula {
	if len(members) == 0 {
		return logic.True
	}
	var options []*logic.Formula
	for _, member := range members {
		if member.Kind == jsonval.Number && rational(member).IsInt() && l.kinds.has(jsonval.Number) {
			options = append(options, logic.And(l.is(jsonval.Number), truncatesTo(l, rational(member))))
		} else if member.Kind != jsonval.Null {
			options = append(options, p.equals(l, member))
		}
	}
	return logic.Or(options...)
}

// truncatesTo states that a number is an integer but for its fraction, which the server drops to compare it with one in an enum.
func truncatesTo(l *location, n *big.Rat) *logic.Formula {
	x := l.number()
	if l.isWhole() == logic.True {
		return x.Equals(n)
	}
	above, below := logic.Not(x.Less(n)), x.AtMost(n)
	if n.Sign() <= 0 {
		above = logic.Not(x.AtMost(new(big.Rat).Sub(n, whole(1))))
	}
	if n.Sign() >= 0 {
		below = x.Less(new(big.Rat).Add(n, whole(1)))
	}
	return logic.And(above, below)
}

// equals states that a value is a constant.
func (p *problem) equals(l *location, v jsonval.Value) *logic.Formula {
	switch is := l.is(v.Kind); {
	case is == logic.False || v.Kind == jsonval.Null:
		return is
	case v.Kind == jsonval.String:
		return logic.And(is, l.text().Equals(v.Text))
	case v.Kind == jsonval.Number:
		return logic.And(is, l.number().Equals(rational(v)))
	case v.Kind == jsonval.Bool && v.IsTrue():
		return logic.And(is, l.truth())
	case v.Kind == jsonval.Bool:
		return logic.And(is, logic.Not(l.truth()))
	default:
		return logic.And(is, p.flag("%s is %s %s", l.key, Canonical(v), p.view(l)))
	}
}

// view tells the value that the new schema sees from the old one, where defaults may make them differ.
func (p *problem) view(l *location) string {
	if p.isGoal && GainsDefaults(l.old, l.new) {
		return "with the new defaults"
	}
	return ""
}

// GainsDefaults reports whether the server now adds a field anywhere in a value that it did not add before.
func GainsDefaults(old, updated *schema.Node) bool {
	if old == nil || updated == nil || old == updated {
		return false
	}
	for step, child := range updated.Children() {
		if GainsDefaults(old.Child(step), child) {
			return true
		}
	}
	return len(NewDefaults(old, updated)) > 0
}

// rational returns a number as the server holds it: as an int64 if it can, and else as a float64.
func rational(v jsonval.Value) *big.Rat {
	if n, ok := new(big.Int).SetString(v.Text, 10); ok && n.IsInt64() {
		return new(big.Rat).SetInt(n)
	}
	return exact(v.Float64())
}

func exact(f float64) *big.Rat {
	return new(big.Rat).SetFloat64(max(min(f, math.MaxFloat64), -math.MaxFloat64))
}

func between(x *logic.Number, low, high *big.Rat) *logic.Formula {
	return logic.And(logic.Not(x.Less(low)), x.AtMost(high))
}

// UnfitBound returns the keyword of a bound that a number's type or format cannot hold, or "". The server then refuses every value.
func UnfitBound(n *schema.Node) string {
	fits := func(x float64) bool {
		switch {
		case n.Type == schema.Integer && n.Format == "int32":
			return x == math.Trunc(x) && x >= math.MinInt32 && x <= math.MaxInt32
		case n.Type == schema.Integer:
			// The bound is printed in its shortest digits and parsed again, which takes -2^63 out of range.
			return x == math.Trunc(x) && math.Abs(x) < 1<<63
		}
		return n.Type != schema.Number || n.Format != "float" || !math.IsInf(float64(float32(x)), 0)
	}
	for i, bound := range []*float64{n.Minimum, n.Maximum, n.MultipleOf} {
		if bound != nil && !fits(*bound) {
			return []string{"minimum", "maximum", "multipleOf"}[i]
		}
	}
	return ""
}

// isBelow compares a number with a bound as the server does, which drops the bound's fraction if the number has none.
func isBelow(l *location, bound float64, orEqual bool) *logic.Formula {
	below := l.number().Less
	if orEqual {
		below = l.number().AtMost
	}
	if bound == math.Trunc(bound) {
		return below(exact(bound))
	}
	return logic.Or(logic.And(l.isWhole(), below(exact(math.Trunc(bound)))), logic.And(logic.Not(l.isWhole()), below(exact(bound))))
}

func (p *problem) numberChecks(n *schema.Node, l *location) *logic.Formula {
	var checks []*logic.Formula
	if n.Minimum != nil {
		checks = append(checks, logic.Not(isBelow(l, *n.Minimum, n.ExclusiveMinimum)))
	}
	if n.Maximum != nil {
		checks = append(checks, isBelow(l, *n.Maximum, !n.ExclusiveMaximum))
	}
	if step := n.MultipleOf; step != nil && *step >= 1 && *step == math.Trunc(*step) {
		checks = append(checks, l.number().MultipleOf(exact(*step)))
	} else if step != nil {
		// The server divides with a tolerance.
		checks = append(checks, p.flag("%s is a multiple of %v", l.key, *step))
	}
	if n.Type == schema.Integer && n.Format == "int32" {
		checks = append(checks, between(l.number(), whole(math.MinInt32), whole(math.MaxInt32)))
	} else if n.Type == schema.Number && n.Format == "float" {
		checks = append(checks, between(l.number(), exact(-math.MaxFloat32), exact(math.MaxFloat32)))
	}
	return logic.And(checks...)
}

func (p *problem) stringChecks(n *schema.Node, l *location) *logic.Formula {
	f := logic.And(p.hasFormat(n, l), within(func() *logic.Number { return l.text().Length }, n.MinLength, n.MaxLength, 0))
	if n.Pattern != "" {
		f = logic.And(f, p.matches(l, n.Pattern))
	}
	return f
}

func (p *problem) matches(l *location, pattern string) *logic.Formula {
	re, err := regexp.Compile(pattern)
	if err != nil {
		p.trouble = fmt.Errorf("a pattern is malformed: %w", err)
		return p.flag("%s matches %q", l.key, pattern)
	}
	return l.text().Matches(re)
}

// within bounds a size, to which the server adds some more.
func within(size func() *logic.Number, least, most *int64, more int64) *logic.Formula {
	f := logic.True
	if least != nil {
		f = logic.Not(size().Less(whole(*least - more)))
	}
	if most != nil && *most < maxSize {
		f = logic.And(f, size().AtMost(whole(*most-more)))
	}
	return f
}

func (p *problem) listChecks(n *schema.Node, l *location) *logic.Formula {
	f := within(func() *logic.Number { return p.count(l) }, n.MinItems, n.MaxItems, 0)
	if n.Items != nil {
		f = logic.And(f, p.flag("the items of %s fit %s %s", l.key, n.Items.JSON(), p.view(l)))
	}
	return f
}

// hasMembers bounds the size of an object, with the new defaults that it gets.
func (p *problem) hasMembers(l *location, least, most *int64) *logic.Formula {
	if least == nil && most == nil {
		return logic.True
	}
	added := result{{logic.True, integer(0)}}
	if p.isGoal && l.old != nil && l.new != nil {
		names := NewDefaults(l.old, l.new)
		for _, name := range names {
			var next result
			for _, o := range added {
				has := p.field(l, name).own
				next = next.add(logic.And(o.when, has), o.constant.Int64()).add(logic.And(o.when, logic.Not(has)), o.constant.Int64()+1)
			}
			added = next
		}
		if least != nil && *least <= int64(len(names)) {
			least = nil
		}
	}
	var cases []*logic.Formula
	for _, o := range added {
		cases = append(cases, logic.And(o.when, within(func() *logic.Number { return p.count(l) }, least, most, o.constant.Int64())))
	}
	return logic.Or(cases...)
}

func (p *problem) objectChecks(n *schema.Node, l *location) *logic.Formula {
	checks := []*logic.Formula{p.hasMembers(l, n.MinProperties, n.MaxProperties)}
	for _, name := range n.Required {
		if p.newDefault(l, name) == nil {
			checks = append(checks, p.field(l, name).own)
		}
	}
	for _, property := range n.Properties {
		f := p.field(l, property.Name)
		if f.own != logic.False {
			checks = append(checks, logic.Implies(f.own, p.admits(property.Schema, f)))
		}
		if p.newDefault(l, property.Name) != nil {
			checks = append(checks, logic.Or(f.own, p.flag("the default of %s fits %s", f.key, property.Schema.JSON())))
		}
	}
	return logic.And(checks...)
}
