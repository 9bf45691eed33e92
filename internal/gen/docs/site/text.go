package site

import (
	"strings"

	"github.com/crdwright/crdwright/internal/gen/docs/prose"
)

// Syntax is HTML, for templates.
var Syntax = prose.Syntax{
	Inline:  func(l prose.Line) string { return string(inline(l)) },
	Blocks:  blocks,
	Cell:    blocks,
	Comment: func(text string) string { return "<!-- " + text + " -->" },
}

func blocks(t prose.Text) string {
	var w pageWriter
	w.blocks(t)
	return w.String()
}

func (w *pageWriter) blocks(t prose.Text) {
	for _, b := range t {
		switch b.Kind {
		case prose.Preformatted:
			w.printf("<pre>%s</pre>", strings.Join(b.Code, "\n"))
		case prose.List:
			w.list(b)
		case prose.Table:
			w.table(b.Rows)
		default:
			w.element("p", b.Line)
		}
	}
}

func (w *pageWriter) element(tag markup, l prose.Line) {
	w.printf("<%[1]s%[2]s>%[3]s</%[1]s>", tag, direction(l), inline(l))
}

func direction(l prose.Line) markup { return attributeIf(l.IsRightToLeft(), `dir="rtl"`) }

func (w *pageWriter) list(b prose.Block) {
	// first is the paragraph with which an item opens, or nil.
	first := func(item prose.Text) prose.Line {
		if len(item) == 0 {
			return nil
		}
		return item[0].Line
	}
	tag := markup("ul")
	if b.Ordered {
		tag = "ol"
	}
	w.printf("<%s%s", tag, direction(first(b.Items[0])))
	if b.Ordered && b.Start != 1 {
		w.printf(` start="%d"`, b.Start)
	}
	w.printf(">")
	for _, item := range b.Items {
		w.printf("<li%s>%s", direction(first(item)), inline(first(item)))
		if first(item) != nil {
			item = item[1:]
		}
		w.blocks(item)
		w.printf("</li>")
	}
	w.printf("</%s>", tag)
}

func (w *pageWriter) table(rows [][]prose.Line) {
	w.printf("<table>")
	tag := markup("th")
	for _, row := range rows {
		w.printf("<tr>")
		for _, l := range row {
			w.element(tag, l)
		}
		w.printf("</tr>")
		tag = "td"
	}
	w.printf("</table>")
}

func inline(l prose.Line) markup {
	var b strings.Builder
	for _, s := range l {
		text := escape(s.Text)
		if s.Code {
			text = "<code>" + text + "</code>"
		}
		if s.URL != "" {
			text = `<a href="` + escape(s.URL) + `">` + text + "</a>"
		}
		if s.Emphasis {
			text = "<em>" + text + "</em>"
		}
		if s.Strong {
			text = "<strong>" + text + "</strong>"
		}
		b.WriteString(string(text))
	}
	return markup(b.String())
}
