package site

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/docs/prose"
	"github.com/crdwright/crdwright/internal/gen/docs/reference"
)

func (w *pageWriter) kind(k *reference.Kind, history []reference.ReleaseNotes) {
	w.printf(`<div class="title"><div><p class="group">%s</p><h1>%s</h1>`, k.Page.Group, breakable(k.Name))
	w.flags(k.Flags())
	w.printf("</div>\n")
	w.printf(`<nav class="versions" aria-label="Versions">`)
	for _, v := range k.Versions {
		w.versionLink(v, v == k)
	}
	w.printf("</nav></div>\n")
	if k.Warning != nil {
		w.printf(`<p class="warning" role="note"%s>%s</p>`+"\n", direction(k.Warning), inline(k.Warning))
	}
	w.printf(`<div class="lead">`)
	w.description(k.Doc)
	w.changes(k.Changes)
	w.kindHistory(history)
	w.printf("</div>\n" + `<div class="panels"><section class="panel"><h2>Resource</h2><dl>`)
	w.facts(k.About)
	w.printf("</dl></section>\n")
	if k.Example != "" {
		w.printf(`<section class="panel example"><h2>Minimal example</h2><button class="copy" type="button" aria-live="polite">Copy</button>`)
		w.printf(`<pre tabindex="0"><code>%s</code></pre></section>`+"\n", highlight(k.Example))
	}
	w.printf("</div>\n" + `<div class="bar"><h2 id="page:fields">Fields</h2>`)
	w.printf(`<button class="expand" type="button">Open all</button><button class="collapse" type="button">Close all</button></div>` + "\n")
	w.trail(k)
	w.constraints(k.Value)
	w.fields(k.Fields, "")
	w.outline(k)
}

// trail writes the bar that takes over from the title once that is out of view. site.js fills in the path.
func (w *pageWriter) trail(k *reference.Kind) {
	w.printf(`<div class="trail" hidden><nav aria-label="Enclosing fields"></nav><span class="version">%s</span>`, k.Page.Version)
	switch {
	case !k.Version.Served:
		w.printf(`<span class="flag deprecated">not served</span>`)
	case k.Version.Deprecated:
		w.printf(`<span class="flag deprecated" title="%s">deprecated</span>`, k.Warning.String())
	default:
		w.flags(k.Flags())
	}
	w.printf("</div>")
}

func (w *pageWriter) flags(flags []reference.Flag) {
	for _, flag := range flags {
		w.printf(` <span class="flag %s">%s</span>`, flag.Class, flag.Text)
	}
}

func (w *pageWriter) versionLink(v *reference.Kind, isCurrent bool) {
	w.printf(`<a href="%s"%s`, w.root+fileName(v), attributeIf(isCurrent, ariaCurrent))
	if v.Warning != nil {
		w.printf(` class="retired" title="%s"`, v.Warning.String())
	}
	w.printf(">%s</a>", v.Page.Version)
}

// outline lists the first two levels of the tree, for the margin of a wide window.
func (w *pageWriter) outline(k *reference.Kind) {
	w.printf(`<nav class="outline" aria-label="On this page"><h2>On this page</h2>`)
	for _, f := range k.Fields {
		if f.Constant != "" {
			continue
		}
		w.printf(`<a href="#%s">%s</a>`, idPart(f.Name), breakable(f.Name))
		for _, child := range f.Fields {
			w.printf(`<a class="inner" href="#%s.%s">%s</a>`, idPart(f.Name), idPart(child.Name), breakable(child.Name))
		}
	}
	w.printf("</nav>\n")
}

// highlight marks the keys of YAML.
func highlight(yaml string) markup {
	var b strings.Builder
	for line := range strings.Lines(yaml) {
		text := strings.TrimLeft(line, " -")
		b.WriteString(line[:len(line)-len(text)])
		if end := strings.IndexByte(text, ':'); end > 0 && !strings.ContainsAny(text[:end], ` "'`) && strings.ContainsAny(text[end+1:end+2], " \n") {
			b.WriteString("<b>" + string(escape(text[:end])) + "</b>")
			text = text[end:]
		}
		b.WriteString(string(escape(text)))
	}
	return markup(b.String())
}

// idPart returns a field's name as it stands in an id. site.js does the same.
func idPart(name string) string {
	var b strings.Builder
	for _, c := range []byte(name) {
		if c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '-' || c == '_' {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "~%02X", c)
		}
	}
	if name == "" {
		return "~"
	}
	return b.String()
}

// fields writes a level of the tree. The id of a field is its path, as kubectl explain takes it.
func (w *pageWriter) fields(fields []*reference.Field, prefix string) {
	w.printf(`<ul class="fields">` + "\n")
	for _, f := range fields {
		id := prefix + idPart(f.Name)
		w.printf(`<li id="%[1]s"><div class="head"><a class="name" href="#%[1]s">%[2]s</a> <span class="type">%[3]s</span>`, id, f.Name, typeOf(f.Value))
		if f.Constant != "" {
			w.printf(" <code>%s</code>", f.Constant)
		}
		w.flags(f.Flags())
		w.printf("</div>")
		w.description(descriptionOf(f))
		w.constraints(f.Value)
		w.changes(f.Changes)
		if len(f.Fields) > 0 {
			w.printf(`<details class="children"%s><summary>%s</summary>`, attributeIf(id == "spec", "open"), diag.Count(len(f.Fields), "field"))
			w.fields(f.Fields, id+".")
			w.printf("</details>")
		}
		w.printf("</li>\n")
	}
	w.printf("</ul>")
}

// descriptionOf returns a field's description, and after it that of its type or its items if that adds to it.
func descriptionOf(f *reference.Field) prose.Text {
	more := f.ItemDoc
	if len(more) == 0 && f.Named != nil && f.Named.URL == "" && !strings.HasPrefix(f.Named.Package, "k8s.io/") {
		more = f.Named.Doc
	}
	// One sentence about a type mostly repeats that about its field.
	if len(more) == 0 || len(f.Doc) > 0 && (slices.Equal(f.Doc[0].Line, more[0].Line) || len(more) == 1 && slices.Equal(more.Summary(), more[0].Line)) {
		return f.Doc
	}
	return slices.Concat(f.Doc, more)
}

func typeOf(v *reference.Value) markup {
	switch {
	case v.Named != nil && v.Named.URL != "":
		return escape(v.Prefix()) + inline(prose.Link(v.Named.Name, v.Named.URL))
	case v.Named != nil && v.JSONType == "object":
		return escape(v.Prefix() + v.Named.Name)
	}
	return escape(v.Prefix() + v.JSONType)
}

// shown is about how many characters of a description stand before "More".
const shown = 240

func (w *pageWriter) description(t prose.Text) {
	size, cut := 0, len(t)
	for i, b := range t {
		size += b.Size()
		if i > 0 && size > shown && cut == len(t) && b.Kind == prose.Paragraph {
			cut = i
		}
	}
	if size < 2*shown {
		cut = len(t)
	}
	w.blocks(t[:cut])
	if cut < len(t) {
		w.printf(`<details class="more"><summary>More</summary>`)
		w.blocks(t[cut:])
		w.printf("</details>")
	}
}

func (w *pageWriter) facts(facts []reference.Fact) {
	for _, f := range facts {
		w.printf("<dt>%s</dt><dd>%s</dd>", f.Label(), inline(f.Text))
	}
}

func (w *pageWriter) constraints(v *reference.Value) {
	if len(v.Members)+len(v.Facts)+len(v.Rules) == 0 {
		return
	}
	w.printf("<dl>")
	w.members(v.Members)
	w.facts(v.Facts)
	for i, r := range v.Rules {
		if i == 0 || v.Scope(r) != v.Scope(v.Rules[i-1]) {
			w.printf("<dt>%s</dt>", reference.Fact{Name: "Rules", Scope: v.Scope(r)}.Label())
		}
		if r.Message == "" {
			w.printf(`<dd class="rule">%s</dd>`, inline(r.Line()))
		} else {
			w.printf(`<dd class="rule"><details><summary%s>%s</summary><pre>%s</pre></details></dd>`,
				direction(r.Line()), inline(r.Line()), r.Expression)
		}
	}
	w.printf("</dl>")
}

func (w *pageWriter) members(members []reference.Member) {
	if len(members) == 0 {
		return
	}
	w.printf("<dt>One of</dt>")
	if !slices.ContainsFunc(members, func(m reference.Member) bool { return len(m.Doc)+len(m.Flags()) > 0 }) {
		var values []string
		for _, m := range members {
			values = append(values, m.Value)
		}
		w.printf("<dd>%s</dd>", inline(prose.Codes(values...)))
		return
	}
	for _, m := range members {
		w.printf(`<dd class="member"><code>%s</code>`, m.Value)
		w.flags(m.Flags())
		w.description(m.Doc)
		w.printf("</dd>")
	}
}

func (w *pageWriter) changes(changes []reference.Change) {
	for _, c := range changes {
		if c.Added {
			w.printf(`<p class="change added">%s</p>`, c.Text)
		} else if c.Text != "" {
			w.printf(`<p class="change">%s</p>`, c.Text)
		}
	}
}
