package prove

import (
	"cmp"
	"maps"
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/prove/logic"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// countMacro stands for size(list.filter(x, test)).
const countMacro = "count"

// A quantifier is a macro that tests each item of a list. Its result is an unknown, tied to the items by two kinds of fact:
//
//   - If an old rule's "all" is true, its test is true of each item that the problem knows.
//   - If the new rule's "all" is not true, there is an item of which its test is not true. That item joins those that are known.
//
// "exists" is the same with false in place of true, and a count of 0 is like an "exists" that is false.
type quantifier struct {
	*celrule.Expr
	scope  scope
	list   *location
	isGoal bool
	// context names the items of the same list that enclosing macros have bound. Facts tie only what has one context, or they would breed.
	context string
	// everywhere says that each item gives the usual result of the test: true for "all", and else false.
	everywhere *logic.Formula
	// count is the number of items that pass. It is the result of every macro but "all" and "exists".
	count *location
	// otherwise says that the macro is no error, although not each item gives the usual result.
	otherwise *logic.Formula
}

func (q *quantifier) isCount() bool { return q.Text != "all" && q.Text != "exists" }

// of returns when an item gives the usual result of the test, and when it gives the other.
func (p *problem) of(q *quantifier, item *location) (usual, other *logic.Formula) {
	usual = p.asGoal(q.isGoal, func() (isTrue *logic.Formula) {
		isTrue, other = p.test(q.Args[2], q.scope.with(q.Args[1].Text, binding{item.key, p.read(item, logic.True)}))
		return isTrue
	})
	if q.Text != "all" {
		return other, usual
	}
	return usual, other
}

func (p *problem) macro(e *celrule.Expr, s scope) (result, bool) {
	if len(e.Args) != 3 || !slices.Contains([]string{"all", "exists", "exists_one", "existsOne", countMacro}, e.Text) {
		return nil, false
	}
	if e.Args[0].Kind == celrule.List {
		return p.overLiteral(e, s), true
	}
	var r result
	for _, o := range p.eval(e.Args[0], s) {
		if o.hasType(schema.Object) && o.at.old.AdditionalProperties != nil {
			o.at = p.keysOf(o.at)
		} else if !o.hasType(schema.Array) {
			return nil, false
		}
		if (e.Text == "exists_one" || e.Text == "existsOne") && p.findsByKey(e, s, o.at) {
			r = append(r, boolean(o.when, logic.False)...)
			continue
		}
		q := p.quantifier(e, s, o.at)
		switch succeeds := logic.Or(q.everywhere, q.otherwise); e.Text {
		case "all":
			r = append(r, boolean(q.everywhere, q.otherwise).only(o.when)...)
		case "exists":
			r = append(r, boolean(q.otherwise, q.everywhere).only(o.when)...)
		case countMacro:
			most := float64(maxSize)
			if o.at.old.MaxItems != nil {
				most = float64(*o.at.old.MaxItems)
			}
			r = append(r, celResult{logic.And(o.when, succeeds), term{at: q.count, isInt: true, span: interval{0, most}}})
		default:
			one := q.count.number().Equals(whole(1))
			r = append(r, boolean(one, logic.Not(one)).only(logic.And(o.when, succeeds))...)
		}
	}
	return r, true
}

// findsByKey reports whether a macro looks for the items that equal a given one in the keys of their list, as the inner one
// does in self.all(a, self.exists_one(b, a.name == b.name)). The list type sees to it that there is just one.
func (p *problem) findsByKey(e *celrule.Expr, s scope, list *location) bool {
	item, keys := list.old.Items, map[string]bool{}
	if item == nil || item.Nullable {
		return false
	}
	other := ""
	var compares func(test *celrule.Expr) bool
	compares = func(test *celrule.Expr) bool {
		if test.Kind != celrule.Call || test.Text != "_==_" {
			return test.Kind == celrule.Call && test.Text == "_&&_" && compares(test.Args[0]) && compares(test.Args[1])
		}
		a, b, key, value := test.Args[0], test.Args[1], "", item
		if a.Kind == celrule.Select && b.Kind == celrule.Select && a.Text == b.Text {
			a, b, key, value = a.Args[0], b.Args[0], a.Text, item.Property(a.Text)
		}
		if b.Text == e.Args[1].Text {
			a, b = b, a
		}
		other, keys[key] = cmp.Or(other, b.Text), true
		isCertain := value != nil && !value.Nullable && celFormat(value) == "" && (key == "" || item.Requires(key) || value.Default != nil)
		return isCertain && a.Kind == celrule.Ident && b.Kind == celrule.Ident && a.Text == e.Args[1].Text && b.Text == other && a.Text != other
	}
	if !compares(e.Args[2]) || !slices.ContainsFunc(list.elements, func(l *location) bool { return l.key == s[other].key }) {
		return false
	}
	hasKeys := !slices.ContainsFunc(list.old.ListMapKeys, func(key string) bool { return !keys[key] })
	return list.old.ListType == "set" && keys[""] || list.old.ListType == "map" && hasKeys
}

// overLiteral writes out a macro over a list in the rule's own text, as in [has(self.a), has(self.b)].filter(x, x).size().
func (p *problem) overLiteral(e *celrule.Expr, s scope) result {
	if test := e.Args[2]; e.Text != "all" && e.Text != "exists" && test.Kind == celrule.Ident && test.Text == e.Args[1].Text {
		if count := p.countTests(e.Args[0].Args, s); count != nil {
			return p.ofCount(e, result{{logic.True, *count}})
		}
	}
	counts := result{{logic.True, integer(0)}}
	made, allTrue, allFalse, anyTrue, anyFalse := logic.True, logic.True, logic.True, logic.False, logic.False
	for _, item := range e.Args[0].Args {
		value := p.eval(item, s)
		isTrue, isFalse := p.test(e.Args[2], s.with(e.Args[1].Text, binding{s.key(item), value}))
		made, allTrue, allFalse = logic.And(made, value.succeeds()), logic.And(allTrue, isTrue), logic.And(allFalse, isFalse)
		anyTrue, anyFalse = logic.Or(anyTrue, isTrue), logic.Or(anyFalse, isFalse)
		var next result
		for _, o := range counts {
			next = next.add(logic.And(o.when, isFalse), o.constant.Int64()).add(logic.And(o.when, isTrue), o.constant.Int64()+1)
		}
		counts = next
	}
	switch e.Text {
	case "all":
		return boolean(allTrue, anyFalse).only(made)
	case "exists":
		return boolean(anyTrue, allFalse).only(made)
	}
	return p.ofCount(e, counts).only(made)
}

// ofCount returns the result of a macro that counts, given the number of items that pass its test.
func (p *problem) ofCount(e *celrule.Expr, count result) result {
	if e.Text == countMacro {
		return count
	}
	one, _ := p.compare("_==_", count, result{{logic.True, integer(1)}})
	return one
}

func (p *problem) quantifier(e *celrule.Expr, s scope, list *location) *quantifier {
	// All macros that count share their count. A test that reads a new default is not the old test, whatever its text.
	name := e.Text
	if name != "all" && name != "exists" {
		name = "exists_one"
	}
	key := list.key + p.view(p.subject) + s.key(&celrule.Expr{Kind: celrule.Call, Text: name, Args: []*celrule.Expr{{}, e.Args[1], e.Args[2]}})
	q := p.quantifiers[key]
	if q == nil {
		q = &quantifier{Expr: e, scope: s, list: list, isGoal: p.isGoal, everywhere: logic.Bool()}
		q.otherwise, p.quantifiers[key] = logic.And(logic.Not(q.everywhere), logic.Bool()), q
		for _, item := range list.elements {
			if slices.ContainsFunc(slices.Collect(maps.Values(s)), func(b binding) bool { return b.key == item.key }) {
				q.context += item.key
			}
		}
		if q.isCount() {
			q.count = p.unknown("the count of %s", key)
			q.count.kinds, q.count.numberVar = 1<<jsonval.Number, logic.NewNumber(true)
			p.assume(logic.Implies(q.everywhere, q.count.number().Equals(whole(0))))
			p.assume(logic.Implies(q.otherwise, logic.Not(q.count.number().Less(whole(1)))))
		}
		if p.isGoal {
			p.pending = append(p.pending, func() { p.findException(q) })
		}
	}
	if !p.isGoal && !slices.Contains(list.quantifiers, q) {
		list.quantifiers = append(list.quantifiers, q)
		for _, item := range list.elements {
			p.applyTo(q, item)
		}
		for _, other := range list.goals {
			p.pending = append(p.pending, func() { p.relate(q, other) })
		}
	}
	return q
}

// applyTo states what an old rule's macro says about one item.
func (p *problem) applyTo(q *quantifier, item *location) {
	if item.context != nil && *item.context != q.context {
		return
	}
	p.pending = append(p.pending, func() {
		usual, _ := p.of(q, item)
		p.assume(logic.Implies(logic.And(q.everywhere, item.present), usual))
	})
}

// findException states that a macro of the new rule has its usual result, unless some item stands against that.
func (p *problem) findException(q *quantifier) {
	item := p.newElement(q.list, schema.Step{Kind: schema.ItemsStep}, &q.context)
	usual, other := p.of(q, item)
	exists := logic.And(q.list.present, q.list.is(jsonval.Array))
	p.assume(logic.Or(q.everywhere, logic.Not(exists), logic.And(item.present, logic.Not(usual))))
	// Take an item that decides the macro: one with the other result, or where the macro fails, one that fails.
	p.assume(logic.Or(q.everywhere, logic.Not(exists), logic.And(q.otherwise, other), logic.And(logic.Not(q.otherwise), logic.Not(other))))
	q.list.goals = append(q.list.goals, q)
	for _, old := range q.list.quantifiers {
		p.relate(old, q)
	}
}

// relate states that the new macro has the result of an old one, unless an item has another result under the new test.
func (p *problem) relate(old, updated *quantifier) {
	if old == updated || old.context != updated.context || old.isCount() != updated.isCount() || !old.isCount() && old.Text != updated.Text {
		return
	}
	item := p.newElement(old.list, schema.Step{Kind: schema.ItemsStep}, &old.context)
	oldUsual, oldOther := p.of(old, item)
	newUsual, newOther := p.of(updated, item)
	differs, agrees := logic.And(oldOther, logic.Not(newOther)), updated.otherwise
	if old.isCount() {
		// The counts are then equal. Rules compare them only with small numbers.
		differs = logic.Or(differs, logic.And(oldUsual, logic.Not(newUsual)))
		for n := range int64(3) {
			a, b := old.count.number().Equals(whole(n+1)), updated.count.number().Equals(whole(n+1))
			agrees = logic.And(agrees, logic.Implies(a, b), logic.Implies(b, a))
		}
	}
	p.assume(logic.Or(logic.Not(logic.And(old.list.present, old.otherwise)), agrees, logic.And(item.present, differs)))
}
