package load

// This file answers questions about Go source without parsing it.

import (
	"bytes"
	"strings"
	"unicode"
)

// contains is bytes.Contains for Go source. That stops at each byte that could start a match, so this starts at a capital, which is rarer.
func contains(source []byte, text string) bool {
	at := max(strings.IndexFunc(text, unicode.IsUpper), 0)
	head, tail := []byte(text[:at]), []byte(text[at:])
	for start := 0; ; start++ {
		i := bytes.Index(source[start:], tail)
		if start += i; i < 0 || bytes.HasSuffix(source[:start], head) {
			return i >= 0
		}
	}
}

// mayHaveConstraints reports whether a file could have a build constraint. It errs only towards yes.
func mayHaveConstraints(source []byte) bool {
	header, _, _ := bytes.Cut(source, []byte("\npackage "))
	start := bytes.LastIndex(header, []byte("/*"))
	isInComment := start >= 0 && !bytes.Contains(header[start+2:], []byte("*/"))
	return isInComment || bytes.Contains(header, []byte("build"))
}
