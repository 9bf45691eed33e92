package prose

import "strings"

// maxLabel bounds the search for the end of a link's label, which keeps parsing linear.
const maxLabel = 200

// spans finds the code and the links in running text.
func spans(text string) (l Line) {
	start := 0
	for i := 0; i < len(text); {
		var s Span
		var size int
		switch text[i] {
		case '`':
			s, size = codeSpan(text[i:])
		case '[':
			s, size = labelledLink(text[i:])
		case 'h':
			if url := leadingURL(text[i:]); url != "" {
				s, size = Span{Text: url, URL: url}, len(url)
			}
		}
		if s.Text == "" {
			i += max(size, 1)
			continue
		}
		if start < i {
			l = append(l, Span{Text: text[start:i]})
		}
		l, i, start = append(l, s), i+size, i+size
	}
	if start < len(text) {
		l = append(l, Span{Text: text[start:]})
	}
	return l
}

// codeSpan reads `code`. If there is none, it returns an empty span and how much to pass over.
func codeSpan(text string) (Span, int) {
	rest := strings.TrimLeft(text, "`")
	ticks := text[:len(text)-len(rest)]
	if code, _, closed := strings.Cut(rest, ticks); closed && strings.TrimSpace(code) != "" {
		return Span{Text: code, Code: true}, len(code) + 2*len(ticks)
	}
	return Span{}, len(ticks)
}

// labelledLink reads [label](URL).
func labelledLink(text string) (Span, int) {
	end := strings.IndexAny(text[1:min(len(text), maxLabel)], "[]") + 1
	if end < 2 || !strings.HasPrefix(text[end:], "](") {
		return Span{}, 0
	}
	label, url := strings.Trim(text[1:end], "` "), leadingURL(text[end+2:])
	if size := end + 2 + len(url); url != "" && strings.HasPrefix(text[size:], ")") {
		return Span{Text: label, URL: url}, size + 1
	}
	return Span{}, 0
}

// leadingURL returns the address with which a text starts, without the punctuation after it, or "".
func leadingURL(text string) string {
	rest, ok := strings.CutPrefix(text, "https://")
	if !ok {
		rest, ok = strings.CutPrefix(text, "http://")
	}
	if !ok || rest == "" || !isAlphanumeric(rune(rest[0])) {
		return ""
	}
	if end := strings.IndexFunc(text, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("-._~:/?#@!&+,;=%", r) }); end >= 0 {
		text = text[:end]
	}
	return strings.TrimRight(text, ".,;:!?")
}

func isAlphanumeric(r rune) bool {
	return r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}

// IsURL reports whether a text is an http or https address that can stand in any page as it is.
func IsURL(text string) bool { return text != "" && leadingURL(text) == text }
