package docs

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdwright/crdwright/e2e/harness"
)

// Descriptions give no meaning to the pieces of inert, and do to those of active.
var (
	inert = []string{
		"a", "b", " ", " ", "é", "<b>", "</td>", "</pre>", "<script>", "<img src=x onerror=f()>", "<!--",
		"-->", "&amp;", "&", "&#60;", "|", `\`, `\|`, "__",
		"~~", "#a", "$", "!", "[", "]", "(", ")", "[a](javascript:f())", "[a]: b", "{{", "}}", "{%", "{: onclick=f() }", `"`, "'", "===",
		"---", ">", "+a", "www.a.org/a_b", "ftp://a.org", "import a", "export ",
		"{a}", "::", ";;", "a. ", "NOTE: ", "//", "(C)", "((a))", "...", "->", "^", "@a.", "include::a[]", "<<a>>", "++", "=",
	}
	active = []string{
		"`", "``", "\n", "\n\n", "\n  ", "\n- ", "\n    - ", "\n1. ", "\n```\n", "https://example.com/a_b?c&d", "[a](https://example.com)",
		"**", "_", " *a* ", "# ", "+", "\n|a|b|\n|-|-|\n|", "שלום", "\t", "\r", "\x00", "\u2028",
	}
)

func draw(r *rand.Rand, pieces []string) string {
	text := ""
	for range 1 + r.IntN(8) {
		text += pieces[r.IntN(len(pieces))]
	}
	return text + "z"
}

// hostileCRD returns a folder with a CRD in which each text is a field's name, description, default and message, and the description of a type.
func hostileCRD(t *testing.T, texts []string) string {
	fields := map[string]props{}
	for i, text := range texts {
		value, _ := json.Marshal(text)
		inner := props{Type: "string", Description: text, Default: &apiextensionsv1.JSON{Raw: value}}
		inner.XValidations = apiextensionsv1.ValidationRules{{Rule: "true", Message: text}}
		item := props{Type: "object", Description: text, Properties: map[string]props{text: inner}}
		fields[fmt.Sprint("f", i)] = props{Type: "array", Items: &apiextensionsv1.JSONSchemaPropsOrArray{Schema: &item}}
	}
	root, err := json.Marshal(props{Type: "object", Description: texts[0], Properties: fields})
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	harness.Files{"crd.json": fmt.Sprintf(`{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":"texts.example.com"},
"spec":{"group":"example.com","scope":"Cluster","names":{"kind":"Text","plural":"texts"},
"versions":[{"name":"v1","served":true,"storage":true,"schema":{"openAPIV3Schema":%s}}]}}`, root)}.Write(t, dir)
	return dir
}

func TestTextStaysText(t *testing.T) {
	t.Parallel()
	const each = 400
	r := rand.New(rand.NewPCG(1, 2))
	var texts []string
	for len(texts) < 2*each {
		pieces := inert
		if len(texts) >= each {
			pieces = slices.Concat(inert, active, active)
		}
		if text := draw(r, pieces); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	dir := hostileCRD(t, texts)
	const markdownTags = "h1 h2 h3 p a ul ol li pre code em strong span br table thead tbody tr th td"
	for renderer, c := range map[string]struct{ format, page, content, tags string }{
		"github":   {"markdown", "example.com/v1.md", "body", markdownTags},
		"mkdocs":   {"markdown", "example.com/v1.html", "main", markdownTags},
		"mdx":      {"markdown", "example.com/v1.html", "main", markdownTags},
		"asciidoc": {"asciidoc", "index.html", "main", markdownTags + " h4 div colgroup col"},
		"html":     {"html", "example.com/v1/text.html", "main", markdownTags + " div nav section b wbr button dl dt dd details summary"},
	} {
		t.Run(renderer, func(t *testing.T) {
			out := generate(t, dir, c.format, "--from", ".")
			if renderer == "mkdocs" {
				out = mkDocs(t, out)
			}
			files := harness.ReadFiles(t, out)
			if renderer == "mdx" || renderer == "asciidoc" {
				files = compile(t, out)
			}
			pages := parsePages(t, files)
			for _, address := range checkLinks(t, files, pages) {
				// remark-gfm makes a link of whatever looks like a host or an e-mail address, however it is escaped.
				isGuessed := strings.HasPrefix(address, "mailto:") && c.format == "markdown" ||
					strings.HasPrefix(address, "http://www.") && renderer == "mdx"
				if !strings.HasPrefix(address, "https://example.com") && !isGuessed {
					t.Errorf("there is a link to %s", address)
				}
			}
			p := pages[c.page]
			checkMarkup(t, elements(c.content, p.root)[0], c.tags)
			for i, text := range texts {
				// These are the type's description, and the name, description and message of its field.
				var shown []string
				if c.format == "html" {
					li := p.anchors[fmt.Sprint("f", i)]
					inner := elements("li", slices.DeleteFunc(elements("ul", li), func(n *html.Node) bool { return attribute(n, "class") != "fields" })...)[0]
					shown = []string{textOf(li), textOf(inner.FirstChild), textOf(inner.FirstChild.NextSibling), textOf(elements("dd", inner)[1])}
				} else {
					link := elements("a", row(section(p.anchors["text"]), fmt.Sprint("f", i))[0])[0]
					nodes := section(p.anchors[attribute(link, "href")[1:]])
					nodes = slices.DeleteFunc(nodes, func(n *html.Node) bool { return n.Type != html.ElementNode })
					// The last table is that of the fields, and may have those of descriptions in it.
					cells := elements("td", nodes[len(nodes)-1])
					cells = slices.DeleteFunc(cells, func(n *html.Node) bool { return n.Parent.Parent.Parent != nodes[len(nodes)-1] })
					if len(cells) != 2 {
						t.Fatalf("%q breaks the table", text)
					}
					description, rest, _ := strings.Cut(textOf(cells[1]), "Default:")
					_, message, _ := strings.Cut(rest, "Rule:")
					shown = []string{textOf(nodes[0]), textOf(cells[0]), description, message}
				}
				for place, got := range shown {
					if i < each && !strings.Contains(squeeze(got), squeeze(text)) {
						t.Errorf("%q is shown as %q in place %d", text, got, place)
					}
				}
			}
		})
	}
}
