package logic

import (
	"cmp"
	"errors"
	"math/big"

	"github.com/crdwright/crdwright/internal/analysis/prove/automaton"
)

// maxSteps bounds the parts of formulas that one search evaluates.
const maxSteps = 4_000_000

// ErrLimit says that a search was given up.
var ErrLimit = errors.New("there are too many cases")

// A Solver makes one search.
type Solver struct {
	Cache *automaton.Cache
	// Trouble says which limit or malformed pattern may have kept the search from refuting the formulas.
	Trouble error

	duties []duty
	// given counts the duties that the search began with, and depth the cases that it is in.
	given, depth, moment, steps int
}

// A duty is a formula that must get a value, because of some guesses.
type duty struct {
	*Formula
	want    truth
	because guesses
}

// guesses is a set of the cases that the search has entered, by their depth. It is never changed.
type guesses struct{ bits *big.Int }

func (g guesses) has(depth int) bool { return g.bits != nil && g.bits.Bit(depth) == 1 }

func (g guesses) with(depth int, bit uint) guesses {
	return guesses{new(big.Int).SetBit(cmp.Or(g.bits, new(big.Int)), depth, bit)}
}

func (g guesses) union(h guesses) guesses {
	if g.bits == nil || h.bits == nil {
		return guesses{cmp.Or(g.bits, h.bits)}
	}
	return guesses{new(big.Int).Or(g.bits, h.bits)}
}

// Satisfiable reports false if the formulas cannot all be true. Otherwise the variables keep the values that it found.
// It starts with the first formula, so that should be the one in question.
func (s *Solver) Satisfiable(formulas ...*Formula) bool {
	for _, f := range formulas {
		s.duties = append(s.duties, duty{Formula: f, want: yes})
	}
	s.given, s.moment = len(formulas), s.moment+1
	_, ok := s.search()
	return ok
}

// Holds reports whether the choices of a successful search make a formula true.
func (s *Solver) Holds(f *Formula) bool { return s.eval(f) == yes }

// search meets all duties, or else returns the guesses that are to blame.
func (s *Solver) search() (blame guesses, ok bool) {
	if s.steps > maxSteps {
		s.Trouble = ErrLimit
		return blame, true
	}
	// What is forced comes first. After that the question does, and what has grown out of it, the newest first.
	var next duty
	isForced := false
	for i, d := range s.duties {
		switch s.eval(d.Formula) {
		case -d.want:
			return d.because.union(s.reason(d.Formula, map[*Formula]bool{})), false
		case open:
			if isForced {
				continue
			}
			isForced = s.forces(d.Formula, d.want, 4)
			if isForced || next.Formula == nil || i >= s.given {
				next = d
			}
		}
	}
	if next.Formula == nil {
		return blame, true
	}
	return s.pursue(next)
}

// pursue takes one step towards a duty, and searches on.
func (s *Solver) pursue(d duty) (blame guesses, ok bool) {
	for d.op == opNot || d.op != opAtom && (d.op == opAnd) == (d.want == yes) {
		d = s.narrow(d)
	}
	if d.op == opAtom {
		return s.choose(d)
	}
	return s.split(d)
}

// narrow returns the part to start with, of a duty that needs all its parts.
func (s *Solver) narrow(d duty) duty {
	if d.op == opNot {
		return duty{d.parts[0], -d.want, d.because}
	}
	var best *Formula
	for _, part := range d.parts {
		if s.eval(part) != open {
			continue
		}
		if s.forces(part, d.want, 4) {
			return duty{part, d.want, d.because}
		}
		best = cmp.Or(best, part)
	}
	return duty{best, d.want, d.because}
}

// choose gives an atom its value.
func (s *Solver) choose(d duty) (blame guesses, ok bool) {
	a := d.atom
	a.chosen, a.because = d.want, d.because
	s.moment++
	if a.variable != nil && !a.variable.feasible(s) {
		blame = a.variable.blame()
	} else if blame, ok = s.search(); ok {
		return blame, true
	}
	a.chosen = open
	s.moment++
	return blame, false
}

// split tries in turn the parts of a duty that needs one of them. It skips the rest if a failure has nothing to do with the guess.
func (s *Solver) split(d duty) (blame guesses, ok bool) {
	var parts []*Formula
	blame = d.because
	for _, part := range d.parts {
		if s.eval(part) == open {
			parts = append(parts, part)
		} else {
			blame = blame.union(s.reason(part, map[*Formula]bool{}))
		}
	}
	if len(parts) == 1 {
		return s.pursue(duty{parts[0], d.want, blame})
	}
	depth, before := s.depth, len(s.duties)
	s.depth++
	defer func() { s.depth, s.duties = depth, s.duties[:before] }()
	for i, part := range parts {
		because := guesses{}.with(depth, 1)
		if i == len(parts)-1 {
			because = blame
		}
		s.duties = append(s.duties[:before], duty{part, d.want, because})
		failure, ok := s.search()
		if ok || !failure.has(depth) {
			return failure, ok
		}
		blame = blame.union(failure.with(depth, 0))
	}
	return blame, false
}

// reason returns the guesses that gave a formula its value.
func (s *Solver) reason(f *Formula, seen map[*Formula]bool) (because guesses) {
	if f.op == opAtom {
		return f.atom.because
	}
	if seen[f] {
		return because
	}
	seen[f] = true
	value := s.eval(f)
	needsOne := f.op != opNot && (f.op == opOr) == (value == yes)
	for _, part := range f.parts {
		if !needsOne {
			because = because.union(s.reason(part, seen))
		} else if s.eval(part) == value {
			return s.reason(part, seen)
		}
	}
	return because
}

func (s *Solver) eval(f *Formula) truth {
	s.steps++
	switch {
	case f.op == opAtom:
		return f.atom.chosen
	case f.op == opNot:
		return -s.eval(f.parts[0])
	case f == True:
		return yes
	case f == False:
		return no
	case f.moment == s.moment:
		return f.value
	}
	decisive := no
	if f.op == opOr {
		decisive = yes
	}
	f.value, f.moment = -decisive, s.moment
	for _, part := range f.parts {
		if value := s.eval(part); value == decisive {
			f.value = decisive
			break
		} else if value == open {
			f.value = open
		}
	}
	return f.value
}

// forces reports whether an open formula leaves no choice for some atom, as far as can be seen some levels deep.
func (s *Solver) forces(f *Formula, want truth, depth int) bool {
	switch {
	case f.op == opNot:
		return s.forces(f.parts[0], -want, depth)
	case f.op == opAtom:
		return true
	case depth == 0:
		return false
	}
	needsAll := (f.op == opAnd) == (want == yes)
	var only *Formula
	for _, part := range f.parts {
		switch {
		case s.eval(part) != open:
		case needsAll && s.forces(part, want, depth-1):
			return true
		case !needsAll && only != nil:
			return false
		case !needsAll:
			only = part
		}
	}
	return only != nil && s.forces(only, want, depth-1)
}
