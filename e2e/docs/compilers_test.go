package docs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/crdwright/crdwright/e2e/harness"
)

// compile runs the MDX compiler or Asciidoctor on each file of a folder, and returns the HTML that they come to.
func compile(t *testing.T, dir string) harness.Files {
	t.Helper()
	script, err := os.ReadFile("testdata/render.mjs")
	if err != nil {
		t.Fatal(err)
	}
	node := harness.Tool("node").In(harness.NodeTools(t), "--input-type=module", "-")
	node.Stdin = string(script)
	sources := harness.ReadFiles(t, dir).Names()
	for _, name := range sources {
		node = node.With(filepath.Join(dir, name))
	}
	node.MustRun(t)
	files := harness.ReadFiles(t, dir)
	for _, name := range sources {
		delete(files, name)
	}
	return files
}

// readsTheSame holds each section of some Markdown, as GitHub shows it, against the HTML that another program made of it.
func readsTheSame(t *testing.T, markdown, site harness.Files, program string) {
	t.Helper()
	built := parsePages(t, site)
	checkLinks(t, site, built)
	for name, p := range parsePages(t, markdown) {
		other := built[strings.TrimSuffix(name, "md")+"html"]
		for anchor, heading := range p.anchors {
			if other.anchors[anchor] == nil || squeeze(textOf(section(heading)...)) != squeeze(textOf(section(other.anchors[anchor])...)) {
				t.Errorf("%s#%s reads otherwise in %s than on GitHub", name, anchor, program)
			}
		}
	}
}

// TestMDX compiles the pages of the whole corpus, without the plugin with which Docusaurus forgives HTML comments.
func TestMDX(t *testing.T) {
	t.Parallel()
	all := t.TempDir()
	for _, api := range harness.Corpus() {
		harness.ReadFiles(t, generate(t, api.Dir(t), "markdown", api.Packages(t)...)).Write(t, filepath.Join(all, api.Name))
	}
	markdown := harness.ReadFiles(t, all)
	readsTheSame(t, markdown, compile(t, all), "MDX")
}

// TestOnePage takes an API whose groups share the names of types.
func TestOnePage(t *testing.T) {
	t.Parallel()
	api, header := harness.API{Name: "certmanager"}, t.TempDir()
	harness.Files{"header.md": "---\nsidebar_position: 3\n---\n"}.Write(t, header)
	onePage := func(name string, args ...string) string {
		dir := t.TempDir()
		harness.Crdwright(t).In(api.Dir(t), "docs", "--out", filepath.Join(dir, name)).With(args...).With(api.Packages(t)...).MustRun(t)
		return dir
	}
	markdown := harness.ReadFiles(t, onePage("api.md", "--header", filepath.Join(header, "header.md")))
	pages := parsePages(t, markdown)
	checkLinks(t, markdown, pages)

	site := compile(t, onePage("api.adoc"))
	converted := parsePages(t, site)
	checkLinks(t, site, converted)
	sections := 0
	for anchor, heading := range pages["api.md"].anchors {
		if heading.Data != "h3" && heading.Data != "h4" {
			continue
		}
		other := converted["api.html"].anchors[anchor]
		if other == nil {
			t.Fatalf("AsciiDoc has no section %s", anchor)
		}
		sections++
		text := squeeze(textOf(section(other)...))
		for _, cell := range elements("td", section(heading)...) {
			if !strings.Contains(text, squeeze(textOf(cell))) {
				t.Errorf("%s: AsciiDoc does not say %q", anchor, textOf(cell))
			}
		}
	}
	if sections < 50 {
		t.Errorf("only %d sections were compared", sections)
	}
}

// checkMarkup fails on any element but some tags, on a comment and on a handler of events.
func checkMarkup(t *testing.T, content *html.Node, tags string) {
	t.Helper()
	for n := range content.Descendants() {
		if n.Type == html.CommentNode || n.Type == html.ElementNode && !strings.Contains(" "+tags+" ", " "+n.Data+" ") {
			t.Errorf("the page has the markup %s", n.Data)
		}
		for _, a := range n.Attr {
			if strings.HasPrefix(a.Key, "on") {
				t.Errorf("<%s> has the attributes %v", n.Data, n.Attr)
			}
		}
	}
}
