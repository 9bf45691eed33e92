package markdown

import (
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/gen/docs/prose"
)

// Syntax is Markdown for templates. MDX has no HTML comments, so a comment is a link definition that nothing uses.
var Syntax = prose.Syntax{
	Inline:  func(l prose.Line) string { return atLineStart(directed(l)) },
	Blocks:  blocks,
	Cell:    cell,
	Comment: func(text string) string { return "[//]: # (" + text + ")" },
}

// MDX wants each tag closed.
const lineBreak, blankLine = "<br />", "<br /><br />"

// escape returns Markdown that GitHub, Python-Markdown and MDX all render as the text, in a paragraph or a table.
// It also hides the braces of Liquid and Jinja, which many sites run first.
func escape(text string) string {
	text = prose.Printable(text)
	if !strings.ContainsAny(text, "_\\*[]!<>&\n`|~${") && !strings.Contains(text, "www.") && !strings.Contains(text, "://") {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && (text[i] == ' ' || isAlphanumeric(text[i])) {
			i++
		}
		b.WriteString(text[start:i])
		if i == len(text) {
			break
		}
		switch c := text[i]; {
		case c == '_' && i > 0 && i+1 < len(text) && isAlphanumeric(text[i-1]) && isAlphanumeric(text[i+1]):
			b.WriteByte(c)
		case c == '\\' || c == '*' || c == '_' || c == '[' || c == ']' || c == '!' && i+1 == len(text):
			b.WriteByte('\\')
			b.WriteByte(c)
		case c == '<':
			b.WriteString("&lt;")
		case c == '>':
			b.WriteString("&gt;")
		case c == '&':
			b.WriteString("&amp;")
		case c == '\n':
			b.WriteByte(' ')
		// GitHub would make a link of what follows "www." or "://", escapes and all.
		case strings.IndexByte("`|~${", c) >= 0, c == '.' && strings.HasSuffix(text[:i], "www"), c == ':' && strings.HasPrefix(text[i:], "://"):
			b.WriteString(entity(c))
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}

func entity(c byte) string { return "&#" + strconv.Itoa(int(c)) + ";" }

func isAlphanumeric(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// code returns a code span. The dialects differ on pipes, backticks and backslashes in one, so those get HTML.
func code(text string) string {
	text = prose.Printable(text)
	hasTemplate := strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#")
	if text == "" || hasTemplate || strings.ContainsAny(text, "`|\n") || text != strings.TrimSpace(text) || strings.HasSuffix(text, `\`) {
		return htmlCode(text)
	}
	return "`" + text + "`"
}

func htmlCode(text string) string { return "<code>" + escape(text) + "</code>" }

func link(label, url string) string {
	return "[" + label + "](" + strings.ReplaceAll(url, "&", "&amp;") + ")"
}

// inline writes emphasis as HTML, since the dialects differ on where stars may stand. MDX has no links in angle brackets.
func inline(l prose.Line) string {
	var b strings.Builder
	for i, s := range l {
		var text string
		switch {
		// Python-Markdown would count the brackets within the code of a link.
		case s.Code && (s.URL != "" || i > 0 && (l[i-1].Code || strings.HasSuffix(l[i-1].Text, `\`))):
			text = htmlCode(s.Text)
		case s.Code:
			text = code(s.Text)
		case s.URL != "":
			text = escapeLabel(s.Text)
		default:
			text = escape(s.Text)
		}
		if s.URL != "" {
			text = link(text, s.URL)
		}
		if s.Emphasis {
			text = "<em>" + text + "</em>"
		}
		if s.Strong {
			text = "<strong>" + text + "</strong>"
		}
		if len(l) == 1 {
			return text
		}
		b.WriteString(text)
	}
	return b.String()
}

// escapeLabel leaves an address legible. No dialect makes a link within a link.
func escapeLabel(text string) string {
	if scheme, rest, ok := strings.Cut(text, "://"); ok {
		return escape(scheme) + "://" + escape(rest)
	}
	return escape(text)
}

// directed is inline for a whole paragraph.
func directed(l prose.Line) string {
	if l.IsRightToLeft() {
		return `<span dir="rtl">` + inline(l) + "</span>"
	}
	return inline(l)
}

// atLineStart escapes what has a meaning only there. MDX takes a line that starts with import or export for JavaScript.
func atLineStart(text string) string {
	text = strings.TrimLeft(text, " ")
	i := len(text) - len(strings.TrimLeft(text, "0123456789"))
	isScript := strings.HasPrefix(text, "import") || strings.HasPrefix(text, "export")
	if isScript && (len(text) == len("import") || text[len("import")] == ' ') {
		return entity(text[0]) + text[1:]
	}
	if i < len(text) && strings.IndexByte(choose(i > 0, ".)", "#+-=:!?"), text[i]) >= 0 {
		return text[:i] + entity(text[i]) + text[i+1:]
	}
	return text
}

// blocks returns a description on lines of its own.
func blocks(t prose.Text) string {
	var b strings.Builder
	for i, block := range t {
		b.WriteString(choose(i > 0, "\n", ""))
		switch block.Kind {
		case prose.Preformatted:
			b.WriteString(fenced("", strings.Join(block.Code, "\n")+"\n"))
		case prose.List:
			writeList(&b, block, "")
		case prose.Table:
			for j, row := range block.Rows {
				for _, l := range row {
					b.WriteString("| " + directed(l) + " ")
				}
				b.WriteString("|\n" + choose(j == 0, strings.Repeat("| --- ", len(row))+"|\n", ""))
			}
		default:
			b.WriteString(atLineStart(directed(block.Line)) + "\n")
		}
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// writeList keeps each item on one line, but for a list at its end. The dialects differ on other blocks within an item.
func writeList(b *strings.Builder, list prose.Block, indent string) {
	for i, item := range list.Items {
		mark, number := "- ", ""
		switch {
		case list.Ordered && list.Start == 1 && len(list.Items) < 100:
			mark = strconv.Itoa(i+1) + ". "
		case list.Ordered:
			// Python-Markdown counts each list from 1.
			number = strconv.Itoa(list.Start+i) + ". "
		}
		var inner prose.Text
		if last := len(item) - 1; last > 0 && item[last].Kind == prose.List {
			item, inner = item[:last], item[last:]
		}
		// A line that starts with <ul> or <table> would be raw HTML to its end.
		opening := choose(len(item) == 0 || item[0].Kind != prose.Paragraph, "&nbsp;", "")
		b.WriteString(indent + mark + atLineStart(number+opening+cell(item)) + "\n")
		for _, block := range inner {
			writeList(b, block, indent+"    ")
		}
	}
}

func fenced(language, lines string) string {
	fence := "```"
	for strings.Contains(lines, fence) {
		fence += "`"
	}
	return fence + language + "\n" + lines + fence + "\n"
}

// cell returns a description on one line, for a table.
func cell(t prose.Text) string {
	var b strings.Builder
	writeCell(&b, t)
	return b.String()
}

func writeCell(b *strings.Builder, t prose.Text) {
	isText := func(block prose.Block) bool { return block.Kind == prose.Paragraph || block.Kind == prose.Preformatted }
	for i, block := range t {
		if i > 0 && isText(t[i-1]) && isText(block) {
			b.WriteString(blankLine)
		}
		switch block.Kind {
		case prose.Preformatted:
			for j, line := range block.Code {
				text := strings.TrimLeft(line, " ")
				indent := strings.Repeat("&nbsp;&nbsp;", len(line)-len(text))
				b.WriteString(choose(j > 0, lineBreak, "") + indent + choose(text == "", "", code(text)))
			}
		case prose.List:
			tag := choose(block.Ordered, "ol", "ul")
			b.WriteString("<" + tag + choose(block.Ordered && block.Start != 1, ` start="`+strconv.Itoa(block.Start)+`">`, ">"))
			for _, item := range block.Items {
				b.WriteString("<li>")
				writeCell(b, item)
				b.WriteString("</li>")
			}
			b.WriteString("</" + tag + ">")
		case prose.Table:
			b.WriteString("<table><tbody>")
			for j, row := range block.Rows {
				tag := choose(j == 0, "th>", "td>")
				b.WriteString("<tr>")
				for _, l := range row {
					b.WriteString("<" + tag + directed(l) + "</" + tag)
				}
				b.WriteString("</tr>")
			}
			b.WriteString("</tbody></table>")
		default:
			b.WriteString(directed(block.Line))
		}
	}
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
