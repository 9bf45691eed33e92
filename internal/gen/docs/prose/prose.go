// Package prose reads a description as Markdown, in the way that Go comments are written, and holds it apart from any format.
// Raw HTML, entities and backslashes are plain text.
package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Text is a description.
type Text []Block

// A Block is a paragraph, preformatted lines, a list or a table.
type Block struct {
	Kind BlockKind
	// Line is the text of a Paragraph.
	Line Line
	// Code holds the lines of a Preformatted block.
	Code []string
	// Items are those of a List. If it is Ordered, Start is the number of the first.
	Items   []Text
	Ordered bool
	Start   int
	// Rows are those of a Table, its header first.
	Rows [][]Line
}

// A BlockKind says how a block is laid out.
type BlockKind uint8

// The kinds of block.
const (
	Paragraph BlockKind = iota
	Preformatted
	List
	Table
)

// A Line is running text.
type Line []Span

// A Span is text in one style.
type Span struct {
	Text                   string
	Code, Emphasis, Strong bool
	// URL is the target of a link, or "". It holds only characters that need no quoting, but for "&".
	// A description links only to http and https addresses.
	URL string
}

// A Syntax writes prose in one format, so that all of it stays text.
type Syntax struct {
	// Inline gives one line, which may stand anywhere. Blocks gives lines that must stand on their own.
	Inline func(Line) string
	Blocks func(Text) string
	// Cell is for a cell of a table.
	Cell func(Text) string
	// Comment takes one line of our own.
	Comment func(string) string
}

// Link returns a line that is one link.
func Link(text, url string) Line { return Line{{Text: text, URL: url}} }

// Plain returns a line of text without markup.
func Plain(text string) Line { return Line{{Text: text}} }

// Code returns a line of code.
func Code(text string) Line { return Line{{Text: text, Code: true}} }

// Codes returns pieces of code between commas.
func Codes(texts ...string) (l Line) {
	for i, text := range texts {
		if i > 0 {
			l = append(l, Span{Text: ", "})
		}
		l = append(l, Span{Text: text, Code: true})
	}
	return l
}

// Join returns the lines as one.
func Join(lines ...Line) Line { return slices.Concat(lines...) }

// String returns the line's text alone.
func (l Line) String() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.Text)
	}
	return b.String()
}

// Summary returns the first sentence.
func (t Text) Summary() Line {
	if len(t) == 0 {
		return nil
	}
	if t[0].Kind == List {
		return t[0].Items[0].Summary()
	}
	for i, s := range t[0].Line {
		for at := 0; !s.Code && s.URL == "" && at+2 < len(s.Text); at++ {
			if s.Text[at] == '.' && s.Text[at+1] == ' ' && unicode.IsUpper(rune(s.Text[at+2])) && !strings.HasSuffix(s.Text[:at], ".g") {
				s.Text = s.Text[:at+1]
				return append(slices.Clone(t[0].Line[:i]), s)
			}
		}
	}
	return t[0].Line
}

// Size returns about how many characters a block shows. A row of a table counts as a full line.
func (b Block) Size() int {
	size := 80 * len(b.Rows)
	for _, line := range b.Code {
		size += len(line)
	}
	for _, s := range b.Line {
		size += len(s.Text)
	}
	for _, item := range b.Items {
		for _, inner := range item {
			size += inner.Size()
		}
	}
	return size
}

// IsRightToLeft reports whether at least half of the words, code and links aside, are in a script such as Arabic or Hebrew.
// The first letter does not tell, since a Go comment starts with the name of its field.
func (l Line) IsRightToLeft() bool {
	isRightToLeft := func(r rune) bool {
		return r >= utf8.RuneSelf && unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
	}
	if !slices.ContainsFunc(l, func(s Span) bool { return !isPlainASCII(s.Text) && strings.ContainsFunc(s.Text, isRightToLeft) }) {
		return false
	}
	var rightToLeft, others int
	for _, s := range l {
		for word := range strings.FieldsSeq(s.Text) {
			switch {
			case s.Code || s.URL != "":
			case strings.ContainsFunc(word, isRightToLeft):
				rightToLeft++
			case strings.ContainsFunc(word, unicode.IsLetter):
				others++
			}
		}
	}
	return rightToLeft >= max(others, 1)
}

func isPlainASCII(text string) bool {
	for i := range len(text) {
		if (text[i] < ' ' || text[i] > '~') && text[i] != '\n' {
			return false
		}
	}
	return true
}

// Printable replaces each control character but the newline, and each invalid byte, so that none reaches a page.
// A space of another width, such as U+3000, stays: it may be part of a value.
func Printable(text string) string {
	if isPlainASCII(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || unicode.Is(unicode.Zs, r):
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
