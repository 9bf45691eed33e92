package automaton

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// A program runs one pattern on sets of instructions.
type program struct {
	*syntax.Prog
	// wanted is set if the string must match, and anchored if a match can only start at its beginning.
	wanted, anchored bool
	// seen holds, for each instruction, the last round of follow that reached it.
	seen  []uint32
	round uint32
}

func newProgram(prog *syntax.Prog, wanted bool) *program {
	return &program{Prog: prog, wanted: wanted, anchored: prog.StartCond()&syntax.EmptyBeginText != 0, seen: make([]uint32, len(prog.Inst))}
}

// follow returns the instructions that read a character and can be reached between two characters, and whether
// the pattern matches there. -1 stands for an end of the string.
func (p *program) follow(from []uint32, before, after rune, steps *int) (readers []uint32, matches bool) {
	p.round++
	context := syntax.EmptyOpContext(before, after)
	stack := slices.Clone(from)
	if before < 0 || !p.anchored {
		stack = append(stack, uint32(p.Start))
	}
	for len(stack) > 0 {
		pc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if p.seen[pc] == p.round {
			continue
		}
		p.seen[pc] = p.round
		*steps++
		switch inst := &p.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return nil, true
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				stack = append(stack, inst.Out)
			}
		default:
			readers = append(readers, pc)
		}
	}
	return readers, false
}

// read returns the sorted instructions that follow a character.
func (p *program) read(readers []uint32, c rune) (next []uint32) {
	for _, pc := range readers {
		if inst := &p.Inst[pc]; inst.MatchRune(c) {
			next = append(next, inst.Out)
		}
	}
	slices.Sort(next)
	return slices.Compact(next)
}

// contextOf returns one character for all that look the same to ^, $ and \b.
func contextOf(c rune) rune {
	switch {
	case c == '\n':
		return c
	case syntax.IsWordChar(c):
		return 'a'
	}
	return ' '
}

// plainest holds the characters that read best in an example, in that order.
const plainest = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-._/:!#%+=@~$&()*,;<>?[]^{|}`'\"\\ é"

// alphabetOf returns one character of each class that the programs treat alike, the plainest first.
func alphabetOf(programs []*program) (alphabet []rune, withinLimit bool) {
	// Every class has a member among the plain characters, or at the start of a range or just behind one.
	candidates := []rune{0, '\n', '\n' + 1, 0x7f, 0xe000}
	var sets []*syntax.Inst
	known := map[string]bool{}
	for _, p := range programs {
		for i := range p.Inst {
			inst := &p.Inst[i]
			key := rangesKey(inst)
			if len(inst.Rune) == 0 || known[key] {
				continue
			}
			known[key], sets = true, append(sets, inst)
			for j, c := range inst.Rune {
				candidates = append(candidates, c+rune(j%2))
			}
			if c := inst.Rune[0]; len(inst.Rune) == 1 {
				candidates = append(candidates, c+1)
				for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
					candidates = append(candidates, other, other+1)
				}
			}
		}
	}
	rank := func(c rune) int {
		if unicode.IsPrint(c) {
			return 0
		}
		return 1
	}
	slices.SortFunc(candidates, func(a, b rune) int { return cmp.Or(rank(a)-rank(b), int(a-b)) })
	candidates = append([]rune(plainest), slices.Compact(candidates)...)
	if len(candidates)*len(sets) > maxSteps {
		return nil, false
	}
	classes := map[string]bool{}
	for _, c := range candidates {
		// JSON has no surrogates.
		if c > unicode.MaxRune || c >= 0xd800 && c < 0xe000 {
			continue
		}
		class := []byte{byte(contextOf(c))}
		for i, inst := range sets {
			if inst.MatchRune(c) {
				class = append(class, byte(i), byte(i>>8), byte(i>>16))
			}
		}
		if !classes[string(class)] {
			classes[string(class)], alphabet = true, append(alphabet, c)
		}
	}
	return alphabet, true
}

// rangesKey is equal for instructions that read the same characters.
func rangesKey(inst *syntax.Inst) string {
	var b strings.Builder
	b.WriteByte(byte(syntax.Flags(inst.Arg) & syntax.FoldCase))
	for _, c := range inst.Rune {
		b.Write([]byte{byte(c), byte(c >> 8), byte(c >> 16)})
	}
	return b.String()
}
