// Package logic decides whether statements about booleans, numbers and strings can all be true, and finds values for which they are.
//
// For "x > 0, and x < 1 or x = 7", with a whole number x, the atom "x > 0" is forced. It then guesses "x < 1", finds no value of x that
// fits both, and blames the guess. That leaves "x = 7", which fits. A failure that a guess is not to blame for skips the guess's other cases.
//
// It errs to one side only: where a limit ends the search, it says that the statements may be true.
package logic

// A Formula is a statement. It belongs to one search at a time.
type Formula struct {
	op    operator
	parts []*Formula
	atom  *atom
	// value holds under the choices that the solver had made at a moment.
	value  truth
	moment int
}

type operator uint8

const (
	opAnd operator = iota
	opOr
	opNot
	opAtom
)

// A truth is true, false or still open.
type truth int8

const (
	no truth = iota - 1
	open
	yes
)

// The constants.
var (
	True  = &Formula{op: opAnd}
	False = &Formula{op: opOr}
)

// Constant returns True or False.
func Constant(b bool) *Formula {
	if b {
		return True
	}
	return False
}

// And returns the conjunction.
func And(parts ...*Formula) *Formula { return join(opAnd, True, False, parts) }

// Or returns the disjunction.
func Or(parts ...*Formula) *Formula { return join(opOr, False, True, parts) }

func join(op operator, neutral, absorbing *Formula, parts []*Formula) *Formula {
	var kept []*Formula
	for _, part := range parts {
		if part == absorbing {
			return absorbing
		} else if part != neutral {
			kept = append(kept, part)
		}
	}
	switch len(kept) {
	case 0:
		return neutral
	case 1:
		return kept[0]
	}
	return &Formula{op: op, parts: kept}
}

// Not returns the negation.
func Not(f *Formula) *Formula {
	switch {
	case f == True || f == False:
		return Constant(f == False)
	case f.op == opNot:
		return f.parts[0]
	}
	return &Formula{op: opNot, parts: []*Formula{f}}
}

// Implies returns "if a, then b".
func Implies(a, b *Formula) *Formula { return Or(Not(a), b) }

// Bool returns a new statement about which nothing is known.
func Bool() *Formula { return &Formula{op: opAtom, atom: &atom{}} }

// An atom is a statement about one variable, or about none.
type atom struct {
	variable variable
	chosen   truth
	because  guesses
}

// A variable can tell whether it has a value under the choices made for its atoms.
type variable interface {
	feasible(s *Solver) bool
	// blame returns the guesses behind those choices.
	blame() guesses
}
