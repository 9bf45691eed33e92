// Package docs tests the reference against the CRDs of real APIs, a Markdown renderer and a browser.
package docs

import (
	"bytes"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A page is a file as a browser has it.
type page struct {
	root *html.Node
	// anchors holds the elements with an id, and in Markdown the headings.
	anchors map[string]*html.Node
}

// parsePages reads HTML, and Markdown as GitHub renders it. It fails on an anchor that stands twice, or that MkDocs would spell otherwise.
func parsePages(t *testing.T, files harness.Files) map[string]*page {
	t.Helper()
	pages := map[string]*page{}
	for name, source := range files {
		isMarkdown := path.Ext(name) == ".md"
		if isMarkdown {
			var b bytes.Buffer
			if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(markdownhtml.WithUnsafe())).Convert([]byte(source), &b); err != nil {
				t.Fatal(err)
			}
			source = b.String()
		} else if path.Ext(name) != ".html" {
			continue
		}
		root, err := html.Parse(strings.NewReader(source))
		if err != nil {
			t.Fatal(err)
		}
		p := &page{root, map[string]*html.Node{}}
		for n := range root.Descendants() {
			id := attribute(n, "id")
			if isMarkdown && isHeading(n) {
				if id = gitHubAnchor(textOf(n)); id != mkDocsAnchor(textOf(n)) {
					t.Errorf("%s: the anchor %s is %s in MkDocs", name, id, mkDocsAnchor(textOf(n)))
				}
			}
			if p.anchors[id] != nil {
				t.Errorf("%s: the anchor %s stands twice", name, id)
			} else if id != "" {
				p.anchors[id] = n
			}
		}
		pages[name] = p
	}
	return pages
}

func gitHubAnchor(heading string) string {
	return strings.ReplaceAll(regexp.MustCompile(`[^\pL\pN_ -]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}

func mkDocsAnchor(heading string) string {
	kept := regexp.MustCompile(`[^\w\s-]`).ReplaceAllString(strings.ToLower(heading), "")
	return regexp.MustCompile(`[-\s]+`).ReplaceAllString(strings.TrimSpace(kept), "-")
}

// checkLinks follows each address inside the reference, and returns those that lead out of it.
func checkLinks(t *testing.T, files harness.Files, pages map[string]*page) (outside []string) {
	t.Helper()
	for name, p := range pages {
		for n := range p.root.Descendants() {
			address := attribute(n, "href") + attribute(n, "src")
			if address == "" || address == "data:," {
				continue
			}
			// GitHub makes a link of an e-mail address, whatever its escapes.
			if scheme, _, _ := strings.Cut(address, ":"); n.Data == "a" && slices.Contains([]string{"http", "https", "mailto"}, scheme) {
				outside = append(outside, address)
				continue
			}
			u, err := url.Parse(address)
			if err != nil || u.Scheme != "" || u.Host != "" {
				t.Errorf("%s: <%s> has the address %s", name, n.Data, address)
				continue
			}
			target := name
			if u.Path != "" {
				target = path.Join(path.Dir(name), u.Path)
			}
			if _, ok := files[target]; !ok || u.Fragment != "" && pages[target].anchors[u.Fragment] == nil {
				t.Errorf("%s: the link to %s is dead", name, address)
			}
		}
	}
	return outside
}

func isHeading(n *html.Node) bool {
	return n.Type == html.ElementNode && len(n.Data) == 2 && n.Data[0] == 'h' && n.Data != "hr"
}

func attribute(n *html.Node, name string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

// elements returns those with a tag below some nodes.
func elements(tag string, nodes ...*html.Node) (found []*html.Node) {
	for _, node := range nodes {
		for n := range node.Descendants() {
			if n.Type == html.ElementNode && n.Data == tag {
				found = append(found, n)
			}
		}
	}
	return found
}

// textOf returns the text of some nodes, without that of the fields below a field.
func textOf(nodes ...*html.Node) string {
	var b strings.Builder
	for _, n := range nodes {
		if n.Type == html.TextNode {
			b.WriteString(n.Data)
		} else if class := attribute(n, "class"); class != "children" && class != "fields" {
			b.WriteString(textOf(slices.Collect(n.ChildNodes())...))
		}
	}
	return b.String()
}

// section returns what follows a heading, up to the next.
func section(heading *html.Node) (nodes []*html.Node) {
	for n := heading.NextSibling; n != nil && !isHeading(n); n = n.NextSibling {
		nodes = append(nodes, n)
	}
	return nodes
}

// row returns the two cells of a field in a section of Markdown or AsciiDoc, or nil.
func row(section []*html.Node, field string) []*html.Node {
	for _, tr := range elements("tr", section...) {
		if cells := elements("td", tr); len(cells) >= 2 && textOf(elements("code", cells[0])...) == field {
			// Further cells are those of a table in the description.
			return cells[:2]
		}
	}
	return nil
}

// squeeze drops what a layout may change in a text: white space, and the backticks around code.
func squeeze(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "")), "")
}

// generate runs crdwright docs, which must have nothing to say, and returns the folder.
func generate(t *testing.T, dir, format string, args ...string) string {
	t.Helper()
	out := t.TempDir()
	if r := harness.Crdwright(t).In(dir, "docs", "--format", format, "--out", out).With(args...).MustRun(t); r.Stderr != "" {
		t.Errorf("docs says:\n%s", r.Stderr)
	}
	return out
}
