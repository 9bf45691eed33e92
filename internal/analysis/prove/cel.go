package prove

import (
	"errors"
	"maps"
	"regexp"
	"strconv"
	"time"

	"github.com/crdwright/crdwright/internal/analysis/prove/logic"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// A result is what an expression gives: one term in each of some cases, which exclude each other. Where no case holds, it is an error.
type result []celResult

type celResult struct {
	when *logic.Formula
	term
}

// A term is a constant, or else the value at a location.
type term struct {
	constant *jsonval.Value
	at       *location
	// size is set for the size of the value at the location.
	size *logic.Number
	// isInt is set for a CEL int, which lies within span.
	isInt bool
	span  interval
}

// A scope holds the variables of an expression.
type scope map[string]binding

type binding struct {
	key   string
	value result
}

func (s scope) with(name string, b binding) scope {
	inner := maps.Clone(s)
	inner[name] = b
	return inner
}

// key is equal for expressions that have the same result.
func (s scope) key(e *celrule.Expr) string {
	return e.Key(func(name string) string {
		if b, ok := s[name]; ok {
			return b.key
		}
		return name
	})
}

// rule states that a rule is true, or is a transition rule that the server skips.
func (p *problem) rule(r schema.Rule, l *location) *logic.Formula {
	e := celrule.Parse(r.Rule)
	isOptional := r.IsOptional() && celrule.IsTransition(r.Rule)
	readsStored := r.OnlyOnUpdate() || isOptional && p.request == laterValue
	if isOptional && p.request != anyRequest {
		e = forRequest(e, p.request)
	}
	if e == nil {
		p.trouble = errors.New("a rule does not parse")
		return p.flag("%s passes %q", l.key, r.Rule)
	}
	s := scope{"self": {l.key, p.read(l, logic.True)}}
	applies := logic.True
	if readsStored {
		stored := p.stored(l)
		if stored == nil {
			return p.flag("%s passes %q", l.key, r.Rule)
		}
		s["oldSelf"] = binding{stored.key, p.read(stored, logic.True)}
		applies = logic.And(stored.present, logic.Not(stored.is(jsonval.Null)))
	}
	isTrue, _ := p.test(e, s)
	return logic.Implies(applies, isTrue)
}

// test returns when a condition is true, and when it is false.
func (p *problem) test(e *celrule.Expr, s scope) (isTrue, isFalse *logic.Formula) {
	return truthOf(p.eval(e, s))
}

func truthOf(r result) (isTrue, isFalse *logic.Formula) {
	isTrue, isFalse = logic.False, logic.False
	for _, o := range r {
		var holds *logic.Formula
		if o.constant != nil {
			holds = logic.Constant(o.constant.IsTrue())
		} else {
			holds = o.at.truth()
		}
		isTrue, isFalse = logic.Or(isTrue, logic.And(o.when, holds)), logic.Or(isFalse, logic.And(o.when, logic.Not(holds)))
	}
	return isTrue, isFalse
}

func boolean(isTrue, isFalse *logic.Formula) result {
	return result{{isTrue, term{constant: new(jsonval.Boolean(true))}}, {isFalse, term{constant: new(jsonval.Boolean(false))}}}.only(logic.True)
}

func integer(n int64) term {
	return term{constant: new(jsonval.Int(n)), isInt: true, span: interval{float64(n), float64(n)}}
}

// only returns the result where a condition holds, and an error elsewhere.
func (r result) only(when *logic.Formula) (kept result) {
	for _, o := range r {
		o.when = logic.And(when, o.when)
		if o.when != logic.False {
			kept = append(kept, o)
		}
	}
	return kept
}

// succeeds states that the result is no error.
func (r result) succeeds() *logic.Formula {
	var cases []*logic.Formula
	for _, o := range r {
		cases = append(cases, o.when)
	}
	return logic.Or(cases...)
}

// maxOutcomes is the most cases of one result.
const maxOutcomes = 64

// eval translates an expression. One that is not modelled is an unknown.
func (p *problem) eval(e *celrule.Expr, s scope) result {
	if r, ok := p.model(e, s); ok && len(r) <= maxOutcomes {
		return r
	}
	return p.opaque(s.key(e))
}

func (p *problem) opaque(key string) result {
	l := p.unknown("%s", key)
	return result{{l.present, term{at: l}}}
}

func (p *problem) model(e *celrule.Expr, s scope) (r result, ok bool) {
	constant := func(v jsonval.Value) (result, bool) { return result{{logic.True, term{constant: &v}}}, true }
	switch e.Kind {
	case celrule.Bool:
		return constant(jsonval.Boolean(e.Text == "true"))
	case celrule.String:
		return constant(jsonval.Str(e.Text))
	case celrule.Double:
		return constant(jsonval.Value{Kind: jsonval.Number, Text: e.Text})
	case celrule.Int:
		n, err := strconv.ParseInt(e.Text, 10, 64)
		return result{{logic.True, integer(n)}}, err == nil
	case celrule.Ident:
		b, ok := s[e.Text]
		return b.value, ok
	case celrule.Select:
		value, _, ok := p.selectField(p.eval(e.Args[0], s), e.Text)
		return value, ok
	case celrule.Call:
		return p.call(e, s)
	}
	return nil, false
}

func (p *problem) call(e *celrule.Expr, s scope) (r result, ok bool) {
	switch len(e.Variables()) {
	case 1:
		return p.macro(e, s)
	case 2:
		return p.twoVariableMacro(e, s)
	}
	switch args := e.Args; e.Text + "/" + strconv.Itoa(len(args)) {
	case "!_/1":
		isTrue, isFalse := p.test(args[0], s)
		return boolean(isFalse, isTrue), true
	case "_&&_/2":
		// Either side decides, even if the other is an error.
		aTrue, aFalse := p.test(args[0], s)
		bTrue, bFalse := p.test(args[1], s)
		return boolean(logic.And(aTrue, bTrue), logic.Or(aFalse, bFalse)), true
	case "_||_/2":
		aTrue, aFalse := p.test(args[0], s)
		bTrue, bFalse := p.test(args[1], s)
		return boolean(logic.Or(aTrue, bTrue), logic.And(aFalse, bFalse)), true
	case "_?_:_/3":
		isTrue, isFalse := p.test(args[0], s)
		return append(p.eval(args[1], s).only(isTrue), p.eval(args[2], s).only(isFalse)...), true
	case "has/1":
		if args[0].Kind == celrule.Select {
			value, missing, ok := p.optional(args[0].Args[0], args[0].Text, s)
			return boolean(value.succeeds(), missing), ok
		}
	case "hasValue/1", "orValue/2":
		return p.unwrap(e, s)
	case "_[_]/2":
		return p.index(p.eval(args[0], s), args[1])
	case entriesFunction + "/1":
		return p.entries(p.eval(args[0], s))
	case "size/1":
		return p.sizeOf(args[0], s)
	case "_==_/2", "_!=_/2", "_<_/2", "_<=_/2", "_>_/2", "_>=_/2":
		return p.compare(e.Text, p.eval(args[0], s), p.eval(args[1], s))
	case "_+_/2", "_-_/2", "_*_/2":
		if count := p.countTests(summands(e), s); count != nil {
			return result{{logic.True, *count}}, true
		}
		return p.arithmetic(e.Text, p.eval(args[0], s), p.eval(args[1], s), s.key(e))
	case "_%_/2":
		return p.remainder(p.eval(args[0], s), args[1])
	case "@in/2":
		return p.contains(args[1], args[0], s)
	case "matches/2", "startsWith/2", "endsWith/2", "contains/2":
		return p.search(e.Text, p.eval(args[0], s), args[1])
	case "duration/1":
		// Durations are ordered as their nanoseconds are.
		d, err := time.ParseDuration(args[0].Text)
		return result{{logic.True, term{constant: new(jsonval.Int(int64(d)))}}}, err == nil && args[0].Kind == celrule.String
	}
	return nil, false
}

// read returns the value at a location as a rule sees it, given when it is there.
func (p *problem) read(l *location, when *logic.Formula) result {
	if when == logic.False {
		return nil
	}
	n := l.old
	if p.isGoal && l.new != nil && !sameCELType(n, l.new) {
		return p.opaque("the new type's " + l.key).only(when)
	}
	if format := celFormat(n); (format == "duration" || format == "date") && !n.Nullable {
		// CEL parses these as the format's check does, and the other two in its own way.
		return result{{when, term{at: p.unknown("the parsed %s", l.key)}}}
	} else if format != "" {
		return p.opaque("the parsed " + l.key).only(when)
	}
	null := l.is(jsonval.Null)
	value := result{{logic.Not(null), term{at: l, isInt: n.Type == schema.Integer, span: spanOf(p.known(l))}}}
	return append(value, p.opaque("the null at "+l.key).only(null)...).only(when)
}

// selectField returns a field of an object, and when the object lacks it.
func (p *problem) selectField(object result, name string) (value result, missing *logic.Formula, ok bool) {
	missing = logic.False
	for _, o := range object {
		if o.at == nil || o.size != nil {
			return nil, nil, false
		}
		// Whether a rule sees a field of an unknown, or one that is null, is not modelled.
		if o.at.old == nil || o.at.old.Type != schema.Object || o.at.old.Child(schema.Key(name)) != nil && o.at.old.Child(schema.Key(name)).Nullable {
			v := p.opaque(o.at.key + "." + strconv.Quote(name))
			lacks := logic.And(logic.Not(v.succeeds()), p.flag("%s lacks %q", o.at.key, name))
			value, missing = append(value, v.only(o.when)...), logic.Or(missing, logic.And(o.when, lacks))
			continue
		}
		f := p.field(o.at, name)
		value = append(value, p.read(f, logic.And(o.when, f.own))...)
		absent := logic.And(o.when, logic.Not(f.own))
		if v := p.newDefault(o.at, name); v == nil {
			missing = logic.Or(missing, absent)
		} else {
			value = append(value, p.defaulted(f, *v).only(absent)...)
		}
	}
	return value, missing, true
}

func (p *problem) defaulted(l *location, v jsonval.Value) result {
	switch {
	case l.new.Type == schema.Integer:
		return result{{logic.True, integer(v.Int64())}}
	case v.Kind == jsonval.Null || v.Kind >= jsonval.Array || celFormat(l.new) != "":
		return p.opaque("the default of " + l.key)
	}
	return result{{logic.True, term{constant: &v}}}
}

// optional selects a field. After "?." a missing object makes the field missing too.
func (p *problem) optional(object *celrule.Expr, name string, s scope) (value result, missing *logic.Formula, ok bool) {
	parent, parentMissing, isOptional := p.chain(object, s)
	if !isOptional {
		parent, parentMissing = p.eval(object, s), logic.False
	}
	if value, missing, ok = p.selectField(parent, name); !ok {
		return nil, logic.False, false
	}
	return value, logic.Or(parentMissing, missing), true
}

// chain translates an optional value such as self.?a.b.
func (p *problem) chain(e *celrule.Expr, s scope) (value result, missing *logic.Formula, ok bool) {
	if e.Kind == celrule.Call && e.Text == "_?._" {
		return p.optional(e.Args[0], celrule.FieldName(e.Args[1].Text), s)
	}
	if e.Kind != celrule.Select {
		return nil, nil, false
	}
	parent, parentMissing, ok := p.chain(e.Args[0], s)
	if ok {
		value, missing, ok = p.selectField(parent, e.Text)
	}
	if !ok {
		return nil, nil, false
	}
	return value, logic.Or(parentMissing, missing), true
}

func (p *problem) unwrap(e *celrule.Expr, s scope) (result, bool) {
	value, missing, ok := p.chain(e.Args[0], s)
	switch {
	case !ok:
		return nil, false
	case e.Text == "hasValue":
		return boolean(value.succeeds(), missing), true
	}
	return append(value, p.eval(e.Args[1], s).only(missing)...), true
}

func (p *problem) index(container result, index *celrule.Expr) (r result, ok bool) {
	if index.Kind == celrule.String {
		r, _, ok = p.selectField(container, index.Text)
		return r, ok
	}
	n, err := strconv.ParseInt(index.Text, 10, 64)
	if index.Kind != celrule.Int || err != nil || n < 0 {
		return nil, false
	}
	for _, o := range container {
		if !o.hasType(schema.Array) {
			return nil, false
		}
		item := p.item(o.at, n)
		r = append(r, p.read(item, logic.And(o.when, item.own))...)
	}
	return r, true
}

// hasType reports whether the term is a value of the object, of a type.
func (t term) hasType(name string) bool {
	return t.at != nil && t.size == nil && t.at.old != nil && t.at.old.Type == name
}

// contains translates "member in container".
func (p *problem) contains(container, member *celrule.Expr, s scope) (result, bool) {
	if container.Kind == celrule.List {
		value := p.eval(member, s)
		succeeds, found := value.succeeds(), logic.False
		for _, item := range container.Args {
			equal, _ := p.compare("_==_", value, p.eval(item, s))
			isTrue, _ := truthOf(equal)
			if item.Kind > celrule.String {
				return nil, false
			}
			found = logic.Or(found, isTrue)
		}
		return boolean(found, logic.And(succeeds, logic.Not(found))), true
	}
	object := p.eval(container, s)
	if len(object) == 1 && object[0].hasType(schema.Array) && member.Kind <= celrule.String && isScalar(object[0].at.old.Items) {
		item := &celrule.Expr{Kind: celrule.Ident, Text: "#item"}
		equals := &celrule.Expr{Kind: celrule.Call, Text: "_==_", Args: []*celrule.Expr{item, member}}
		return p.macro(&celrule.Expr{Kind: celrule.Call, Text: "exists", Args: []*celrule.Expr{container, item, equals}}, s)
	}
	if member.Kind != celrule.String || len(object) != 1 || !object[0].hasType(schema.Object) {
		return nil, false
	}
	value, missing, ok := p.selectField(object, member.Text)
	return boolean(value.succeeds(), missing), ok
}

// search translates the functions that look for a literal in a string.
func (p *problem) search(function string, text result, literal *celrule.Expr) (result, bool) {
	quoted := regexp.QuoteMeta(literal.Text)
	re, err := regexp.Compile(map[string]string{"matches": literal.Text, "startsWith": "^" + quoted, "endsWith": quoted + "$", "contains": quoted}[function])
	if literal.Kind != celrule.String || err != nil {
		return nil, false
	}
	isTrue, isFalse := logic.False, logic.False
	for _, o := range text {
		var found *logic.Formula
		switch {
		case o.constant != nil && o.constant.Kind == jsonval.String:
			found = logic.Constant(re.MatchString(o.constant.Text))
		case o.constant == nil:
			found, o.when = o.at.text().Matches(re), logic.And(o.when, o.at.is(jsonval.String))
		default:
			return nil, false
		}
		isTrue, isFalse = logic.Or(isTrue, logic.And(o.when, found)), logic.Or(isFalse, logic.And(o.when, logic.Not(found)))
	}
	return boolean(isTrue, isFalse), true
}
