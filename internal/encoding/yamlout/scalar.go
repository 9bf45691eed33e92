package yamlout

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// text writes a string in the plainest style that can hold it. Continuation
// lines start at indent; a key cannot have any, so it does not fold.
func (w *Writer) text(s string, t traits, indent int, fold bool) {
	if t.has(invalid) {
		s = string([]rune(s))
		t = scan(s)
	}
	switch {
	case t.has(unprintable | spaceThenBreak):
		w.doubleQuoted(s, indent, fold)
	case t.has(newline) && !t.has(endSpace):
		w.literal(s, t, indent)
	case t.has(newline|breakThenSpace) || readsAsOtherKind(s):
		w.doubleQuoted(s, indent, fold)
	case t.has(indicator | edgeSpace | lineBreak):
		w.ascii("'")
		w.folded(strings.ReplaceAll(s, "'", "''"), t, indent, fold)
		w.ascii("'")
	default:
		w.folded(s, t, indent, fold)
	}
}

// folded writes s, turning a single inner space past the margin into a line break.
func (w *Writer) folded(s string, t traits, indent int, fold bool) {
	if !t.has(lineBreak) && (!fold || w.column+len(s) <= foldAfter) {
		w.run(s, t)
		return
	}
	afterBreak := false
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r == ' ':
			if w.mayFold(s, i, fold) && s[i+1] != ' ' {
				w.startLine(indent)
			} else {
				w.ascii(" ")
			}
		case isBreak(r):
			w.lineBreak(r)
		default:
			if afterBreak {
				w.startLine(indent)
			}
			if !t.has(lineBreak) {
				word, _, _ := strings.Cut(s[i:], " ")
				size = len(word)
			}
			w.run(s[i:i+size], t)
		}
		afterBreak = isBreak(r)
		i += size
	}
}

// mayFold reports whether the line can break at the space s[i].
func (w *Writer) mayFold(s string, i int, fold bool) bool {
	return fold && w.column > foldAfter && i > 0 && i < len(s)-1 && s[i-1] != ' '
}

func (w *Writer) literal(s string, t traits, indent int) {
	w.ascii("|")
	if first, _ := utf8.DecodeRuneInString(s); first == ' ' || isBreak(first) {
		w.ascii("2")
	}
	last, size := utf8.DecodeLastRuneInString(s)
	if !isBreak(last) {
		w.ascii("-")
	} else if before, _ := utf8.DecodeLastRuneInString(s[:len(s)-size]); size == len(s) || isBreak(before) {
		w.ascii("+")
	}
	w.newline()
	for s != "" {
		end := strings.IndexByte(s, '\n')
		if t.has(rareBreak) {
			end = strings.IndexFunc(s, isBreak)
		}
		if end < 0 {
			end = len(s)
		}
		if end > 0 {
			w.startLine(indent)
			w.run(s[:end], t)
		}
		r, size := utf8.DecodeRuneInString(s[end:])
		if size > 0 {
			w.lineBreak(r)
		}
		s = s[end+size:]
	}
}

var escapes = map[rune]string{
	0: `\0`, '\a': `\a`, '\b': `\b`, '\t': `\t`, '\n': `\n`, '\v': `\v`, '\f': `\f`, '\r': `\r`, 0x1b: `\e`,
	'"': `\"`, '\\': `\\`, 0x85: `\N`, 0xa0: `\_`, 0x2028: `\L`, 0x2029: `\P`,
}

func (w *Writer) doubleQuoted(s string, indent int, fold bool) {
	// The library escapes every character of a string that opens with a byte order mark.
	escapeAll := strings.HasPrefix(s, "\uFEFF")
	w.ascii(`"`)
	for i, r := range s {
		switch {
		case escapeAll || r == '"' || r == '\\' || isBreak(r) || !isPrintable(r):
			w.ascii(escape(r))
		case r == ' ' && w.mayFold(s, i, fold):
			w.startLine(indent)
			if s[i+1] == ' ' {
				w.ascii(`\`)
			}
		default:
			w.buf = utf8.AppendRune(w.buf, r)
			w.column++
		}
	}
	w.ascii(`"`)
}

func escape(r rune) string {
	switch short, ok := escapes[r]; {
	case ok:
		return short
	case r <= 0xff:
		return fmt.Sprintf(`\x%02X`, r)
	case r <= 0xffff:
		return fmt.Sprintf(`\u%04X`, r)
	}
	return fmt.Sprintf(`\U%08X`, r)
}

// run writes characters that are no line breaks.
func (w *Writer) run(s string, t traits) {
	w.ascii(s)
	if t.has(wide) {
		w.column -= len(s) - utf8.RuneCountInString(s)
	}
}

func (w *Writer) lineBreak(r rune) {
	w.buf = utf8.AppendRune(w.buf, r)
	w.column = 0
}
