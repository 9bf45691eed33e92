// Package markdown lays a reference out as Markdown that reads the same on GitHub, in MkDocs and as MDX.
//
// Links use the anchors that all three derive from headings, so no two headings of a page are the same.
package markdown

import (
	"bytes"
	"fmt"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/gen/docs/prose"
	"github.com/crdwright/crdwright/internal/gen/docs/reference"
	"github.com/crdwright/crdwright/internal/parallel"
)

// A Page is the content of a file, without its title.
type Page struct {
	Name, Title string
	Body        []byte
}

// Heading returns the line with which a page shows its title.
func Heading(title string) string { return "# " + strings.ReplaceAll(escape(title), " #", ` \#`) }

// Pages returns an index, and a page for each version of a group.
func Pages(r *reference.Reference) []Page {
	cells := &sync.Map{}
	inGroup := func(k *reference.Kind) string { return k.Page.Version + ".md#" + reference.Anchor(k.Heading()) }
	pages := parallel.Map(r.Pages, func(p *reference.Page) Page {
		w := &writer{cells: cells, level: "##", address: inGroup}
		w.navigation(p)
		w.chapter(p.Chapter())
		return Page{fileName(p), p.String(), w.Bytes()}
	})
	w := &writer{address: func(k *reference.Kind) string { return k.Page.Group + "/" + inGroup(k) }}
	w.index(r, fileName)
	return append(pages, Page{"index.md", r.Title, w.Bytes()})
}

// OnePage returns the whole reference as the body of one file.
func OnePage(r *reference.Reference) []byte {
	book, cells := r.Book(), &sync.Map{}
	w := &writer{address: book.Address}
	if len(r.Pages) > 1 {
		w.index(r, func(p *reference.Page) string { return "#" + reference.Anchor(p.String()) })
	}
	chapters := parallel.Map(book.Chapters, func(c *reference.Chapter) []byte {
		w := &writer{cells: cells, level: "###", address: book.Address}
		w.block("## " + c.String())
		w.chapter(c)
		return w.Bytes()
	})
	return append(w.Bytes(), bytes.Join(chapters, nil)...)
}

func fileName(p *reference.Page) string { return p.Group + "/" + p.Version + ".md" }

type writer struct {
	bytes.Buffer
	// cells holds each description as a cell, under the address of its first block. Versions share most of theirs.
	cells *sync.Map
	// level opens the heading of a kind, and address leads from this file to a kind.
	level   string
	address func(*reference.Kind) string
}

func (w *writer) index(r *reference.Reference, addressOf func(*reference.Page) string) {
	w.WriteString("| API version | Kinds |\n| --- | --- |\n")
	for _, p := range r.Pages {
		var kinds []string
		for _, k := range p.Kinds {
			kinds = append(kinds, link(k.Name, w.address(k)))
		}
		fmt.Fprintf(w, "| %s | %s |\n", link(p.String(), addressOf(p)), strings.Join(kinds, ", "))
	}
	w.WriteString("\n")
}

func (w *writer) cell(t prose.Text) string {
	if len(t) == 0 {
		return ""
	}
	text, ok := w.cells.Load(&t[0])
	if !ok {
		text = cell(t)
		w.cells.Store(&t[0], text)
	}
	return text.(string)
}

// block writes text that is followed by a blank line, unless it is empty.
func (w *writer) block(text string) {
	if text != "" {
		w.WriteString(strings.TrimRight(text, "\n"))
		w.WriteString("\n\n")
	}
}

func (w *writer) navigation(p *reference.Page) {
	links := link("All groups", "../index.md")
	for _, other := range p.Versions {
		if len(p.Versions) > 1 {
			links += " · " + choose(other == p, "**"+p.Version+"**", link(other.Version, other.Version+".md"))
		}
	}
	w.block(links)
}

func (w *writer) chapter(c *reference.Chapter) {
	w.WriteString("| Kind | Description |\n| --- | --- |\n")
	for _, t := range c.Kinds {
		fmt.Fprintf(w, "| %s | %s |\n", inline(t.Link()), directed(t.Doc.Summary()))
	}
	w.WriteString("\n")
	for _, t := range c.Kinds {
		w.kind(t)
	}
	if len(c.Types) > 0 {
		w.block(w.level + " " + c.TypesHeading)
	}
	for _, t := range c.Types {
		w.otherType(t)
	}
}

func (w *writer) kind(t *reference.Type) {
	k := t.Kind
	w.block(w.level + " " + escape(t.Heading))
	w.block(strings.Join(flags(k.Field), " · "))
	if k.Warning != nil {
		w.block("> **Note:** " + inline(k.Warning))
	}
	w.block(blocks(t.Doc))
	w.block("- " + strings.Join(details(k.Details(w.address), k.Notes()), "\n- "))
	if k.Example != "" {
		w.block("A minimal object:")
		w.block(fenced("yaml", k.Example))
	}
	w.rules(t)
	w.rows(t)
}

func (w *writer) otherType(t *reference.Type) {
	w.block(w.level + "# " + escape(t.Heading))
	w.block(blocks(t.Doc))
	w.block(inline(t.Origin()))
	w.block("**Used in:** " + inline(t.Uses()))
	w.rules(t)
	w.rows(t)
	if len(t.Members) > 0 {
		w.WriteString("| Value | Description |\n| --- | --- |\n")
		for _, m := range t.Members {
			fmt.Fprintf(w, "| %s | %s |\n", inline(m.Line()), w.cell(m.Doc))
		}
		w.WriteString("\n")
	}
}

func (w *writer) rules(t *reference.Type) {
	if len(t.Rules) == 0 {
		return
	}
	w.block("**Rules:**")
	for _, l := range t.RuleLines() {
		w.WriteString("- " + atLineStart(directed(l)) + "\n")
	}
	w.WriteString("\n")
}

func (w *writer) rows(t *reference.Type) {
	if len(t.Rows) == 0 {
		return
	}
	w.WriteString("| Field | Description |\n| --- | --- |\n")
	for _, row := range t.Rows {
		w.WriteString("| " + code(row.Name) + lineBreak + inline(row.TypeLine()))
		for _, flag := range flags(row.Field) {
			w.WriteString(lineBreak + flag)
		}
		lines := details(row.Details(), row.Notes)
		if row.Constant != "" {
			lines = append([]string{code(row.Constant)}, lines...)
		}
		own, ofItems := row.Descriptions()
		w.WriteString(" | ")
		separator := ""
		for _, part := range []string{w.cell(own), w.cell(ofItems), strings.Join(lines, lineBreak)} {
			if part != "" {
				w.WriteString(separator)
				w.WriteString(part)
				// A list or a table ends its own line.
				isBlock := strings.HasSuffix(part, "</ul>") || strings.HasSuffix(part, "</ol>") || strings.HasSuffix(part, "</table>")
				separator = choose(isBlock, "", blankLine)
			}
		}
		w.WriteString(" |\n")
	}
	w.WriteString("\n")
}

func flags(f *reference.Field) (texts []string) {
	for _, flag := range f.Flags() {
		texts = append(texts, "**"+escape(flag.Text)+"**")
	}
	return texts
}

// details returns a line for each fact and each change.
func details(facts []reference.Fact, notes []string) (lines []string) {
	for _, f := range facts {
		lines = append(lines, "**"+f.Label()+":** "+directed(f.Text))
	}
	for _, text := range notes {
		lines = append(lines, "<em>"+escape(text)+"</em>")
	}
	return lines
}
