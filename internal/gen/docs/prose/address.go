package prose

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Address returns an http or https address as it can stand in any page, or "" if the text is none.
func Address(text string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		if c < utf8.RuneSelf && isWordRune(rune(c)) || strings.IndexByte("-._~:/?#@!&+,;=%", c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	if u, err := url.Parse(b.String()); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return ""
	}
	return b.String()
}

// IsURL reports whether a text is an http or https address that can stand in any page as it is.
func IsURL(text string) bool { return text != "" && Address(text) == text }

// withLinks appends a span to a line, with a link for each bare address in it.
func withLinks(l Line, span Span) Line {
	add := func(s Span, text string) {
		if text != "" {
			s.Text = text
			l = append(l, s)
		}
	}
	text, start := span.Text, 0
	for at := 0; !span.Code && span.URL == ""; {
		offset := strings.Index(text[at:], "http")
		if offset < 0 {
			break
		}
		at += offset
		address := leadingAddress(text[at:])
		if address == "" {
			at++
			continue
		}
		before, end := text[start:at], at+len(address)
		if strings.HasSuffix(before, "<") && strings.HasPrefix(text[end:], ">") {
			before, end = before[:len(before)-1], end+1
		}
		// An address with a placeholder is code. Docusaurus would make a link of the text http://host:port, and then fail on it.
		link := span
		if !strings.ContainsAny(address, "{<") {
			link.URL = Address(address)
		}
		link.Code = link.URL == ""
		add(span, before)
		add(link, address)
		start, at = end, end
	}
	add(span, text[start:])
	return l
}

// leadingAddress returns the address with which a text starts, or "". The punctuation after it is no part of it,
// nor is a bracket that it has not opened.
func leadingAddress(text string) string {
	rest, ok := strings.CutPrefix(text, "https://")
	if !ok {
		rest, ok = strings.CutPrefix(text, "http://")
	}
	if first, _ := utf8.DecodeRuneInString(rest); !ok || !isWordRune(first) {
		return ""
	}
	open, end := 0, 0
	for i, r := range text {
		switch {
		case r == '(' || r == '[' || r == '{' || r == '<' && strings.ContainsAny(text[i-1:i], "/.:=-"):
			open++
		case r == ')' || r == ']' || r == '}' || r == '>':
			open--
		case r >= utf8.RuneSelf && !isWordRune(r) && !unicode.In(r, unicode.Mark, unicode.Pd), strings.ContainsRune(" \n\"<`|\\^", r):
			return text[:end]
		}
		// The bound keeps the search linear.
		if open < 0 || open > maxNesting {
			break
		}
		if open == 0 && !strings.ContainsRune(".,;:!?'*", r) {
			end = i + utf8.RuneLen(r)
		}
	}
	return text[:end]
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
