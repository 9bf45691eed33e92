// Package site lays a reference out as static HTML. The pages work from disk, and all but search and copying without scripts.
package site

import (
	"bytes"
	_ "embed"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/docs/prose"
	"github.com/crdwright/crdwright/internal/gen/docs/reference"
	"github.com/crdwright/crdwright/internal/parallel"
)

var (
	//go:embed site.css
	style string
	//go:embed site.js
	script string
)

// Render returns an index, a page for each version of a kind, and their assets.
func Render(r *reference.Reference) []gen.File {
	var kinds []*reference.Kind
	for _, p := range r.Pages {
		kinds = append(kinds, p.Kinds...)
	}
	s := &site{title: r.Title, groups: groupsOf(r), hasHistory: r.History != nil}
	histories := historyByKind(r.History)
	files := parallel.Map(kinds, func(k *reference.Kind) gen.File {
		return s.page(fileName(k), k.Name+" "+k.Page.Version+" · "+r.Title, k, func(w *pageWriter) { w.kind(k, histories[k]) })
	})
	files = append(files, s.page("index.html", r.Title, nil, func(w *pageWriter) { w.overview(r.Title, s.groups) }))
	if s.hasHistory {
		files = append(files, s.page(ChangesFile, "Changes · "+r.Title, nil, func(w *pageWriter) { w.history(r.History) }))
	}
	asset := func(name, text string) gen.File {
		return gen.File{Name: "assets/" + name, Data: []byte("/* " + reference.Notice + " */\n" + text)}
	}
	return append(files, asset("site.css", style), asset("site.js", script), asset("fields.js", searchIndex(kinds)))
}

// A site is what all pages have in common.
type site struct {
	title      string
	groups     []group
	hasHistory bool
}

// fileName is never that of an index, which would stand for its folder.
func fileName(k *reference.Kind) string {
	name := strings.ToLower(k.Name)
	if name == "index" {
		name = "index_kind"
	}
	return k.Page.String() + "/" + name + ".html"
}

// A group holds the preferred version of each of its kinds.
type group struct {
	name  string
	kinds []*reference.Kind
}

func groupsOf(r *reference.Reference) (groups []group) {
	for _, p := range r.Pages {
		if p == p.Versions[0] {
			groups = append(groups, group{name: p.Group})
		}
		g := &groups[len(groups)-1]
		for _, k := range p.Kinds {
			if k == preferred(k) {
				g.kinds = append(g.kinds, k)
			}
		}
		slices.SortFunc(g.kinds, byName)
	}
	return groups
}

func byName(a, b *reference.Kind) int {
	return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
}

// preferred returns the first version of a kind that is served and not deprecated, or else the first.
func preferred(k *reference.Kind) *reference.Kind {
	return k.Versions[max(0, slices.IndexFunc(k.Versions, func(v *reference.Kind) bool { return v.Warning == nil }))]
}

type pageWriter struct {
	bytes.Buffer
	// root leads from the page to the top of the site.
	root string
}

// markup is HTML that printf does not escape.
type markup string

// printf writes HTML, and escapes each argument that is a string.
func (w *pageWriter) printf(format markup, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = escape(text)
		}
	}
	fmt.Fprintf(w, string(format), args...)
}

// escape also hides the braces of Liquid and Jinja, which some hosts run on HTML.
func escape(text string) markup {
	return markup(strings.ReplaceAll(html.EscapeString(prose.Printable(text)), "{", "&#123;"))
}

func attributeIf(condition bool, attribute markup) markup {
	if condition {
		return " " + attribute
	}
	return ""
}

// The ids of the frame hold a colon, which that of no field does.
const head markup = `<!DOCTYPE html>
<!-- ` + reference.Notice + ` -->
<html lang="en" data-root="%[1]s">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self' file:; style-src 'self' file:; img-src data:; base-uri 'none'">
<title>%[2]s</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="%[1]sassets/site.css">
<script src="%[1]sassets/site.js"></script>
<script src="%[1]sassets/fields.js" defer></script>
</head>
<body>
<a class="skip" href="#page:main">Skip to the content</a>
<header class="top">
<button class="icon menu" type="button" aria-label="Kinds" aria-expanded="false" aria-controls="page:kinds"><svg viewBox="0 0 20 20" aria-hidden="true"><path d="M3 5h14M3 10h14M3 15h14"/></svg></button>
<a class="brand" href="%[1]sindex.html">%[3]s</a>
<div class="search" role="search">
<svg viewBox="0 0 20 20" aria-hidden="true"><circle cx="9" cy="9" r="5.5"/><path d="m13 13 4 4"/></svg>
<input type="search" placeholder="Search" aria-label="Search kinds, types and fields" role="combobox" aria-expanded="false" aria-autocomplete="list" aria-controls="page:results" autocomplete="off" autocapitalize="off" spellcheck="false"><kbd aria-hidden="true">/</kbd>
<div class="results" hidden><div id="page:results" role="listbox" aria-label="Results" tabindex="-1"></div><p role="status"></p></div>
</div>
<button class="icon theme" type="button" aria-label="Switch between light and dark"><svg viewBox="0 0 20 20" aria-hidden="true"><circle cx="10" cy="10" r="6.5"/><path class="solid" d="M10 3.5a6.5 6.5 0 0 1 0 13z"/></svg></button>
</header>
`

// page returns a whole page. current is nil unless it is that of a kind.
func (s *site) page(name, title string, current *reference.Kind, content func(*pageWriter)) gen.File {
	w := &pageWriter{root: strings.Repeat("../", strings.Count(name, "/"))}
	w.printf(head, w.root, title, s.title)
	w.printf(`<nav class="kinds" id="page:kinds" aria-label="Kinds">` + "\n")
	if s.hasHistory {
		w.printf(`<ul class="pages"><li><a href="%s"%s>Changes</a></li></ul>`+"\n",
			w.root+ChangesFile, attributeIf(name == ChangesFile, ariaCurrent))
	}
	w.menu(s.groups, current)
	w.printf("</nav>\n" + `<main id="page:main">` + "\n")
	content(w)
	w.printf("</main>\n</body>\n</html>\n")
	return gen.File{Name: name, Data: w.Bytes()}
}

const ariaCurrent markup = `aria-current="page"`

// The menu of a large API opens only the page's own group, and lists only the nearest groups and kinds.
// Were each page to list all, the size of the site would be quadratic.
const maxOpenGroups, maxGroups, maxKinds = 12, 200, 100

// nearest returns at most n items around the one at a position.
func nearest[T any](items []T, at, n int) []T {
	start := max(0, min(at-n/2, len(items)-n))
	return items[start:min(start+n, len(items))]
}

func (w *pageWriter) menu(groups []group, current *reference.Kind) {
	own := -1
	if current != nil {
		own, _ = slices.BinarySearchFunc(groups, current.Page.Group, func(g group, name string) int { return strings.Compare(g.name, name) })
	}
	for _, g := range nearest(groups, own, maxGroups) {
		at := 0
		if own >= 0 && g.name == groups[own].name {
			at, _ = slices.BinarySearchFunc(g.kinds, current, byName)
		} else if len(groups) > maxOpenGroups {
			w.printf(`<h2><a href="%sindex.html#%s">%s</a></h2>`+"\n", w.root, g.name, breakable(g.name))
			continue
		}
		w.printf("<h2>%s</h2>\n<ul>\n", breakable(g.name))
		for _, k := range nearest(g.kinds, at, maxKinds) {
			isCurrent := current != nil && current.CRD == k.CRD
			if isCurrent {
				k = current
			}
			w.printf(`<li><a href="%s"%s>%s</a></li>`+"\n", w.root+fileName(k), attributeIf(isCurrent, ariaCurrent), breakable(k.Name))
		}
		if len(g.kinds) > maxKinds {
			w.printf(`<li><a class="all" href="%sindex.html#%s">All %d kinds</a></li>`+"\n", w.root, g.name, len(g.kinds))
		}
		w.printf("</ul>\n")
	}
	if len(groups) > maxGroups {
		w.printf(`<h2><a class="all" href="%sindex.html">All %d groups</a></h2>`+"\n", w.root, len(groups))
	}
}

// breakable lets a line break between the words of a long name, in camel case or with dots.
func breakable(name string) (m markup) {
	start := 0
	for i := 1; i < len(name) && len(name) > 20; i++ {
		if name[i-1] == '.' || name[i] >= 'A' && name[i] <= 'Z' && name[i-1] >= 'a' && name[i-1] <= 'z' {
			m, start = m+escape(name[start:i])+"<wbr>", i
		}
	}
	return m + escape(name[start:])
}

func (w *pageWriter) overview(title string, groups []group) {
	w.printf("<h1>%s</h1>\n", title)
	for _, g := range groups {
		w.printf(`<h2 class="group" id="%[1]s">%[1]s</h2>`+"\n"+`<ul class="cards">`+"\n", g.name)
		for _, k := range g.kinds {
			w.printf(`<li><h3><a href="%s">%s</a></h3>`, fileName(k), breakable(k.Name))
			summary := k.Doc.Summary()
			w.printf(`<p class="scope">%s</p><p%s>%s</p><p class="tags">`, string(k.CRD.Scope), direction(summary), summary.String())
			for _, v := range k.Versions {
				w.versionLink(v, false)
			}
			w.printf("</p></li>\n")
		}
		w.printf("</ul>\n")
	}
}
