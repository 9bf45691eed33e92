// Package automaton finds a string that matches some regular expressions and not others, or shows that there is none.
//
// To learn whether ^[a-z]+$ admits a string that ^[a-c]{1,2}$ refuses:
//
//  1. The characters fall into classes that no pattern tells apart: a-c, d-z, and the rest.
//  2. A state holds, for each pattern, the instructions of its program that a string has led to. States are made
//     breadth first, with an edge for each class.
//  3. After "d" the first program can match and the second cannot, so that state is a goal, and "d" is the answer.
//
// If no state is a goal, there is no such string. If the first goal is too near for the least length,
// the graph is finished, and searched for a walk of a length that fits.
package automaton

import (
	"errors"
	"regexp/syntax"
	"slices"
)

// The limits of one search.
const (
	MaxStates = 50_000
	// maxSteps bounds the instructions that are followed and the edges that are walked, which is the time that a search takes.
	maxSteps = 12_000_000
	// MaxLength is the longest string that is written out. No request to the API server holds a longer one.
	MaxLength = 3 << 20
)

// The errors of Find, besides those of a malformed pattern.
var (
	ErrNone    = errors.New("there is no such string")
	ErrLimit   = errors.New("the automaton is too large")
	ErrTooLong = errors.New("the shortest such string is too long")
)

// A Query describes strings. Its patterns are those of package regexp, and match anywhere unless they are anchored.
type Query struct {
	Match, Avoid []string
	// The lengths count characters. A negative MaxLength sets no bound.
	MinLength, MaxLength int64
}

// Find returns a shortest string that fits a query, of plain characters where it has the choice.
func Find(q Query) (string, error) {
	if q.MaxLength >= 0 && q.MaxLength < q.MinLength {
		return "", ErrNone
	}
	g := &graph{query: q, index: map[string]int32{}}
	for i, pattern := range slices.Concat(q.Match, q.Avoid) {
		re, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			return "", err
		}
		prog, err := syntax.Compile(re.Simplify())
		if err != nil {
			return "", err
		}
		g.programs = append(g.programs, newProgram(prog, i < len(q.Match)))
	}
	var ok bool
	if g.alphabet, ok = alphabetOf(g.programs); !ok {
		return "", ErrLimit
	}
	goal, err := g.explore()
	switch {
	case err != nil:
		return "", err
	case goal >= 0:
		return g.pathTo(goal), nil
	}
	return g.walkOfLength()
}
