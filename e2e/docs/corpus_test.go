package docs

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdwright/crdwright/e2e/harness"
)

type props = apiextensionsv1.JSONSchemaProps

// TestCorpus holds both formats, from Go and from CRDs, against the CRDs as the API server's own types read them.
func TestCorpus(t *testing.T) {
	builtin := builtinAnchors(t)
	for _, api := range harness.Corpus() {
		t.Run(api.Name, func(t *testing.T) {
			t.Parallel()
			manifests, _ := api.Command(t, harness.Crdwright(t), api.CRD()).Generate(t)
			folder := t.TempDir()
			manifests.Write(t, folder)
			var crds []*apiextensionsv1.CustomResourceDefinition
			for _, name := range manifests.Names() {
				crds = append(crds, harness.ParseCRD(t, manifests[name]))
			}
			var fromGo []string
			for _, pkg := range api.Packages(t) {
				fromGo = append(fromGo, "--api", pkg)
			}
			for _, source := range []struct {
				name           string
				docs, validate []string
			}{{"go", api.Packages(t), fromGo}, {"crds", []string{"--from", folder}, []string{"--crds", folder}}} {
				for _, format := range []string{"markdown", "html"} {
					t.Run(source.name+"/"+format, func(t *testing.T) {
						files := harness.ReadFiles(t, generate(t, api.Dir(t), format, source.docs...))
						c := &coverage{T: t, pages: parsePages(t, files)}
						for _, address := range checkLinks(t, files, c.pages) {
							anchor, ours := strings.CutPrefix(address, "https://kubernetes.io/docs/reference/generated/kubernetes-api/v1.38/#")
							if ours && !builtin[anchor] && !slices.Contains(newerBuiltins, anchor) {
								t.Errorf("the Kubernetes reference has no %s", anchor)
							}
						}
						for name, text := range files {
							if guard := guards.FindString(text); guard != "" {
								t.Errorf("%s shows the guard %s", name, guard)
							}
						}
						for _, crd := range crds {
							for _, v := range crd.Spec.Versions {
								c.kind(format, crd, v)
							}
						}
						validate := harness.Crdwright(t).In(api.Dir(t), "validate", "-").With(source.validate...)
						validate.Stdin = strings.Join(c.examples, "---\n")
						validate.MustRun(t)
						t.Logf("%d fields, %d rules, %d examples", c.fields, c.rules, len(c.examples))
						if c.fields == 0 || len(c.examples) == 0 {
							t.Error("nothing was checked")
						}
					})
				}
			}
		})
	}
}

// guards matches how a page would show the keywords that only keep out other types.
var guards = regexp.MustCompile(`1 to 0 (item|character)|(max|min)Items(&#34;|"):`)

// newerBuiltins are the anchors of types that Kubernetes gained after the release whose OpenAPI document is at hand.
var newerBuiltins = []string{"volumehealthcondition-v1-core", "volumehealthstatus-v1-core"}

// builtinAnchors returns the anchors of the Kubernetes reference, which has one for each definition of its OpenAPI document.
func builtinAnchors(t *testing.T) map[string]bool {
	file, err := os.Open(harness.Root(t, "e2e/testdata/builtin/swagger-v1.34.3.json.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var document struct {
		Definitions map[string]struct {
			Kinds []struct{ Group string } `json:"x-kubernetes-group-version-kind"`
		}
	}
	if err := json.NewDecoder(text).Decode(&document); err != nil {
		t.Fatal(err)
	}
	groups := map[string]string{}
	for name, d := range document.Definitions {
		if parts := strings.Split(name, "."); len(d.Kinds) == 1 && d.Kinds[0].Group != "" {
			groups[parts[len(parts)-3]] = strings.ReplaceAll(d.Kinds[0].Group, ".", "-")
		}
	}
	anchors := map[string]bool{}
	for name := range document.Definitions {
		parts := strings.Split(strings.ToLower(name), ".")
		slices.Reverse(parts)
		if group, ok := groups[parts[2]]; ok {
			parts[2] = group
		}
		anchors[strings.Join(parts[:3], "-")] = true
	}
	return anchors
}

type coverage struct {
	*testing.T
	pages         map[string]*page
	fields, rules int
	examples      []string
}

func (c *coverage) kind(format string, crd *apiextensionsv1.CustomResourceDefinition, v apiextensionsv1.CustomResourceDefinitionVersion) {
	name, root := strings.ToLower(crd.Spec.Names.Kind), *v.Schema.OpenAPIV3Schema
	where := crd.Spec.Group + "/" + v.Name
	var top, examples []*html.Node
	if p := c.pages[where+".md"]; format == "markdown" && p != nil && p.anchors[name] != nil {
		top = section(p.anchors[name])
		examples = slices.DeleteFunc(elements("code", top...), func(n *html.Node) bool { return attribute(n, "class") != "language-yaml" })
		c.table(p, top, where+" "+name, root)
	} else if p := c.pages[where+"/"+name+".html"]; p != nil {
		top = elements("main", p.root)
		examples = slices.DeleteFunc(elements("pre", top...), func(n *html.Node) bool { return attribute(n.Parent, "class") != "panel example" })
		c.tree(p, where+" "+name, "", root)
	} else {
		c.Fatalf("%s %s is not documented", where, name)
	}
	c.says(where+" "+name, textOf(top...), slices.Concat(crd.Spec.Names.ShortNames, []string{crd.Spec.Names.Plural, string(crd.Spec.Scope)})...)
	c.value(where+" "+name, textOf(top...), root)
	if (len(examples) == 1) != v.Served {
		c.Errorf("%s %s has %d examples", where, name, len(examples))
	}
	for _, example := range examples {
		c.says(where+" "+name, textOf(example), "apiVersion: "+where, "kind: "+crd.Spec.Names.Kind)
		c.examples = append(c.examples, textOf(example))
	}
}

// table finds the fields of an object in a section of Markdown, and follows the links to their types.
func (c *coverage) table(p *page, nodes []*html.Node, where string, object props) {
	for name, field := range object.Properties {
		cells := row(nodes, name)
		if cells == nil {
			c.Errorf("%s.%s is missing", where, name)
			continue
		}
		text, inner := textOf(cells...), innermost(field)
		links := elements("a", cells[0])
		if len(links) > 0 && attribute(links[0], "href")[0] == '#' {
			below := section(p.anchors[attribute(links[0], "href")[1:]])
			text += textOf(slices.DeleteFunc(slices.Clone(below), func(n *html.Node) bool { return n.Data == "table" })...)
			c.says(where+"."+name, text, "Used in:", "."+name)
			c.table(p, below, where+"."+name, inner)
		} else if len(links) == 0 && len(inner.Properties) > 0 || hasRulesBelow(inner) {
			c.Errorf("%s.%s has fields or rules that no link leads to", where, name)
		}
		c.field(where+"."+name, textOf(cells[0]), text, object, name)
	}
}

// tree finds each field of an object on a page of HTML, under its path.
func (c *coverage) tree(p *page, where, prefix string, object props) {
	for name, field := range object.Properties {
		id := prefix + strings.NewReplacer(".", "~2E", "/", "~2F", "$", "~24").Replace(name)
		if li := p.anchors[id]; li == nil || attribute(elements("a", li.FirstChild)[0], "href") != "#"+id {
			c.Errorf("%s %s is missing, or has no link", where, id)
		} else {
			c.field(where+" "+id, textOf(slices.Collect(li.FirstChild.ChildNodes())[1:]...), textOf(li), object, name)
		}
		c.tree(p, where, id+".", innermost(field))
	}
}

func (c *coverage) field(where, head, text string, object props, name string) {
	c.fields++
	if _, isRoot := object.Properties["apiVersion"]; isRoot && slices.Contains([]string{"apiVersion", "kind", "metadata"}, name) {
		return
	}
	if required := slices.Contains(object.Required, name); strings.Contains(strings.TrimPrefix(head, name), "required") != required {
		c.Errorf("%s: required is %t, but it says %q", where, required, head)
	}
	c.value(where, text, object.Properties[name])
}

// value finds the rules, the enum, the default, the list keys and some bounds of a schema and of its elements.
func (c *coverage) value(where, text string, s props) {
	for _, rule := range s.XValidations {
		if c.rules++; rule.Message == "" {
			c.says(where, text, rule.Rule)
		} else {
			c.says(where, text, rule.Message)
		}
	}
	for _, member := range s.Enum {
		c.says(where, text, strings.Trim(string(member.Raw), `"`))
	}
	if s.Default != nil {
		c.says(where, strings.ToLower(text), "default")
	}
	c.says(where, text, s.XListMapKeys...)
	if s.MaxItems != nil && s.Type == "array" {
		c.says(where, text, strconv.FormatInt(*s.MaxItems, 10)+" item")
	}
	if s.Minimum != nil && *s.Minimum >= 0 {
		c.says(where, text, fmt.Sprint(int64(*s.Minimum)))
	}
	if element := elementOf(s); element != nil {
		c.value(where, text, *element)
	}
}

func (c *coverage) says(where, text string, phrases ...string) {
	for _, phrase := range phrases {
		if !strings.Contains(squeeze(text), squeeze(phrase)) {
			c.Errorf("%s does not say %q", where, phrase)
		}
	}
}

func elementOf(s props) *props {
	if s.Items != nil {
		return s.Items.Schema
	} else if s.AdditionalProperties != nil {
		return s.AdditionalProperties.Schema
	}
	return nil
}

func innermost(s props) props {
	if element := elementOf(s); element != nil {
		return innermost(*element)
	}
	return s
}

func hasRulesBelow(object props) bool {
	for _, p := range object.Properties {
		if inner := innermost(p); len(p.XValidations)+len(inner.XValidations) > 0 || hasRulesBelow(inner) {
			return true
		}
	}
	return false
}

func TestExampleIsCurrent(t *testing.T) {
	harness.Crdwright(t).In(harness.Module(t, harness.Root(t, "examples/publish")), "docs", "./api/...", "--out", "reference", "--check").MustRun(t)
}
