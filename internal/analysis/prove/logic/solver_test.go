package logic

import (
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/crdwright/crdwright/internal/analysis/prove/automaton"
)

// A world gives each unknown a value.
type world struct {
	flags [3]bool
	x, y  int64
	text  string
}

// A statement is a formula together with its meaning.
type statement struct {
	*Formula
	holds func(world) bool
}

// unknowns draws statements whose constants are so small that, if any world fits, one of worlds does.
type unknowns struct {
	*rand.Rand
	flags [3]*Formula
	x, y  *Number
	text  *Text
}

func worlds() (all []world) {
	for bits := range 8 {
		for x := int64(-2); x <= 4; x++ {
			for y := int64(-1); y <= 2; y++ {
				for _, text := range []string{"", "a", "b", "aa", "ab", "ba", "bb"} {
					all = append(all, world{[3]bool{bits&1 != 0, bits&2 != 0, bits&4 != 0}, x, y, text})
				}
			}
		}
	}
	return all
}

func (u unknowns) atom() statement {
	i := u.IntN(3)
	n, c := int64(i), big.NewRat(int64(i), 1)
	re := regexp.MustCompile([]string{"^a", "a$", "^$"}[i])
	return []statement{
		{u.flags[i], func(w world) bool { return w.flags[i] }},
		{u.x.Less(c), func(w world) bool { return w.x < n }},
		{u.x.Equals(c), func(w world) bool { return w.x == n }},
		{u.x.MultipleOf(big.NewRat(2, 1)), func(w world) bool { return w.x%2 == 0 }},
		{u.y.AtMost(big.NewRat(n-1, 1)), func(w world) bool { return w.y <= n-1 }},
		{u.text.Matches(re), func(w world) bool { return re.MatchString(w.text) }},
		{u.text.Equals("a"), func(w world) bool { return w.text == "a" }},
		{u.text.Length.Less(c), func(w world) bool { return int64(len(w.text)) < n }},
	}[u.IntN(8)]
}

func (u unknowns) draw(depth int) statement {
	if depth == 0 {
		return u.atom()
	}
	a, b := u.draw(depth-1), u.draw(u.IntN(depth))
	return []statement{
		{And(a.Formula, b.Formula), func(w world) bool { return a.holds(w) && b.holds(w) }},
		{Or(a.Formula, b.Formula), func(w world) bool { return a.holds(w) || b.holds(w) }},
		{Implies(a.Formula, b.Formula), func(w world) bool { return !a.holds(w) || b.holds(w) }},
		{Not(a.Formula), func(w world) bool { return !a.holds(w) }},
	}[u.IntN(4)]
}

func TestSolverAgreesWithExhaustiveSearch(t *testing.T) {
	all, cache, refuted := worlds(), &automaton.Cache{}, 0
	const rounds = 500
	for seed := range uint64(rounds) {
		u := unknowns{rand.New(rand.NewPCG(seed, 0)), [3]*Formula{Bool(), Bool(), Bool()}, NewNumber(true), NewNumber(true), NewText()}
		fitting := slices.Clone(all)
		var formulas []*Formula
		for range 7 {
			s := u.draw(3)
			formulas, fitting = append(formulas, s.Formula), slices.DeleteFunc(fitting, func(w world) bool { return !s.holds(w) })
		}
		if got := (&Solver{Cache: cache}).Satisfiable(formulas...); got != (len(fitting) > 0) {
			t.Errorf("seed %d: satisfiable is %v, but %d worlds fit", seed, got, len(fitting))
		} else if !got {
			refuted++
		}
	}
	if refuted < rounds/10 || refuted > rounds*9/10 {
		t.Errorf("%d of %d were refuted; want many of each", refuted, rounds)
	}
}
