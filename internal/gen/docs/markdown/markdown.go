// Package markdown lays a reference out as Markdown that reads the same on GitHub and in MkDocs.
//
// Links use the anchors that both derive from headings, so no two headings of a page are the same.
package markdown

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/docs/prose"
	"github.com/crdwright/crdwright/internal/gen/docs/reference"
	"github.com/crdwright/crdwright/internal/parallel"
)

const notice = "<!-- " + reference.Notice + " -->\n\n"

// Render returns an index, and a page for each version of a group.
func Render(r *reference.Reference) []gen.File {
	cells := &sync.Map{}
	return append(parallel.Map(r.Pages, func(p *reference.Page) gen.File {
		w := &pageWriter{cells: cells}
		w.page(p)
		return gen.File{Name: fileName(p), Data: append(bytes.TrimRight(w.Bytes(), "\n"), '\n')}
	}), gen.File{Name: "index.md", Data: index(r)})
}

func fileName(p *reference.Page) string { return p.Group + "/" + p.Version + ".md" }

func anchor(name string) string { return "#" + strings.ToLower(name) }

func index(r *reference.Reference) []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "%s# %s\n\n| API version | Kinds |\n| --- | --- |\n", notice, strings.ReplaceAll(escape(r.Title), " #", ` \#`))
	for _, p := range r.Pages {
		var kinds []string
		for _, k := range p.Kinds {
			kinds = append(kinds, link(k.Name, fileName(p)+anchor(k.Heading())))
		}
		fmt.Fprintf(&b, "| %s | %s |\n", link(p.String(), fileName(p)), strings.Join(kinds, ", "))
	}
	return b.Bytes()
}

type pageWriter struct {
	bytes.Buffer
	// cells holds each description as a cell, under the address of its first block. Versions share most of theirs.
	cells *sync.Map
}

func (w *pageWriter) cell(t prose.Text) string {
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
func (w *pageWriter) block(text string) {
	if text != "" {
		w.WriteString(strings.TrimRight(text, "\n"))
		w.WriteString("\n\n")
	}
}

func (w *pageWriter) page(p *reference.Page) {
	kinds, others := p.Types()
	w.WriteString(notice)
	w.block("# " + p.String())
	navigation := link("All groups", "../index.md")
	for _, other := range p.Versions {
		if len(p.Versions) > 1 {
			navigation += " · " + choose(other == p, "**"+p.Version+"**", link(other.Version, other.Version+".md"))
		}
	}
	w.block(navigation)
	w.WriteString("| Kind | Description |\n| --- | --- |\n")
	for _, t := range kinds {
		fmt.Fprintf(w, "| %s | %s |\n", typeLink(t), inline(t.Doc.Summary()))
	}
	w.WriteString("\n")
	for _, t := range kinds {
		w.kind(t)
	}
	if len(others) > 0 {
		w.block("## Types")
	}
	for _, t := range others {
		w.otherType(t)
	}
}

func typeLink(t *reference.Type) string { return link(escape(t.Name), anchor(t.Name)) }

func (w *pageWriter) kind(t *reference.Type) {
	k := t.Kind
	w.block("## " + escape(t.Name))
	if k.Warning != nil {
		w.block("> **Note:** " + inline(k.Warning))
	}
	w.block(blocks(t.Doc))
	lines := factLines(slices.Concat(k.About, k.Facts)...)
	var versions []string
	for _, other := range k.Versions {
		if other != k {
			versions = append(versions, link(other.Page.Version, other.Page.Version+".md"+anchor(other.Heading())))
		}
	}
	if versions != nil {
		lines = append(lines, "**Other versions:** "+strings.Join(versions, ", "))
	}
	for _, c := range k.Changes {
		if c.Text != "" {
			lines = append(lines, note(c.Text))
		}
	}
	w.block("- " + strings.Join(lines, "\n- "))
	if k.Example != "" {
		w.block("A minimal object:")
		w.block(fenced("yaml", k.Example))
	}
	w.rules(t)
	w.rows(t)
}

func (w *pageWriter) otherType(t *reference.Type) {
	w.block("### " + escape(t.Name))
	w.block(blocks(t.Doc))
	if named := t.Paths[0].Named; named != nil && named.URL != "" {
		w.block("This is " + link(escape(named.Name), named.URL) + ", with the constraints of this API.")
	}
	var uses []string
	for _, row := range t.UsedIn {
		uses = append(uses, link(escape(row.Owner.Name+"."+row.Name), anchor(row.Owner.Name)))
	}
	w.block("**Used in:** " + strings.Join(uses, ", "))
	w.rules(t)
	w.rows(t)
	if len(t.Members) > 0 {
		w.WriteString("| Value | Description |\n| --- | --- |\n")
		for _, m := range t.Members {
			fmt.Fprintf(w, "| %s | %s |\n", code(m.Value), w.cell(m.Doc))
		}
		w.WriteString("\n")
	}
}

func (w *pageWriter) rules(t *reference.Type) {
	if len(t.Rules) == 0 {
		return
	}
	w.block("**Rules:**")
	for _, r := range t.Rules {
		w.WriteString("- " + paragraph(prose.Join(prose.Plain(choose(r.OnUpdate, "On update: ", "")), r.Line())) + "\n")
	}
	w.WriteString("\n")
}

func (w *pageWriter) rows(t *reference.Type) {
	if len(t.Rows) == 0 {
		return
	}
	w.WriteString("| Field | Description |\n| --- | --- |\n")
	for _, row := range t.Rows {
		fmt.Fprintf(w, "| %s<br>%s", code(row.Name), typeOf(row))
		for _, flag := range row.Flags() {
			w.WriteString("<br>**" + flag + "**")
		}
		parts := []string{w.cell(row.Doc), "", strings.Join(details(row), "<br>")}
		if row.Type == nil && row.Named == nil {
			parts[1] = w.cell(row.ItemDoc)
		}
		fmt.Fprintf(w, " | %s |\n", strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "<br><br>"))
	}
	w.WriteString("\n")
}

func typeOf(row *reference.Row) string {
	switch {
	case row.Type != nil && len(row.Fields) == 0:
		return row.Prefix() + typeLink(row.Type) + " (" + escape(row.JSONType) + ")"
	case row.Type != nil:
		return row.Prefix() + typeLink(row.Type)
	case row.Named != nil && row.Named.URL != "":
		return row.Prefix() + link(escape(row.Named.Name), row.Named.URL)
	}
	return row.Prefix() + escape(row.JSONType)
}

// details returns a line for each thing that the server enforces on a field, and for each change.
func details(row *reference.Row) (lines []string) {
	if row.Constant != "" {
		lines = append(lines, code(row.Constant))
	}
	if len(row.Members) > 0 {
		var values []string
		for _, m := range row.Members {
			values = append(values, code(m.Value))
		}
		lines = append(lines, "**One of:** "+strings.Join(values, ", "))
	}
	lines = append(lines, factLines(row.Facts...)...)
	for _, r := range row.Rules {
		lines = append(lines, factLines(reference.Fact{Name: "Rule", Scope: row.Scope(r), Text: r.Line()})...)
	}
	for _, text := range row.Notes {
		lines = append(lines, note(text))
	}
	return lines
}

func factLines(facts ...reference.Fact) (lines []string) {
	for _, f := range facts {
		lines = append(lines, "**"+f.Label()+":** "+inline(f.Text))
	}
	return lines
}

func note(change string) string { return "<em>" + escape(change) + "</em>" }
