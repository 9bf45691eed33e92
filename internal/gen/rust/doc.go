package rust

import (
	"strings"
	"unicode"
)

// docLines turns a description into Markdown that shows as the same text. Paragraphs, flat lists, links
// and short code spans remain. No line is indented and no fence is left, so nothing can become a doctest.
func docLines(text string) []string {
	var lines, block []string
	item, afterItem := false, false
	flush := func() {
		if len(block) == 0 {
			return
		}
		if len(lines) > 0 && (!item || !afterItem) {
			lines = append(lines, "")
		}
		line := escape(strings.Join(block, " "))
		if item {
			line = "- " + line
		}
		lines, block, afterItem, item = append(lines, line), nil, item, false
	}
	for line := range strings.Lines(strings.Map(visible, text)) {
		fields := strings.Fields(line)
		switch {
		case len(fields) == 0:
			flush()
		case len(fields) > 1 && (fields[0] == "-" || fields[0] == "*"):
			flush()
			item, fields = true, fields[1:]
		case numberEnd(fields[0]) == len(fields[0])-1 && len(fields[0]) > 1:
			flush()
		}
		block = append(block, fields...)
	}
	flush()
	return lines
}

// visible drops control characters. rustc refuses those that change the direction of text.
func visible(r rune) rune {
	if r > '~' && unicode.Is(unicode.Bidi_Control, r) || unicode.IsControl(r) && !unicode.IsSpace(r) {
		return -1
	}
	return r
}

// numberEnd returns the index of the dot or bracket in text that starts like "1." or "1)", or -1.
func numberEnd(text string) int {
	if rest := strings.TrimLeft(text, "0123456789"); len(rest) < len(text) && rest != "" && (rest[0] == '.' || rest[0] == ')') {
		return len(text) - len(rest)
	}
	return -1
}

// escape makes one line of text mean nothing to Markdown, but for its links and code spans.
func escape(text string) string {
	var b strings.Builder
	afterNumber := numberEnd(text)
	for i := 0; i < len(text); i++ {
		c := text[i]
		if n := codeSpan(text, i); n > 0 {
			b.WriteString(text[i : i+n])
			i += n - 1
			continue
		}
		if n := link(text[i:]); n > 0 {
			b.WriteString("<" + text[i:i+n] + ">")
			i += n - 1
			continue
		}
		inWord := i > 0 && i+1 < len(text) && isAlnum(text[i-1]) && isAlnum(text[i+1])
		if strings.IndexByte("\\`[]<>*~|&", c) >= 0 || c == '_' && !inWord || i == afterNumber || i == 0 && strings.IndexByte("#+-=", c) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(c)
	}
	return b.String()
}

// codeSpan returns the length of the text between single backticks that starts at i, with those, or 0.
func codeSpan(text string, i int) int {
	if text[i] != '`' || i > 0 && text[i-1] == '`' {
		return 0
	}
	code, rest, closed := strings.Cut(text[i+1:], "`")
	if !closed || code == "" || strings.HasPrefix(rest, "`") {
		return 0
	}
	return len(code) + 2
}

// link returns the length of the URL that text starts with, or 0.
func link(text string) int {
	if text[0] != 'h' || !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://") {
		return 0
	}
	if end := strings.IndexFunc(text, func(r rune) bool { return r > '~' || strings.ContainsRune(" <>\"'`\\[]()", r) }); end >= 0 {
		text = text[:end]
	}
	return len(strings.TrimRight(text, ".,;:!?"))
}
