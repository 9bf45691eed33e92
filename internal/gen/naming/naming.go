// Package naming splits the names of an API into words, for the names of generated types.
package naming

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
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
			found = append(found, CamelCase(name[start:end], isPluralEnding)...)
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

// CamelCase splits a name where its case changes. An acronym is one word, with one lower-case letter after it if trails allows that.
func CamelCase(name string, trails func(rune) bool) (words []string) {
	runes := []rune(name)
	isLower := func(i int) bool { return i < len(runes) && unicode.IsLower(runes[i]) }
	start := 0
	for i := 1; i < len(runes); i++ {
		startsWord := isLower(i+1) && (isLower(i+2) || !trails(runes[i+1]))
		if unicode.IsUpper(runes[i]) && (!unicode.IsUpper(runes[i-1]) || startsWord) {
			words, start = append(words, string(runes[start:i])), i
		}
	}
	return append(words, string(runes[start:]))
}

// isPluralEnding keeps the s of podCIDRs with its acronym.
func isPluralEnding(r rune) bool { return r == 's' }

// ByPath names the type of a field after its parent's type and its key. Two paths can spell one name, as secretRef and secret.ref do.
// The one that finds the name taken gets an underscore, and isPlain is then false.
func ByPath(parent, key string, taken func(name string) bool) (name string, isPlain bool) {
	if name := parent + Pascal(key); !taken(name) {
		return name, true
	}
	return parent + "_" + Pascal(key), false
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

// UpperFirst returns a name with a capital as its first letter.
func UpperFirst(name string) string { return mapFirst(name, unicode.ToUpper) }

// LowerFirst returns a name with a small letter as its first.
func LowerFirst(name string) string { return mapFirst(name, unicode.ToLower) }

func mapFirst(name string, to func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(to(first)) + name[size:]
}
