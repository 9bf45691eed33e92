package schema

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Shorten cuts a description to about limit bytes: at the end of a sentence, or else at a word, and always between letters.
func Shorten(doc string, limit int) string {
	if len(doc) <= limit {
		return doc
	}
	for limit > 0 && !utf8.RuneStart(doc[limit]) {
		limit--
	}
	short := ShortenBytes(doc, limit)
	if last, size := utf8.DecodeLastRuneInString(short); last == utf8.RuneError && size == 1 {
		_, size = utf8.DecodeRuneInString(doc[len(short)-1:])
		return doc[:len(short)-1+size]
	}
	return short
}

// ShortenBytes is Shorten as controller-gen does it, which may keep only the first bytes of a letter or a full stop.
func ShortenBytes(doc string, limit int) string {
	if len(doc) <= limit || limit == 0 {
		return doc[:min(len(doc), limit)]
	}
	start := doc[:limit]
	if i := strings.LastIndexFunc(start, func(r rune) bool { return unicode.Is(unicode.Sentence_Terminal, r) }); i > 0 {
		return start[:i+1]
	}
	if i := strings.LastIndexFunc(start, unicode.IsSpace); i > 0 {
		start = start[:i]
	}
	return start + "..."
}
