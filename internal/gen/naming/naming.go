// Package naming splits the names of an API into words, for the names of generated types.
package naming

import (
	"fmt"
	"strings"
	"unicode"
)

// symbolWords names the symbols that are whole values of real enums, such as != and *.
var symbolWords = [...]string{
	'!': "Not", '=': "Equal", '<': "Less", '>': "Greater", '~': "Tilde", '*': "Star", '+': "Plus", '-': "Minus",
	'/': "Slash", '.': "Dot", '%': "Percent", '&': "And", '|': "Or", '_': "Underscore",
}

// Words splits a name at punctuation and where its case changes. A letter beyond ASCII is written
// by its code point, since rustc warns of many of them.
func Words(name string) []string {
	var found []string
	start := 0
	cut := func(end, next int) {
		if end > start {
			found = append(found, name[start:end])
		}
		start = next
	}
	for i, r := range name {
		switch {
		case r > unicode.MaxASCII:
			cut(i, min(i+len(string(r)), len(name)))
			found = append(found, fmt.Sprintf("u%04x", r))
			if r == unicode.ReplacementChar && !strings.HasPrefix(name[i:], string(r)) {
				start = i + 1
			}
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			cut(i, i+1)
		case i > start && unicode.IsUpper(r) && (!isUpper(name[i-1]) || startsWord(name[i+1:])):
			cut(i, i)
		}
	}
	cut(len(name), 0)
	if len(found) > 0 {
		return found
	}
	for _, c := range []byte(name) {
		if int(c) < len(symbolWords) && symbolWords[c] != "" {
			found = append(found, symbolWords[c])
		} else {
			found = append(found, fmt.Sprintf("u%04x", c))
		}
	}
	if len(found) == 0 {
		return []string{"empty"}
	}
	return found
}

// startsWord reports whether the text after the last capital of an acronym makes that capital
// the start of a word. The s of podCIDRs does not.
func startsWord(rest string) bool {
	plural := strings.HasPrefix(rest, "s") && (len(rest) == 1 || !isLower(rest[1]))
	return rest != "" && isLower(rest[0]) && !plural
}

// Pascal joins the words of a name. It keeps their capitals, unless there is nothing else.
func Pascal(name string) string {
	parts := Words(name)
	for i, word := range parts {
		if len(parts) > 1 && name == strings.ToUpper(name) {
			word = strings.ToLower(word)
		}
		parts[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(parts, "")
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
