package prove

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/analysis/prove/logic"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// An interval is a closed interval around an integer.
type interval struct{ low, high float64 }

// isExact reports whether float64 holds each integer of the span, and so an int64 does.
func (s interval) isExact() bool { return s.low > -1<<53 && s.high < 1<<53 }

func spanOf(n *schema.Node) interval {
	s := interval{math.MinInt64, math.MaxInt64}
	if n.Format == "int32" {
		s = interval{math.MinInt32, math.MaxInt32}
	}
	if n.Minimum != nil {
		s.low = max(s.low, *n.Minimum)
	}
	if n.Maximum != nil {
		s.high = min(s.high, *n.Maximum)
	}
	return s
}

// maxSize is more than any size in a request, which has 3 MiB at most.
const maxSize = 3 << 20

func (p *problem) sizeOf(e *celrule.Expr, s scope) (r result, ok bool) {
	if e.Text == "filter" && len(e.Variables()) == 1 && len(e.Args) == 3 {
		return p.macro(&celrule.Expr{Kind: celrule.Call, Text: countMacro, Args: e.Args}, s)
	}
	for _, o := range p.eval(e, s) {
		t := term{at: o.at, isInt: true, span: interval{0, maxSize}}
		var most *int64
		switch {
		case o.constant != nil && o.constant.Kind == jsonval.String:
			t = integer(int64(utf8.RuneCountInString(o.constant.Text)))
		case o.constant != nil:
			return nil, false
		case o.hasType(schema.String):
			t.size, most = o.at.text().Length, o.at.old.MaxLength
		case o.hasType(schema.Array):
			t.size, most = p.count(o.at), o.at.old.MaxItems
		case o.hasType(schema.Object):
			t.size, most = p.count(o.at), o.at.old.MaxProperties
		default:
			t.size, t.span.high, o.when = p.count(o.at), math.MaxInt64, logic.And(o.when, p.flag("%s has a size", o.at.key))
		}
		if most != nil {
			t.span.high = float64(*most)
		}
		r = append(r, celResult{o.when, t})
	}
	return r, true
}

func (t term) key() string {
	switch {
	case t.constant != nil:
		return t.constant.String()
	case t.size != nil:
		return "size(" + t.at.key + ")"
	}
	return t.at.key
}

// arithmetic is exact on constants. Of other integers it keeps only a span, so that a long sum is one case and not thousands.
func (p *problem) arithmetic(operator string, a, b result, key string) (r result, ok bool) {
	total, constants := interval{math.Inf(1), math.Inf(-1)}, true
	for _, x := range a {
		for _, y := range b {
			s := apply(operator, x.span, y.span)
			if !x.isInt || !y.isInt || !x.span.isExact() || !y.span.isExact() || !s.isExact() {
				return nil, false
			}
			total = interval{min(total.low, s.low), max(total.high, s.high)}
			constants = constants && x.constant != nil && y.constant != nil
			if constants {
				r = r.add(logic.And(x.when, y.when), int64(s.low))
			}
		}
	}
	if constants {
		return r, true
	}
	sum := p.unknown("the sum %s", key)
	sum.kinds = 1 << jsonval.Number
	return result{{logic.And(a.succeeds(), b.succeeds()), term{at: sum, isInt: true, span: total}}}, true
}

// remainder translates x % n, for a constant n above 0. It knows only the span of the result, and when that is 0.
func (p *problem) remainder(x result, divisor *celrule.Expr) (r result, ok bool) {
	n, err := strconv.ParseInt(divisor.Text, 10, 32)
	if divisor.Kind != celrule.Int || err != nil || n < 1 {
		return nil, false
	}
	for _, o := range x {
		if !o.isInt || o.constant != nil {
			return nil, false
		}
		rest := p.unknown("%s modulo %d", o.key(), n)
		rest.kinds = 1 << jsonval.Number
		dividend := o.size
		if dividend == nil {
			dividend = o.at.number()
		}
		divides, isZero := dividend.MultipleOf(whole(n)), rest.number().Equals(whole(0))
		p.assume(logic.And(logic.Implies(divides, isZero), logic.Implies(isZero, divides)))
		r = append(r, celResult{o.when, term{at: rest, isInt: true, span: interval{float64(1 - n), float64(n - 1)}}})
	}
	return r, true
}

// add returns the result with one more case in which it is an integer.
func (r result) add(when *logic.Formula, n int64) result {
	if i := slices.IndexFunc(r, func(o celResult) bool { return o.constant.Int64() == n }); i >= 0 {
		r[i].when = logic.Or(r[i].when, when)
		return r
	}
	return append(r, result{{when, integer(n)}}.only(logic.True)...)
}

func apply(operator string, a, b interval) interval {
	switch operator {
	case "_+_":
		return interval{a.low + b.low, a.high + b.high}
	case "_-_":
		return interval{a.low - b.high, a.high - b.low}
	}
	ends := []float64{a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high}
	return interval{slices.Min(ends), slices.Max(ends)}
}

// An order says how two terms compare. Not all values are ordered.
type order struct{ less, equal, isOrdered *logic.Formula }

func (o order) reversed() order {
	return order{logic.Not(logic.Or(o.less, o.equal)), o.equal, o.isOrdered}
}

func (p *problem) compare(operator string, a, b result) (result, bool) {
	isTrue, isFalse := logic.False, logic.False
	for _, x := range a {
		for _, y := range b {
			o := p.order(x.term, y.term)
			if operator == "_>_" || operator == "_<=_" {
				o = o.reversed()
			}
			when, holds := logic.And(x.when, y.when), o.equal
			if operator != "_==_" && operator != "_!=_" {
				when, holds = logic.And(when, o.isOrdered), o.less
			} else {
				when = logic.And(when, logic.Or(o.equal, p.isComparable(x.term, y.term)))
			}
			isTrue, isFalse = logic.Or(isTrue, logic.And(when, holds)), logic.Or(isFalse, logic.And(when, logic.Not(holds)))
		}
	}
	if operator == "_!=_" || operator == "_<=_" || operator == "_>=_" {
		isTrue, isFalse = isFalse, isTrue
	}
	return boolean(isTrue, isFalse), true
}

func (p *problem) order(a, b term) order {
	known := func(comparison int) order {
		return order{logic.Constant(comparison < 0), logic.Constant(comparison == 0), logic.True}
	}
	var o order
	switch {
	case a.constant != nil && b.constant != nil && a.constant.Kind != b.constant.Kind:
		return order{logic.False, logic.False, logic.False}
	case a.constant != nil && b.constant != nil && a.constant.Kind == jsonval.Number:
		return known(rational(*a.constant).Cmp(rational(*b.constant)))
	case a.constant != nil && b.constant != nil:
		return known(strings.Compare(a.constant.Text, b.constant.Text))
	case a.constant != nil || b.constant == nil && a.key() > b.key():
		return p.order(b, a).reversed()
	case b.constant != nil:
		o = p.orderToConstant(a, *b.constant)
	case a.key() == b.key() && a.at.old != nil:
		o = order{logic.False, logic.True, p.isOrdered(a, b)}
	default:
		difference := p.unknown("%s less %s", a.key(), b.key()).number()
		o = order{difference.Less(whole(0)), difference.Equals(whole(0)), p.isOrdered(a, b)}
	}
	if a.isInt && b.isInt && a.span.isExact() && b.span.isExact() {
		if a.span.high < b.span.low {
			return known(-1)
		} else if a.span.low > b.span.high {
			return known(1)
		}
		if a.span.high == b.span.low {
			o.less = logic.Not(o.equal)
		} else if a.span.low == b.span.high {
			o.less = logic.False
		}
	}
	return o
}

func (p *problem) orderToConstant(a term, c jsonval.Value) order {
	switch {
	case c.Kind == jsonval.Number && a.size != nil:
		return order{a.size.Less(rational(c)), a.size.Equals(rational(c)), logic.True}
	case c.Kind == jsonval.Number:
		return order{a.at.number().Less(rational(c)), p.equals(a.at, c), a.at.is(c.Kind)}
	case a.size != nil:
		return order{logic.False, logic.False, logic.False}
	}
	equal := p.equals(a.at, c)
	return order{logic.And(logic.Not(equal), p.flag("%s is before %s", a.key(), c)), equal, a.at.is(c.Kind)}
}

// isComparable states that the test whether two terms are equal is no error.
// It is one where a list or an object meets another kind of value, at any depth, as it may a null.
func (p *problem) isComparable(a, b term) *logic.Formula {
	isPlain := func(t term) *logic.Formula {
		if t.constant != nil || t.size != nil {
			return logic.True
		}
		return logic.Not(logic.Or(t.at.is(jsonval.Array), t.at.is(jsonval.Object)))
	}
	switch {
	case a.constant != nil || b.constant != nil || a.size != nil || b.size != nil:
		return logic.And(isPlain(a), isPlain(b))
	case a.isInt && b.isInt || hasOneShape(a.at.old) && hasOneShape(b.at.old):
		return logic.True
	}
	return p.flag("%s and %s can be compared", min(a.key(), b.key()), max(a.key(), b.key()))
}

// hasOneShape reports whether all values of a schema have their lists and objects in the same places.
func hasOneShape(n *schema.Node) bool {
	if n == nil || n.Type == "" && !n.IntOrString {
		return false
	}
	for _, child := range n.Children() {
		if child.Nullable || !hasOneShape(child) {
			return false
		}
	}
	return true
}

func (p *problem) isOrdered(a, b term) *logic.Formula {
	isNumber := func(t term) bool { return t.isInt || t.hasType(schema.Number) }
	if isNumber(a) && isNumber(b) || a.hasType(schema.String) && b.hasType(schema.String) {
		return logic.True
	}
	return p.flag("%s and %s have an order", a.key(), b.key())
}
