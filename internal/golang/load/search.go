package load

// This file answers questions about Go source without parsing it.

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// index is bytes.Index for Go source. That stops at each byte that could start a match, so this starts at a rarer one: a capital, or the y of "type".
func index(source []byte, text string) int {
	at := max(strings.IndexFunc(text, func(r rune) bool { return unicode.IsUpper(r) || r == 'y' }), 0)
	head, tail := []byte(text[:at]), []byte(text[at:])
	for start := 0; ; start++ {
		i := bytes.Index(source[start:], tail)
		start += i
		if i < 0 {
			return -1
		} else if bytes.HasSuffix(source[:start], head) {
			return start - at
		}
	}
}

// endsWordIn reports whether a text is in the source with no letter or digit after it, as "const" is not in "constraint".
func endsWordIn(source []byte, text string) bool {
	for {
		i := index(source, text)
		if i < 0 {
			return false
		} else if next, _ := utf8.DecodeRune(source[i+len(text):]); !isWordRune(next) {
			return true
		}
		source = source[i+1:]
	}
}

// mayHaveConstraints reports whether a file could have a build constraint. It errs only towards yes.
func mayHaveConstraints(source []byte) bool {
	header, _, _ := bytes.Cut(source, []byte("\npackage "))
	start := bytes.LastIndex(header, []byte("/*"))
	isInComment := start >= 0 && !bytes.Contains(header[start+2:], []byte("*/"))
	return isInComment || bytes.Contains(header, []byte("build"))
}
