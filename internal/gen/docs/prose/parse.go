package prose

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	tables "github.com/yuin/goldmark/v2/extension/ast"
)

// maxCells bounds the lines of a description times its pipes. The parser fills each row of a table to the width of the first.
const maxCells = 1 << 20

// Parse reads a description.
func Parse(description string) Text {
	text := Printable(strings.ReplaceAll(description, "\t", "    "))
	if !hasMarkup(text) || strings.Count(text, "|")*strings.Count(text, "\n") > maxCells {
		return paragraphs(text)
	}
	return parseMarkdown(text)
}

// ParseLine reads a short message, which has only code and links. Its line breaks mean nothing.
func ParseLine(message string) Line {
	text := Unwrap(Printable(message))
	if !strings.Contains(text, "`") && !strings.Contains(text, "](") {
		return withLinks(nil, Span{Text: text})
	}
	source := source(text)
	return source.line(messageParser().Parse(source).FirstChild())
}

// Unwrap joins lines with one space. The spaces within a line stay.
func Unwrap(text string) string {
	if !strings.Contains(text, "\n") {
		return strings.Trim(text, " ")
	}
	var b strings.Builder
	b.Grow(len(text))
	for line := range strings.SplitSeq(text, "\n") {
		if line = strings.Trim(line, " \t\r"); line != "" && b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(line)
	}
	return b.String()
}

// hasMarkup is false for most descriptions, which are then read several times as fast. A fuzz test holds the two ways together.
func hasMarkup(text string) bool {
	if strings.ContainsAny(text, "`*_|") || strings.Contains(text, "](") {
		return true
	}
	for line := range strings.Lines(text) {
		if c := line[0]; (c|0x20 < 'a' || c|0x20 > 'z') && c != '\n' && c != '(' && c != '"' {
			return true
		}
	}
	return false
}

func paragraphs(text string) (t Text) {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if l := withLinks(nil, Span{Text: Unwrap(paragraph)}); l != nil {
			t = append(t, Block{Line: l})
		}
	}
	return t
}

func parseMarkdown(text string) Text {
	source := source(commonMark(text))
	return source.blocks(descriptionParser().Parse(source))
}

// A source is the text to which the nodes of a syntax tree point.
type source []byte

func (s source) blocks(parent ast.Node) (t Text) {
	for node := range parent.Children() {
		switch node := node.(type) {
		case *ast.CodeBlock:
			if lines := dedented(strings.Split(node.Value.Str(s), "\n")); len(lines) > 0 {
				t = append(t, Block{Kind: Preformatted, Code: lines})
			}
		case *ast.List:
			t = append(t, s.list(node))
		case *tables.Table:
			t = append(t, Block{Kind: Table, Rows: s.rows(node)})
		default:
			if l := s.paragraph(node); l != nil {
				t = append(t, Block{Line: l})
			}
		}
	}
	return t
}

// paragraph makes a heading strong text, so that it takes no anchor. As in Go, a heading is a line with a blank one on each side.
func (s source) paragraph(node ast.Node) Line {
	l := s.line(node)
	if p, ok := node.(*ast.Paragraph); !ok || len(p.Source()) != 1 || len(l) == 0 || l[0].Code {
		return l
	}
	if marks, title, _ := strings.Cut(l[0].Text, " "); marks != "" && strings.Trim(marks, "#") == "" && title != "" {
		l[0].Text = title
		for i := range l {
			l[i].Strong = true
		}
	}
	return l
}

func (s source) list(node *ast.List) Block {
	b := Block{Kind: List, Ordered: node.IsOrdered()}
	if b.Ordered {
		b.Start = node.Start
	}
	for item := range node.Children() {
		b.Items = append(b.Items, s.blocks(item))
	}
	return b
}

func (s source) rows(parent ast.Node) (rows [][]Line) {
	for node := range parent.Children() {
		if node.Kind() == tables.KindTableBody {
			return append(rows, s.rows(node)...)
		}
		var cells []Line
		for cell := range node.Children() {
			l := s.line(cell)
			for i := range l {
				l[i].Text = strings.ReplaceAll(l[i].Text, `\|`, "|")
			}
			cells = append(cells, l)
		}
		rows = append(rows, cells)
	}
	return rows
}

func (s source) line(parent ast.Node) Line {
	var b lineBuilder
	s.addSpans(&b, parent, Span{})
	b.flush()
	return b.line
}

// addSpans takes text as it is written. In a description, a backslash or an entity is more often meant as it is than as an escape.
func (s source) addSpans(b *lineBuilder, parent ast.Node, style Span) {
	for node := range parent.Children() {
		inner := style
		switch node := node.(type) {
		case *ast.Text:
			b.add(style, node.Value.Str(s))
			switch {
			case node.HardLineBreak():
				// No line ends in spaces, so this one ends in a backslash.
				b.add(style, `\ `)
			case node.SoftLineBreak():
				b.add(style, " ")
			}
		case *ast.CodeSpan:
			inner.Code = true
			b.add(inner, node.Value.Value(s))
		case *ast.Emphasis:
			inner.Emphasis = true
		case *ast.Strong:
			inner.Strong = true
		case *ast.Link:
			address := node.Destination.Value(s)
			if inner.URL = Address(address); inner.URL == "" || !node.HasChildren() {
				s.addSpans(b, node, style)
				b.add(style, " ("+Unwrap(Printable(address))+")")
				continue
			}
		}
		s.addSpans(b, node, inner)
	}
}

// A lineBuilder joins the pieces of text that have one style.
type lineBuilder struct {
	line  Line
	style Span
	text  strings.Builder
}

func (b *lineBuilder) add(style Span, text string) {
	if text == "" {
		return
	}
	if style != b.style {
		b.flush()
	}
	b.style = style
	b.text.WriteString(text)
}

func (b *lineBuilder) flush() {
	span := b.style
	span.Text = b.text.String()
	b.line = withLinks(b.line, span)
	b.text.Reset()
}

// dedented returns lines without their common indentation and the blank lines around them.
func dedented(lines []string) (code []string) {
	least := -1
	for _, line := range lines {
		line = strings.TrimRight(line, " ")
		if line != "" && (least < 0 || indentOf(line) < least) {
			least = indentOf(line)
		}
		if least >= 0 {
			code = append(code, line)
		}
	}
	for i, line := range slices.Backward(code) {
		if line == "" && i == len(code)-1 {
			code = code[:i]
		} else {
			code[i] = line[min(least, len(line)):]
		}
	}
	return code
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
