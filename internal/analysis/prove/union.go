package prove

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/prove/logic"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// smallUnion is the most fields whose number is worked out case by case.
const smallUnion = 6

// countFields returns how many of some fields an object has, or nil if that is to be worked out case by case.
// The number is one unknown for each set of fields, so two unions of the same fields are compared without a search,
// however they are spelt. A field that the old schema pruned is not in the set.
func (p *problem) countFields(object *location, names []string) *term {
	if len(names) <= smallUnion || object.old == nil || object.old.Type != schema.Object {
		return nil
	}
	var members []*location
	var keys []string
	for _, name := range slices.Sorted(slices.Values(names)) {
		f := p.field(object, name)
		if p.newDefault(object, name) != nil && f.own != logic.True || f.kinds.has(jsonval.Null) {
			return nil
		}
		if f.own != logic.False {
			members, keys = append(members, f), append(keys, f.key)
		}
	}
	count := p.unknown("the number of %s", strings.Join(keys, ", "))
	if count.numberVar == nil {
		count.kinds, count.numberVar = 1<<jsonval.Number, logic.NewNumber(true)
		p.assume(between(count.numberVar, whole(0), whole(int64(len(members)))))
		one, two := logic.False, logic.False
		for _, f := range members {
			one, two = logic.Or(one, f.own), logic.Or(two, logic.And(one, f.own))
		}
		for i, atLeast := range []*logic.Formula{one, two} {
			fewer := count.numberVar.AtMost(whole(int64(i)))
			p.assume(logic.Or(atLeast, fewer))
			p.assume(logic.Not(logic.And(atLeast, fewer)))
		}
	}
	return &term{at: count, isInt: true, span: interval{0, float64(len(members))}}
}

// countTests is countFields for conditions that all have the form has(x.field), with one x.
func (p *problem) countTests(tests []*celrule.Expr, s scope) *term {
	var names []string
	var object *celrule.Expr
	for _, test := range tests {
		if test.Kind != celrule.Call || test.Text != "has" || len(test.Args) != 1 || test.Args[0].Kind != celrule.Select {
			return nil
		}
		x := test.Args[0].Args[0]
		if x.Kind != celrule.Ident || object != nil && object.Text != x.Text {
			return nil
		}
		object, names = x, append(names, test.Args[0].Text)
	}
	if object == nil {
		return nil
	}
	value := p.eval(object, s)
	if len(value) != 1 || value[0].when != logic.True || !value[0].hasType(schema.Object) {
		return nil
	}
	return p.countFields(value[0].at, names)
}

// summands returns the conditions of a sum such as (a ? 1 : 0) + (b ? 1 : 0). Any other summand is returned whole, under a List.
func summands(e *celrule.Expr) []*celrule.Expr {
	isInt := func(e *celrule.Expr, text string) bool { return e.Kind == celrule.Int && e.Text == text }
	switch {
	case e.Kind == celrule.Call && e.Text == "_+_":
		return append(summands(e.Args[0]), summands(e.Args[1])...)
	case e.Kind == celrule.Call && e.Text == "_?_:_" && isInt(e.Args[1], "1") && isInt(e.Args[2], "0"):
		return []*celrule.Expr{e.Args[0]}
	}
	return []*celrule.Expr{{Kind: celrule.List, Args: []*celrule.Expr{e}}}
}

// countAlternatives is countFields for the schemas of a oneOf that each require one field, and ask nothing else.
func (p *problem) countAlternatives(parts []*schema.Node, l *location) *term {
	var names []string
	for _, part := range parts {
		if len(part.Required) != 1 || string(part.JSON()) != string((&schema.Node{Keywords: schema.Keywords{Required: part.Required}}).JSON()) {
			return nil
		}
		names = append(names, part.Required[0])
	}
	return p.countFields(l, names)
}
