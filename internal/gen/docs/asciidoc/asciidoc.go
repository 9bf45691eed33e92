// Package asciidoc has the template of the reference in AsciiDoc, and writes prose so that Asciidoctor takes all of it for text.
package asciidoc

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/gen/docs/prose"
)

// Template is a template like those of users.
//
//go:embed reference.adoc.tmpl
var Template string

// Syntax is AsciiDoc. A cell needs the style a, as in a|.
var Syntax = prose.Syntax{
	Inline:  paragraph,
	Blocks:  func(t prose.Text) string { return blocks(t, "|") },
	Cell:    func(t prose.Text) string { return blocks(t, "!") },
	Comment: func(text string) string { return "// " + text },
}

// escape writes a character reference for each sign that could be markup, or that Asciidoctor would replace by a typographer's.
// AsciiDoc's backslash works only before markup that would otherwise take effect.
func escape(text string) string {
	text = prose.Printable(text)
	var b strings.Builder
	for i := range len(text) {
		switch {
		case text[i] == '\n':
			b.WriteByte(' ')
		case isInert(text, i):
			b.WriteByte(text[i])
		default:
			b.WriteString("&#" + strconv.Itoa(int(text[i])) + ";")
		}
	}
	return b.String()
}

// isInert reports whether the character at a position has no meaning there, whatever stands around the text.
func isInert(text string, i int) bool {
	before, after := text[:i], text[i+1:]
	endsWord := before != "" && isAlphanumeric(before[len(before)-1])
	startsWord := after != "" && isAlphanumeric(after[0])
	switch c := text[i]; c {
	case ' ', ',', '/', '?', '%', ')':
		return true
	case '.':
		return !strings.HasPrefix(after, ".")
	case '-', '_':
		return endsWord && startsWord
	case ':':
		return endsWord && strings.HasPrefix(after, " ")
	case ';':
		return endsWord
	case '"':
		return before != "" && after != ""
	case '(':
		return startsWord && !strings.HasPrefix(after, "C)") && !strings.HasPrefix(after, "R)") && !strings.HasPrefix(after, "TM)")
	default:
		return isAlphanumeric(c) || c >= 0x80
	}
}

func isAlphanumeric(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// nothing is an attribute without text. It keeps apart what would be markup together.
const nothing = "{empty}"

func inline(l prose.Line) string {
	var b strings.Builder
	for _, s := range l {
		text := escape(s.Text)
		if text == "" {
			continue
		}
		if s.Code {
			text = "``" + text + "``"
		}
		switch anchor, isLocal := strings.CutPrefix(s.URL, "#"); {
		case isLocal:
			text = "<<" + anchor + "," + text + ">>"
		case s.URL != "":
			text = "link:$$" + s.URL + "$$[" + strings.ReplaceAll(text, `"`, "&#34;") + "]"
		}
		if s.Emphasis {
			text = "__" + text + "__"
		}
		if s.Strong {
			text = "**" + text + "**"
		}
		// The label of a link would be the attributes of formatted text after it.
		if strings.HasSuffix(b.String(), "]") && (s.Code || s.Emphasis || s.Strong) {
			b.WriteString(nothing)
		}
		b.WriteString(text)
	}
	return b.String()
}

// paragraph keeps a line from starting a list or a note, as "a. " and "NOTE: " would.
func paragraph(l prose.Line) string {
	text := inline(l)
	word, _, _ := strings.Cut(text, " ")
	if text != "" && (word == "" || strings.ContainsAny(word[:1], "./*") || strings.ContainsAny(word[len(word)-1:], ".):")) {
		return nothing + text
	}
	return text
}

// blocks takes the separator of a table's cells, which is ! within another table.
func blocks(t prose.Text, separator string) string {
	var parts []string
	for i, b := range t {
		text := block(b, separator, 1)
		if b.Kind == prose.List && i > 0 && t[i-1].Kind == prose.List {
			// Without attributes, it would go on with the list before.
			text = "[]\n" + text
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "\n\n")
}

func block(b prose.Block, separator string, depth int) string {
	var lines []string
	switch b.Kind {
	case prose.Preformatted:
		return listing(b.Code)
	case prose.List:
		mark := "*"
		if b.Ordered {
			mark = "."
		}
		if b.Ordered && b.Start != 1 {
			lines = append(lines, "[start="+strconv.Itoa(b.Start)+"]")
		}
		for _, item := range b.Items {
			lines = append(lines, strings.Repeat(mark, depth)+" "+listItem(item, separator, depth))
		}
	case prose.Table:
		lines = append(lines, "[%header]", separator+"===")
		for _, row := range b.Rows {
			text := ""
			for _, l := range row {
				text += separator + inline(l) + " "
			}
			lines = append(lines, strings.TrimSuffix(text, " "))
		}
		lines = append(lines, separator+"===")
	default:
		return cmp.Or(paragraph(b.Line), nothing)
	}
	return strings.Join(lines, "\n")
}

func listItem(item prose.Text, separator string, depth int) string {
	if len(item) == 0 || item[0].Kind != prose.Paragraph {
		item = slices.Concat(prose.Text{{}}, item)
	}
	var b strings.Builder
	for i, inner := range item {
		switch {
		case i == 0:
		case inner.Kind == prose.List:
			b.WriteString("\n")
		case item[i-1].Kind == prose.List:
			// The blank line leads back from the inner list.
			b.WriteString("\n\n+\n")
		default:
			b.WriteString("\n+\n")
		}
		b.WriteString(block(inner, separator, depth+1))
	}
	return b.String()
}

// listing escapes its lines if one could be a directive such as include::, a callout, a comment, a cell or the end of the block.
func listing(lines []string) string {
	isActive := func(line string) bool {
		return strings.Contains(line, "::") || strings.ContainsAny(line, "<|!") ||
			strings.HasPrefix(line, "//") || strings.HasPrefix(line, "----")
	}
	if !slices.ContainsFunc(lines, isActive) {
		return "----\n" + strings.Join(lines, "\n") + "\n----"
	}
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(strings.ReplaceAll(escape(line), "//", "&#47;/") + "\n")
	}
	return "[subs=\"specialchars,replacements\"]\n----\n" + b.String() + "----"
}
