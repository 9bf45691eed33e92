package logic

import (
	"errors"
	"fmt"
	"sync"

	"github.com/crdwright/crdwright/internal/diff/automaton"
)

// maxSteps bounds the parts of formulas that one search evaluates.
const maxSteps = 4_000_000

// ErrLimit says that a search was given up.
var ErrLimit = errors.New("there are too many cases")

// A Cache holds the answers of automata. It is safe for concurrent use, and its zero value is empty.
type Cache struct{ answers sync.Map }

func (c *Cache) find(q automaton.Query) (string, error) {
	key := fmt.Sprintf("%q %q %d %d", q.Match, q.Avoid, q.MinLength, q.MaxLength)
	once, _ := c.answers.LoadOrStore(key, sync.OnceValues(func() (string, error) { return automaton.Find(q) }))
	return once.(func() (string, error))()
}

// A Solver makes one search.
type Solver struct {
	Cache *Cache
	// Trouble says which limit or malformed pattern may have kept the search from refuting the formulas.
	Trouble error

	formulas      []*Formula
	moment, steps int
}

// Satisfiable reports false if the formulas cannot all be true. Otherwise the variables keep the values that it found.
// It starts with the first formula, so that should be the one in question.
func (s *Solver) Satisfiable(formulas ...*Formula) bool {
	s.formulas = formulas
	s.moment++
	return s.search()
}

// Holds reports whether the choices of a successful search make a formula true.
func (s *Solver) Holds(f *Formula) bool { return s.eval(f) == yes }

func (s *Solver) search() bool {
	if s.steps > maxSteps {
		s.Trouble = ErrLimit
		return true
	}
	// After the first formula, take the one that is nearest to being false, so that a conflict shows before unrelated choices are made.
	var next *Formula
	fewest := 0
	for i, f := range s.formulas {
		switch s.eval(f) {
		case no:
			return false
		case open:
			if n := s.ways(f, yes, 4) * min(i, 1); next == nil || n < fewest {
				next, fewest = f, n
			}
		}
	}
	if next == nil {
		return true
	}
	a, first := s.openAtom(next, yes)
	for _, choice := range []truth{first, -first} {
		a.chosen = choice
		s.moment++
		if (a.variable == nil || a.variable.feasible(s)) && s.search() {
			return true
		}
	}
	a.chosen = open
	s.moment++
	return false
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

// ways estimates in how many ways an open formula can get a value, looking some levels deep.
func (s *Solver) ways(f *Formula, want truth, depth int) (n int) {
	switch {
	case f.op == opNot:
		return s.ways(f.parts[0], -want, depth)
	case f.op == opAtom || depth == 0:
		return 1
	}
	for _, part := range f.parts {
		if s.eval(part) != open {
			continue
		}
		// Where every part is needed, the first is the one that openAtom takes.
		if n += s.ways(part, want, depth-1); (f.op == opAnd) == (want == yes) {
			break
		}
	}
	return n
}

// openAtom returns the first open atom of an open formula, and the choice that brings the formula nearer to a value.
func (s *Solver) openAtom(f *Formula, want truth) (*atom, truth) {
	for f.op != opAtom {
		if f.op == opNot {
			want = -want
		}
		for _, part := range f.parts {
			if s.eval(part) == open {
				f = part
				break
			}
		}
	}
	return f.atom, want
}
