package logic

import (
	"math/big"
	"slices"
)

// A Number is an unknown rational number.
type Number struct {
	whole bool
	tests []numberTest
	// text is set if the number is the length of a string.
	text *Text
}

type numberTest struct {
	*Formula
	relation relation
	operand  *big.Rat
}

type relation uint8

const (
	less relation = iota
	atMost
	equal
	multiple
)

// NewNumber returns an unknown number, which may have to be whole.
func NewNumber(whole bool) *Number { return &Number{whole: whole} }

// Less states that x < c.
func (x *Number) Less(c *big.Rat) *Formula { return x.test(less, c) }

// AtMost states that x <= c.
func (x *Number) AtMost(c *big.Rat) *Formula { return x.test(atMost, c) }

// Equals states that x = c.
func (x *Number) Equals(c *big.Rat) *Formula { return x.test(equal, c) }

// MultipleOf states that x is a multiple of a positive whole number.
func (x *Number) MultipleOf(c *big.Rat) *Formula { return x.test(multiple, c) }

func (x *Number) test(r relation, c *big.Rat) *Formula {
	for _, t := range x.tests {
		if t.relation == r && t.operand.Cmp(c) == 0 {
			return t.Formula
		}
	}
	f := &Formula{op: opAtom, atom: &atom{variable: x}}
	x.tests = append(x.tests, numberTest{f, r, c})
	return f
}

// Value returns the plainest value that fits the choices of a search. It is nil if there were none, or if it found none.
func (x *Number) Value() *big.Rat {
	if !x.isConstrained() {
		return nil
	}
	value, _ := x.solve()
	return value
}

func (x *Number) isConstrained() bool {
	return slices.ContainsFunc(x.tests, func(t numberTest) bool { return t.atom.chosen != open })
}

func (x *Number) feasible(s *Solver) bool {
	s.steps += 20 * len(x.tests)
	_, possible := x.solve()
	return possible && (x.text == nil || x.text.feasible(s))
}

func (x *Number) blame() (because guesses) {
	if x.text != nil {
		return x.text.blame()
	}
	return x.ownBlame()
}

func (x *Number) ownBlame() (because guesses) {
	for _, t := range x.tests {
		if t.atom.chosen != open {
			because = because.union(t.atom.because)
		}
	}
	return because
}

func (x *Number) fits(value *big.Rat) bool {
	return !slices.ContainsFunc(x.tests, func(t numberTest) bool {
		if t.atom.chosen == open {
			return false
		}
		var holds bool
		switch t.relation {
		case less:
			holds = value.Cmp(t.operand) < 0
		case atMost:
			holds = value.Cmp(t.operand) <= 0
		case equal:
			holds = value.Cmp(t.operand) == 0
		case multiple:
			holds = new(big.Rat).Quo(value, t.operand).IsInt()
		}
		return holds != (t.atom.chosen == yes)
	})
}

// bounds returns a closed interval around the values that fit. An end is nil if there is none.
func (x *Number) bounds() (low, high *big.Rat) {
	if x.text != nil {
		low = new(big.Rat)
	}
	for _, t := range x.tests {
		if t.atom.chosen == open || t.relation == multiple || t.relation == equal && t.atom.chosen == no {
			continue
		}
		if t.atom.chosen == yes && (high == nil || t.operand.Cmp(high) < 0) {
			high = t.operand
		}
		if (t.atom.chosen == no || t.relation == equal) && (low == nil || t.operand.Cmp(low) > 0) {
			low = t.operand
		}
	}
	return low, high
}

// step returns the least number of which the value must be a multiple, or nil.
func (x *Number) step() *big.Rat {
	step, needed := big.NewInt(1), x.whole
	for _, t := range x.tests {
		if t.relation == multiple && t.atom.chosen == yes {
			needed = true
			gcd := new(big.Int).GCD(nil, nil, step, t.operand.Num())
			step.Mul(step, gcd.Quo(t.operand.Num(), gcd))
		}
	}
	if !needed {
		return nil
	}
	return new(big.Rat).SetInt(step)
}

// solve returns a value that fits, or else nil and whether there may be one.
func (x *Number) solve() (value *big.Rat, possible bool) {
	low, high := x.bounds()
	if low != nil && high != nil && low.Cmp(high) >= 0 {
		if low.Cmp(high) > 0 || !x.fits(low) || x.whole && !low.IsInt() {
			return nil, false
		}
		return low, true
	}
	if step := x.step(); step != nil {
		for _, t := range x.tests {
			if t.relation == multiple && t.atom.chosen == no && new(big.Rat).Quo(step, t.operand).IsInt() {
				return nil, false
			}
		}
		return x.scan(low, high, step)
	}
	for step := big.NewRat(1, 1); value == nil && step.Denom().BitLen() < 32; step = new(big.Rat).Quo(step, big.NewRat(2, 1)) {
		value, _ = x.scan(low, high, step)
	}
	return value, true
}

// scan tries the multiples of a step in an interval, from the one nearest to zero outwards.
func (x *Number) scan(low, high, step *big.Rat) (value *big.Rat, possible bool) {
	start := new(big.Rat)
	if low != nil && low.Sign() > 0 {
		start = low
	} else if high != nil && high.Sign() < 0 {
		start = high
	}
	quotient := new(big.Rat).Quo(start, step)
	first := new(big.Int).Quo(quotient.Num(), quotient.Denom())
	for distance := range int64(len(x.tests) + 32) {
		inside := false
		for _, offset := range []int64{distance, -distance} {
			value = new(big.Rat).SetInt(new(big.Int).Add(first, big.NewInt(offset)))
			value.Mul(value, step)
			if low != nil && value.Cmp(low) < 0 || high != nil && value.Cmp(high) > 0 {
				continue
			}
			inside = true
			if x.fits(value) {
				return value, true
			}
		}
		if !inside && distance > 0 {
			return nil, false
		}
	}
	return nil, true
}
