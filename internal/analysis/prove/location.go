package prove

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/prove/logic"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// A location is an unknown value, at a place in an object that the old schema admits.
type location struct {
	key string
	// old is nil where the server pruned the value, and for the result of a function. new may be nil too.
	old, new *schema.Node
	// present says that the value is in the object. own says the same, given that its parent is.
	present, own *logic.Formula
	kinds        kindSet

	// These are made on first use. count is the size of a list or an object.
	kindVar, numberVar, countVar *logic.Number
	textVar                      *logic.Text
	truthVar                     *logic.Formula

	// context is that of the macro for which an element was made. It is nil for one on the question's path, to which every macro applies.
	context *string

	// before is the location of the value that an update replaces. parent and name are set for an object's member.
	before, parent *location
	name           string

	// keys is the list of a map's keys, and entries that of its keys with their values, if a macro ranges over them.
	keys, entries *location
	fields        []*location
	elements      []*location
	// indexed holds the items that a rule reads by their index.
	indexed map[int64]*location
	// quantifiers are the old rules' macros over the items, and goals those of the new rule.
	quantifiers, goals []*quantifier
}

func whole(n int64) *big.Rat { return big.NewRat(n, 1) }

func (p *problem) newLocation(key string, old, updated *schema.Node, present *logic.Formula) *location {
	l := &location{key: key, old: old, new: updated, present: present, own: logic.True}
	if old == nil {
		return l
	}
	l.kinds = kindsOf(old)
	if old.Nullable || old.IsImplied() {
		l.kinds |= 1 << jsonval.Null
	}
	p.pending = append(p.pending, func() {
		// Each stands alone, so that the solver can take up the one that matters.
		p.assume(logic.Implies(present, p.hasType(old, l)))
		for _, c := range Constraints(p.known(l)) {
			if p.mayAssume(c, l) {
				p.assume(logic.Implies(present, p.admits(c.Schema, l)))
			}
		}
	})
	return l
}

// mayAssume reports whether a constraint of the old schema is known to hold in the request that is in question.
func (p *problem) mayAssume(c Constraint, l *location) bool {
	switch {
	case c.Keyword == KeywordRequired:
		// field knows the others, and does not make a location of each.
		return !l.old.Requires(c.Value)
	case c.Keyword != KeywordRules:
		return true
	case len(l.old.Rules) > manyRules && !p.sharesField(c), SeesChange(l.old, l.new, c.Value):
		return false
	case !c.IsTransition():
		return true
	case c.AppliesOnCreate() && p.request == anyRequest:
		// An optional oldSelf is an unknown, which only the rules of one location can share.
		return l == p.subject && p.Constraint.IsTransition()
	case c.AppliesOnCreate() && (forRequest(celrule.Parse(c.Value), p.request) == nil || !survivesOptional(l.old)):
		return false
	case c.AppliesOnCreate() && p.request == firstValue:
		return l == p.subject
	}
	return p.stored(l) != nil
}

// manyRules is the number of rules in one schema beyond which only those about the fields in question are assumed.
// Otherwise a change to each of them would take time with the square of their number.
const manyRules = 32

// sharesField reports whether a rule names a field that the question does, or names none.
func (p *problem) sharesField(c Constraint) bool {
	asked := append(p.Path.Keys(), p.Constraint.Value)
	if p.Constraint.Keyword == KeywordRules {
		asked = append(asked, celrule.MentionsOf(p.Constraint.Value).Fields...)
	}
	fields := celrule.MentionsOf(c.Value).Fields
	return len(fields) == 0 || slices.ContainsFunc(fields, func(name string) bool { return slices.Contains(asked, name) })
}

// is states that the value is of a kind.
func (l *location) is(k jsonval.Kind) *logic.Formula {
	if !l.kinds.has(k) || l.kinds == 1<<k {
		return logic.Constant(l.kinds.has(k))
	}
	if l.kindVar == nil {
		l.kindVar = logic.NewNumber(true)
	}
	return l.kindVar.Equals(whole(int64(k)))
}

func (l *location) number() *logic.Number {
	if l.numberVar == nil {
		l.numberVar = logic.NewNumber(l.old != nil && isWhole(l.old))
	}
	return l.numberVar
}

func (l *location) isWhole() *logic.Formula {
	if l.old != nil && isWhole(l.old) {
		return logic.True
	}
	return l.number().MultipleOf(whole(1))
}

func (l *location) text() *logic.Text {
	if l.textVar == nil {
		l.textVar = logic.NewText()
	}
	return l.textVar
}

func (l *location) truth() *logic.Formula {
	if l.truthVar == nil {
		l.truthVar = logic.Bool()
	}
	return l.truthVar
}

// count returns the number of a list's items or an object's members.
func (p *problem) count(l *location) *logic.Number {
	if l.countVar != nil {
		return l.countVar
	}
	l.countVar = logic.NewNumber(true)
	p.assume(logic.Not(l.countVar.Less(whole(0))))
	if l.old != nil && l.old.Type == schema.Array {
		if most, ok := mostDistinct(l.old); ok {
			p.assume(l.countVar.AtMost(whole(most)))
		}
	}
	if l.old == nil || l.old.Type != schema.Object {
		return l.countVar
	}
	certain := map[string]bool{}
	for _, name := range l.old.Required {
		certain[name] = true
	}
	for _, property := range l.old.Properties {
		if property.Schema.Default != nil {
			certain[property.Name] = true
		}
	}
	p.assume(logic.Not(l.countVar.Less(whole(int64(len(certain))))))
	if l.old.Child(schema.Step{Kind: schema.ValuesStep}) == nil {
		p.assume(logic.Implies(logic.And(l.present, l.is(jsonval.Object)), l.countVar.AtMost(whole(int64(len(l.old.Properties))))))
	}
	for _, f := range l.fields {
		p.countMember(l, f)
	}
	return l.countVar
}

// countMember states what the presence of a member means for the size of its object.
func (p *problem) countMember(l, member *location) {
	p.assume(logic.Implies(member.present, logic.Not(l.countVar.Less(whole(1)))))
	if l.old.Type == schema.Object && member.old != nil && l.old.Child(schema.Step{Kind: schema.ValuesStep}) == nil {
		isMissing := logic.And(l.present, l.is(jsonval.Object), logic.Not(member.own))
		p.assume(logic.Implies(isMissing, l.countVar.Less(whole(int64(len(l.old.Properties))))))
	}
}

// field returns the location of an object's member.
func (p *problem) field(l *location, name string) *location {
	for _, f := range l.fields {
		if f.name == name {
			return f
		}
	}
	old, own := l.old.Child(schema.Key(name)), logic.Bool()
	if old == nil {
		own = logic.False
	} else if l.old.Requires(name) || l.old.Property(name) != nil && old.Default != nil {
		own = logic.True
	}
	f := p.newLocation(fmt.Sprintf("%s[%q]", l.key, name), old, l.new.Child(schema.Key(name)), logic.And(l.present, l.is(jsonval.Object), own))
	f.own, f.parent, f.name, l.fields = own, l, name, append(l.fields, f)
	if l.countVar != nil && l.old != nil {
		p.countMember(l, f)
	}
	return f
}

// newDefault returns the value that the new schema gives a member which is missing, or nil.
func (p *problem) newDefault(l *location, name string) *jsonval.Value {
	if property := l.new.Property(name); p.isGoal && property != nil {
		return property.Default
	}
	return nil
}

// newElement returns the location of some item of a list or value of a map. It is not present unless a fact or the goal says so.
func (p *problem) newElement(l *location, step schema.Step, context *string) *location {
	own, kind := logic.Bool(), jsonval.Array
	if step.Kind == schema.ValuesStep {
		kind = jsonval.Object
	}
	e := p.newLocation(fmt.Sprintf("%s<%d>", l.key, len(l.elements)), l.old.Child(step), l.new.Child(step), logic.And(l.present, l.is(kind), own))
	e.own, e.context, l.elements = own, context, append(l.elements, e)
	p.assume(logic.Implies(e.present, logic.Not(p.count(l).Less(whole(1)))))
	for _, q := range l.quantifiers {
		p.applyTo(q, e)
	}
	return e
}

// keysOf returns the location of a list that holds a map's keys.
func (p *problem) keysOf(l *location) *location {
	if l.keys == nil {
		key := &schema.Node{Keywords: schema.Keywords{Type: schema.String}}
		list := &schema.Node{Keywords: schema.Keywords{Type: schema.Array, MaxItems: l.old.MaxProperties}, Items: key}
		l.keys = p.newLocation("the keys of "+l.key, list, list, logic.And(l.present, l.is(jsonval.Object)))
		l.keys.countVar = p.count(l)
	}
	return l.keys
}

// item returns the location of a list's item at an index.
func (p *problem) item(l *location, index int64) *location {
	if l.indexed[index] == nil {
		step, own := schema.Step{Kind: schema.ItemsStep}, logic.Not(p.count(l).AtMost(whole(index)))
		e := p.newLocation(fmt.Sprintf("%s[%d]", l.key, index), l.old.Child(step), l.new.Child(step), logic.And(l.present, l.is(jsonval.Array), own))
		e.own = own
		if l.indexed == nil {
			l.indexed = map[int64]*location{}
		}
		l.indexed[index] = e
	}
	return l.indexed[index]
}
