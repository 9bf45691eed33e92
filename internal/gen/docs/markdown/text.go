package markdown

import (
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/gen/docs/prose"
)

// escape returns Markdown that GitHub and Python-Markdown both render as the text, in a paragraph or a table.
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

func inline(l prose.Line) string {
	if len(l) == 1 && l[0] == (prose.Span{Text: l[0].Text}) {
		return escape(l[0].Text)
	}
	var b strings.Builder
	for i, s := range l {
		switch {
		case s.URL != "" && s.URL == s.Text && !strings.Contains(s.URL, "&"):
			b.WriteString("<" + s.URL + ">")
		case s.URL != "":
			b.WriteString(link(escape(s.Text), s.URL))
		case s.Code && i > 0 && (l[i-1].Code || strings.HasSuffix(l[i-1].Text, `\`)):
			b.WriteString(htmlCode(s.Text))
		case s.Code:
			b.WriteString(code(s.Text))
		default:
			b.WriteString(escape(s.Text))
		}
	}
	return b.String()
}

// paragraph is inline for the start of a line, where more characters have a meaning.
func paragraph(l prose.Line) string {
	text := inline(l)
	i := len(text) - len(strings.TrimLeft(text, "0123456789"))
	if i < len(text) && strings.IndexByte(choose(i > 0, ".)", "#+-=:!?"), text[i]) >= 0 {
		return text[:i] + entity(text[i]) + text[i+1:]
	}
	return text
}

// blocks returns a description as paragraphs, each followed by a blank line.
func blocks(t prose.Text) string {
	var b strings.Builder
	for i, block := range t {
		switch block.Kind {
		case prose.Preformatted:
			b.WriteString(fenced("", strings.Join(block.Code, "\n")+"\n"))
		case prose.Item:
			b.WriteString("- " + paragraph(numbered(block)) + "\n")
		default:
			b.WriteString(paragraph(block.Line) + "\n")
		}
		if block.Kind != prose.Item || i+1 == len(t) || t[i+1].Kind != prose.Item {
			b.WriteString("\n")
		}
	}
	return b.String()
}

func numbered(item prose.Block) prose.Line {
	if item.Number == "" {
		return item.Line
	}
	return prose.Join(prose.Plain(item.Number+" "), item.Line)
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
	for i, block := range t {
		if i > 0 {
			b.WriteString(choose(block.Kind == prose.Item, "<br>", "<br><br>"))
		}
		switch {
		case block.Kind == prose.Preformatted:
			for j, line := range block.Code {
				text := strings.TrimLeft(line, " ")
				b.WriteString(choose(j > 0, "<br>", "") + strings.Repeat("&nbsp;&nbsp;", len(line)-len(text)) + choose(text == "", "", code(text)))
			}
		case block.Kind == prose.Item && block.Number == "":
			b.WriteString("• " + inline(block.Line))
		default:
			b.WriteString(inline(numbered(block)))
		}
	}
	return b.String()
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
