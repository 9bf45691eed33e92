// Package prove decides whether every value that an old schema admits meets a constraint of a new one.
//
// Take an object with the old rule "has(self.a)", whose field a has "minimum: 1", and the new rule "self.a > 0 && !has(self.b)", where b is a new field:
//
//  1. Each value that a constraint mentions is a location, here self, self.a and self.b. It has unknowns: whether it is there, its kind, its number, and so on.
//  2. The old schema gives facts about them: a is there, a >= 1, and b is not there, since the server pruned it.
//  3. The new rule becomes a formula that holds exactly where the rule is true, and neither false nor an error.
//     A function that is not modelled gives an unknown, which is the same wherever the same call stands.
//  4. Package logic looks for a case in which the facts hold and the formula does not. There is none, which is the proof.
//
// A case that it does find is only a partial value. The caller builds a value from it, and asks the API server's own code.
package prove

import (
	"fmt"

	"github.com/crdwright/crdwright/internal/analysis/prove/automaton"
	"github.com/crdwright/crdwright/internal/analysis/prove/logic"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// A Question asks about the values at a path.
type Question struct {
	// Old and New are the schemas at the start of the path. All that Old says on the way counts.
	Old, New *schema.Node
	Path     schema.Path
	// Constraint is one of the new schema at the end of the path.
	Constraint Constraint
	// Decoder, if set, leaves out the values that this Go type does not decode. It is named as in schema.Origin.
	Decoder string
	// TrustsFormat leaves out the numbers that the old format cannot hold. Older servers admit those.
	TrustsFormat bool
}

// An Answer is a proof, or else a guess at a value that breaks the constraint.
type Answer struct {
	Proved bool
	// Candidate is the value at the start of the path. Stored is the one before it, for a transition rule.
	Candidate, Stored *PartialValue
	// Trouble names a limit or a malformed input that may have stood in the way of a proof.
	Trouble error
}

// A Prover answers questions. It is safe for concurrent use, and its zero value is ready.
type Prover struct{ cache automaton.Cache }

// maxFacts bounds the facts of one question. Leaving one out can only lose a proof.
const maxFacts = 2000

// A problem is one question on its way into formulas.
type problem struct {
	Question
	request request
	subject *location
	facts   []*logic.Formula
	// pending holds the work of stating more facts, which may meet further locations.
	pending     []func()
	unknowns    map[string]*location
	quantifiers map[string]*quantifier
	// isGoal is set while the new constraint is translated, which sees a value with the new defaults.
	isGoal  bool
	trouble error
}

// Prove answers a question.
func (pr *Prover) Prove(q Question) Answer {
	if a, ok := byEnum(q); ok {
		return a
	}
	switch c := q.Constraint; {
	case !c.AppliesOnCreate():
		return pr.prove(q, laterValue)
	case c.IsTransition() && survivesOptional(q.New.Lookup(q.Path)):
		holds := func(r request) bool { return forRequest(celrule.Parse(c.Value), r) != nil && pr.prove(q, r).Proved }
		if holds(firstValue) && holds(laterValue) {
			return Answer{Proved: true}
		}
	}
	return pr.prove(q, anyRequest)
}

func (pr *Prover) prove(q Question, r request) Answer {
	p := &problem{Question: q, request: r, unknowns: map[string]*location{}, quantifiers: map[string]*quantifier{}}
	trail := p.follow("self")
	p.subject = trail[len(q.Path)]
	var stored *location
	if q.Constraint.IsTransition() {
		stored = p.correlate(trail)
	}
	p.isGoal = true
	goal := logic.And(logic.Not(p.admits(q.Constraint.Schema, p.subject)), p.subject.present)
	p.isGoal = false
	p.facts = append(p.facts, p.decodes(q.Decoder, p.subject))
	for len(p.pending) > 0 && len(p.facts) < maxFacts {
		next := p.pending[0]
		p.pending = p.pending[1:]
		next()
	}
	s := &logic.Solver{Cache: &pr.cache}
	if !s.Satisfiable(append([]*logic.Formula{goal}, p.facts...)...) {
		return Answer{Proved: true}
	}
	a := Answer{Candidate: trail[0].partialValue(s), Trouble: s.Trouble}
	if stored != nil {
		a.Stored = stored.partialValue(s)
	}
	if p.trouble != nil {
		a.Trouble = p.trouble
	}
	return a
}

// follow returns the locations on the question's path, in an object of their own.
func (p *problem) follow(key string) []*location {
	trail := []*location{p.newLocation(key, p.Old, p.New, logic.True)}
	for i, step := range p.Path {
		if step.Kind == schema.KeyStep {
			trail = append(trail, p.field(trail[i], step.Name))
		} else {
			trail = append(trail, p.newElement(trail[i], step, nil))
		}
	}
	return trail
}

func (p *problem) assume(f *logic.Formula) {
	if f != logic.True {
		p.facts = append(p.facts, f)
	}
}

// unknown returns the location of a value that is not modelled. Equal keys give the same one.
func (p *problem) unknown(format string, args ...any) *location {
	key := fmt.Sprintf(format, args...)
	if p.unknowns[key] == nil {
		p.unknowns[key] = &location{key: key, present: logic.Bool(), kinds: ^kindSet(0)}
	}
	return p.unknowns[key]
}

// flag returns a statement that is not modelled.
func (p *problem) flag(format string, args ...any) *logic.Formula {
	return p.unknown("flag "+format, args...).present
}

// asGoal returns what f makes on one side or the other.
func (p *problem) asGoal(isGoal bool, f func() *logic.Formula) *logic.Formula {
	defer func(was bool) { p.isGoal = was }(p.isGoal)
	p.isGoal = isGoal
	return f()
}
