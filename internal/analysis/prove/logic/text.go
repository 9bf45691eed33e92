package logic

import (
	"errors"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/analysis/prove/automaton"
)

// A Text is an unknown string.
type Text struct {
	// Length counts its characters.
	Length *Number
	tests  []textTest
	index  map[textKey]*Formula
	// last is the latest value that an automaton gave, which often fits the next choice too.
	last string
	// tooLarge is set once an automaton has hit its limit. Further ones would only take as long.
	tooLarge bool
}

type textTest struct {
	*Formula
	textKey
	holds func(string) bool
}

type textKey struct {
	kind    textRelation
	operand string
}

type textRelation uint8

const (
	sameText textRelation = iota
	matches
	satisfies
)

// NewText returns an unknown string.
func NewText() *Text {
	x := &Text{index: map[textKey]*Formula{}}
	x.Length = &Number{whole: true, text: x}
	return x
}

// Equals states that x is a string.
func (x *Text) Equals(s string) *Formula {
	return x.test(textKey{sameText, s}, func(text string) bool { return text == s })
}

// Matches states that a pattern matches x.
func (x *Text) Matches(re *regexp.Regexp) *Formula {
	return x.test(textKey{matches, re.String()}, re.MatchString)
}

// Satisfies states that x passes a test, which has a name. It is run only where x is known to be one certain string.
func (x *Text) Satisfies(name string, test func(string) bool) *Formula {
	return x.test(textKey{satisfies, name}, test)
}

func (x *Text) test(key textKey, holds func(string) bool) *Formula {
	if x.index[key] == nil {
		x.index[key] = &Formula{op: opAtom, atom: &atom{variable: x}}
		x.tests = append(x.tests, textTest{x.index[key], key, holds})
	}
	return x.index[key]
}

// Value returns a shortest string that fits the choices of a search, its tests by Satisfies aside.
// It reports false if there were none, or if it finds none.
func (x *Text) Value(s *Solver) (string, bool) {
	if !x.Length.isConstrained() && !slices.ContainsFunc(x.tests, func(t textTest) bool { return t.atom.chosen != open }) {
		return "", false
	}
	if text, ok := x.fixed(); ok {
		return text, true
	}
	// One letter reads better than none.
	if x.fits("a", false) {
		return "a", true
	}
	text, err := x.find(s)
	return text, err == nil
}

func (x *Text) fixed() (string, bool) {
	for _, t := range x.tests {
		if t.kind == sameText && t.atom.chosen == yes {
			return t.operand, true
		}
	}
	return "", false
}

func (x *Text) fits(text string, withTests bool) bool {
	return x.Length.fits(big.NewRat(int64(utf8.RuneCountInString(text)), 1)) && !slices.ContainsFunc(x.tests, func(t textTest) bool {
		return t.atom.chosen != open && (withTests || t.kind != satisfies) && t.holds(text) != (t.atom.chosen == yes)
	})
}

func (x *Text) feasible(s *Solver) bool {
	s.steps += len(x.tests) + len(x.last)
	if text, ok := x.fixed(); ok {
		return x.fits(text, true)
	}
	if x.fits(x.last, false) {
		return true
	}
	text, err := x.find(s)
	if err == nil {
		x.last = text
	} else if !errors.Is(err, automaton.ErrNone) {
		s.Trouble = err
	}
	return !errors.Is(err, automaton.ErrNone)
}

func (x *Text) blame() guesses {
	because := x.Length.ownBlame()
	for _, t := range x.tests {
		if t.atom.chosen != open {
			because = because.union(t.atom.because)
		}
	}
	return because
}

func (x *Text) find(s *Solver) (string, error) {
	if x.tooLarge {
		return "", automaton.ErrLimit
	}
	q := automaton.Query{MaxLength: -1}
	var others []string
	for _, t := range x.tests {
		switch {
		case t.kind == sameText && t.atom.chosen == no:
			others = append(others, regexp.QuoteMeta(t.operand))
		case t.kind == matches && t.atom.chosen == yes:
			q.Match = append(q.Match, t.operand)
		case t.kind == matches && t.atom.chosen == no:
			q.Avoid = append(q.Avoid, t.operand)
		}
	}
	if others != nil {
		q.Avoid = append(q.Avoid, "^(?:"+strings.Join(others, "|")+")$")
	}
	low, high := x.Length.bounds()
	q.MinLength = wholePart(low)
	if high != nil {
		q.MaxLength = wholePart(high)
	}
	if !x.Length.fits(big.NewRat(q.MinLength, 1)) {
		q.MinLength++
	}
	// The bounds do not say which lengths between them are left out.
	for range len(x.Length.tests) + 2 {
		// This stands for the time of an automaton of the usual size.
		s.steps += maxSteps / 500
		text, err := s.Cache.Find(q)
		x.tooLarge = errors.Is(err, automaton.ErrLimit)
		length := int64(utf8.RuneCountInString(text))
		if err != nil || x.Length.fits(big.NewRat(length, 1)) {
			return text, err
		}
		q.MinLength = length + 1
	}
	return "", ErrLimit
}

// wholePart rounds a length down, and keeps it well within an int64.
func wholePart(length *big.Rat) int64 {
	f, _ := length.Float64()
	return int64(min(max(f, 0), 1<<52))
}
