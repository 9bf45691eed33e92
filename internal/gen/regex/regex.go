// Package regex rewrites the API server's regular expressions, which are Go's, for other engines.
//
// The results use only what Go, ECMAScript with the flag u, and Rust's regex-lite all read alike.
package regex

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// ErrLineAnchor is the error for ^ and $ under the flag m. ECMAScript needs a lookaround for them, which Go cannot read.
var ErrLineAnchor = errors.New("it matches at the ends of lines")

// ECMAScript returns a pattern that matches the same strings in ECMAScript, and still does in Go.
func ECMAScript(pattern string) (string, error) {
	w, err := rewrite(pattern)
	if err == nil && w.lineAnchor {
		return "", ErrLineAnchor
	}
	return w.String(), err
}

// Rust returns a pattern that matches the same strings in regex-lite.
func Rust(pattern string) (string, error) {
	w, err := rewrite(pattern)
	return w.String(), err
}

// portable matches the most common patterns that need no change, so that those keep their spelling.
var portable = sync.OnceValue(func() *regexp.Regexp {
	const (
		escape = `\\[dw$^\\.*+?()\[\]{}|/]`
		class  = `\[\^?-?(?:[A-Za-z0-9]-[A-Za-z0-9]|[A-Za-z0-9_ .,:;@#%=<>!'"/*+?$(){}|]|\\-|` + escape + `)+-?\]`
		atom   = `[\w ,:;@#%=<>~!'"/&-]|\)|` + escape + `|` + class
		repeat = `[*+?]|\{(?:0|[1-9]\d*)(?:,(?:0|[1-9]\d*)?)?\}`
	)
	return regexp.MustCompile(`^(?:(?:` + atom + `)(?:` + repeat + `)?|\((?:\?:)?|[|^$])*$`)
})

type writer struct {
	strings.Builder
	lineAnchor bool
}

func rewrite(pattern string) (*writer, error) {
	w := &writer{}
	re, err := syntax.Parse(pattern, syntax.Perl)
	switch {
	case err != nil:
		return w, fmt.Errorf("it is no regular expression: %w", err)
	case portable().MatchString(pattern):
		w.WriteString(pattern)
	default:
		w.expr(re)
	}
	return w, nil
}

// fixed holds the operators that have no operand.
var fixed = map[syntax.Op]string{
	syntax.OpNoMatch: `[^\s\S]`, syntax.OpEmptyMatch: ``, syntax.OpAnyCharNotNL: `[^\n]`, syntax.OpAnyChar: `[\s\S]`,
	syntax.OpBeginText: `^`, syntax.OpEndText: `$`, syntax.OpWordBoundary: `\b`, syntax.OpNoWordBoundary: `\B`,
	syntax.OpBeginLine: `(?m:^)`, syntax.OpEndLine: `(?m:$)`,
}

func (w *writer) expr(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			w.literal(r, re.Flags&syntax.FoldCase != 0)
		}
	case syntax.OpCharClass:
		w.class(re.Rune)
	case syntax.OpCapture:
		w.operand(re.Sub[0], true)
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			w.operand(sub, sub.Op == syntax.OpAlternate)
		}
	case syntax.OpAlternate:
		for i, sub := range re.Sub {
			if i > 0 {
				w.WriteByte('|')
			}
			w.expr(sub)
		}
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		w.operand(re.Sub[0], !isAtom(re.Sub[0]))
		w.WriteString(quantifier(re))
	default:
		w.lineAnchor = w.lineAnchor || re.Op == syntax.OpBeginLine || re.Op == syntax.OpEndLine
		w.WriteString(fixed[re.Op])
	}
}

func isAtom(re *syntax.Regexp) bool {
	return re.Op == syntax.OpLiteral && len(re.Rune) == 1 ||
		slices.Contains([]syntax.Op{syntax.OpCapture, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL}, re.Op)
}

// quantifier leaves out whether a repetition is greedy, which does not change what matches.
func quantifier(re *syntax.Regexp) string {
	switch {
	case re.Op == syntax.OpStar:
		return "*"
	case re.Op == syntax.OpPlus:
		return "+"
	case re.Op == syntax.OpQuest:
		return "?"
	case re.Max < 0:
		return fmt.Sprintf("{%d,}", re.Min)
	case re.Max == re.Min:
		return fmt.Sprintf("{%d}", re.Min)
	}
	return fmt.Sprintf("{%d,%d}", re.Min, re.Max)
}

func (w *writer) operand(re *syntax.Regexp, grouped bool) {
	if grouped {
		w.WriteByte('(')
		defer w.WriteByte(')')
	}
	w.expr(re)
}

func (w *writer) literal(r rune, fold bool) {
	cases := []rune{r, r}
	for other := unicode.SimpleFold(r); fold && other != r; other = unicode.SimpleFold(other) {
		cases = append(cases, other, other)
	}
	if len(cases) > 2 || isSurrogate(r) {
		w.class(cases)
	} else {
		w.char(r, `\.+*?()|[]{}^$`)
	}
}

// class writes pairs of bounds. It negates those that reach both ends, for a shorter text.
func (w *writer) class(bounds []rune) {
	open, empty := "[", fixed[syntax.OpNoMatch]
	if n := len(bounds); n > 0 && bounds[0] == 0 && bounds[n-1] == unicode.MaxRune {
		open, empty, bounds = "[^", fixed[syntax.OpAnyChar], slices.Clone(bounds[1:n-1])
		for i := 0; i < len(bounds); i += 2 {
			bounds[i], bounds[i+1] = bounds[i]+1, bounds[i+1]-1
		}
	}
	const special = `\[]^-&~`
	var items writer
	for pair := range slices.Chunk(bounds, 2) {
		lo, hi := pair[0], pair[1]
		if isSurrogate(lo) {
			lo = lastSurrogate + 1
		}
		if isSurrogate(hi) {
			hi = firstSurrogate - 1
		}
		if lo < hi {
			items.char(lo, special)
			items.WriteByte('-')
		}
		if lo <= hi {
			items.char(hi, special)
		}
	}
	if items.Len() == 0 {
		w.WriteString(empty)
	} else {
		w.WriteString(open + items.String() + "]")
	}
}

// No string holds a surrogate, and no pattern can.
const firstSurrogate, lastSurrogate = 0xD800, 0xDFFF

func isSurrogate(r rune) bool { return firstSurrogate <= r && r <= lastSurrogate }

// char writes a character. Beyond one byte the engines share no escape, so it stands for itself.
func (w *writer) char(r rune, special string) {
	switch isSpecial := strings.ContainsRune(special, r); {
	// In a class, && and ~~ are operators of Rust, and ECMAScript has no \& or \~.
	case r <= unicode.MaxLatin1 && !unicode.IsPrint(r), isSpecial && (r == '&' || r == '~'):
		fmt.Fprintf(w, `\x%02x`, r)
	case isSpecial:
		w.WriteString(`\` + string(r))
	default:
		w.WriteRune(r)
	}
}
