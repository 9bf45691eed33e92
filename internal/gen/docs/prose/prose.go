// Package prose reads a description as Go comments are written: paragraphs, lists, indented or fenced
// blocks, `code` and links. All else, HTML included, is plain text.
package prose

import (
	"slices"
	"strings"
	"unicode"
)

// A Text is a description.
type Text []Block

// A Block is a paragraph, an item of a list, or preformatted lines.
type Block struct {
	Kind BlockKind
	// Number is that of an item of an ordered list, such as "2.".
	Number string
	Line   Line
	// Code holds the lines of a Preformatted block.
	Code []string
}

// A BlockKind says how a block is laid out.
type BlockKind uint8

// The kinds of block.
const (
	Paragraph BlockKind = iota
	Item
	Preformatted
)

// A Line is running text.
type Line []Span

// A Span is plain text, code or a link.
type Span struct {
	Text string
	Code bool
	// URL is an http or https address of which IsURL approves, or "".
	URL string
}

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
	for i, s := range t[0].Line {
		for at := 0; !s.Code && s.URL == "" && at+2 < len(s.Text); at++ {
			if s.Text[at] == '.' && s.Text[at+1] == ' ' && unicode.IsUpper(rune(s.Text[at+2])) && !strings.HasSuffix(s.Text[:at], ".g") {
				return append(slices.Clone(t[0].Line[:i]), Span{Text: s.Text[:at+1]})
			}
		}
	}
	return t[0].Line
}

// Printable replaces each control character but the newline, and each invalid byte, so that none reaches a page.
func Printable(text string) string {
	i := 0
	for i < len(text) && (text[i] >= ' ' && text[i] <= '~' || text[i] == '\n') {
		i++
	}
	if i == len(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Parse reads a description.
func Parse(description string) Text {
	p := parser{words: make([]string, 0, 64), lineWords: make([]string, 0, 16)}
	lines := strings.Split(Printable(strings.ReplaceAll(description, "\t", "    ")), "\n")
	for len(lines) > 0 {
		lines = lines[p.read(lines):]
	}
	p.flush()
	return p.text
}

// ParseLine reads a short message, whose line breaks mean nothing.
func ParseLine(message string) Line {
	return spans(strings.Join(strings.Fields(Printable(message)), " "))
}

type parser struct {
	text Text
	// open is the block whose words are being collected.
	open  Block
	words []string
	// lineWords is a buffer for those of one line.
	lineWords []string
}

func (p *parser) flush() {
	if len(p.words) > 0 {
		p.open.Line = spans(strings.Join(p.words, " "))
		p.text = append(p.text, p.open)
	}
	p.open, p.words = Block{}, p.words[:0]
}

// read takes one line, or a whole preformatted block, and returns how many lines that was.
func (p *parser) read(lines []string) int {
	p.lineWords = slices.AppendSeq(p.lineWords[:0], strings.FieldsSeq(lines[0]))
	words := p.lineWords
	switch {
	case len(words) == 0:
		p.flush()
	case isFence(lines[0]):
		end := slices.IndexFunc(lines[1:], isFence)
		if end < 0 {
			end = len(lines) - 1
		}
		p.preformatted(lines[1 : 1+end])
		return min(end+2, len(lines))
	case len(words) > 1 && slices.Contains([]string{"*", "-", "•"}, words[0]):
		p.flush()
		p.open.Kind, p.words = Item, append(p.words, words[1:]...)
	case len(words) > 1 && isNumber(words[0]) && p.mayStartList(words[0]):
		p.flush()
		p.open, p.words = Block{Kind: Item, Number: words[0]}, append(p.words, words[1:]...)
	case len(p.words) == 0 && strings.HasPrefix(lines[0], "  ") && !p.followsItem():
		end := slices.IndexFunc(lines, func(line string) bool { return line != "" && line[0] != ' ' })
		if end < 0 {
			end = len(lines)
		}
		p.preformatted(lines[:end])
		return end
	default:
		p.words = append(p.words, words...)
	}
	return 1
}

func (p *parser) followsItem() bool { return len(p.text) > 0 && p.text[len(p.text)-1].Kind == Item }

// mayStartList tells an item's number from one that ends a wrapped sentence, as in "defaults to\n10. It".
func (p *parser) mayStartList(number string) bool {
	return len(p.words) == 0 || p.open.Kind == Item || number[:len(number)-1] == "1" && strings.HasSuffix(p.words[len(p.words)-1], ":")
}

func isNumber(word string) bool {
	rest := strings.TrimLeft(word, "0123456789")
	return len(word) > 1 && len(word) <= 3 && (rest == "." || rest == ")")
}

func isFence(line string) bool {
	language, ok := strings.CutPrefix(strings.TrimSpace(line), "```")
	return ok && slices.Contains([]string{"", "yaml", "yml", "json", "go", "sh", "shell", "bash", "text", "console", "http"}, language)
}

// preformatted adds lines without their common indentation and the blank lines around them.
func (p *parser) preformatted(lines []string) {
	p.flush()
	var code []string
	indent := -1
	for _, line := range lines {
		line = strings.TrimRight(line, " ")
		if depth := len(line) - len(strings.TrimLeft(line, " ")); line != "" && (indent < 0 || depth < indent) {
			indent = depth
		}
		if indent >= 0 {
			code = append(code, line)
		}
	}
	for len(code) > 0 && code[len(code)-1] == "" {
		code = code[:len(code)-1]
	}
	for i, line := range code {
		code[i] = line[min(indent, len(line)):]
	}
	if len(code) > 0 {
		p.text = append(p.text, Block{Kind: Preformatted, Code: code})
	}
}
