package applyconfig

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/gowrite"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project/config"
)

// parser returns the file that holds the kinds' merge schemas, by which Extract tells who owns what.
func (t *tree) parser(r gen.Request) *gowrite.File {
	// A builder cannot set an unexported field.
	source := r.APIWith(config.CRD{IgnoreUnexportedFields: new(true)})
	problems := new(diag.Group).Include(source.SourceProblems)
	m := newMergeSchema()
	for _, a := range t.apis {
		for _, d := range a.kinds {
			root, found := source.Go.Root(d)
			problems.Include(found)
			if root != nil {
				m.taken[a.modelName(d)] = true
				m.define(a.modelName(d), m.structure(root, true))
			}
		}
	}
	r.Diags.Add(api.Blocking(problems)...)

	f := newFile(t.path + "/internal")
	typed := mergeModule(t.apis[0].Package) + "/typed"
	f.Linef(`
		// Parser returns the parser that knows how the kinds' lists and maps are merged.
		func Parser() *%[1]s { return parser() }

		var parser = %[2]s(func() *%[1]s {
			p, err := %[3]s(schema)
			if err != nil {
				panic(err)
			}
			return p
		})
`, f.Qualify(typed, "Parser"), f.Qualify("sync", "OnceValue"), f.Qualify(typed, "NewParser"))
	f.Paste([]byte("const schema = `types:\n" + m.text.String() + commonTypes + "`\n"))
	return f
}

// schemaName returns the name under which a runtime.Scheme looks for a kind: its import path as a reverse domain name.
func schemaName(d *model.Decl) string {
	elements := strings.Split(d.Pkg.Path, "/")
	host := strings.Split(elements[0], ".")
	slices.Reverse(host)
	return strings.Join(slices.Concat(host, elements[1:], []string{d.Name}), ".")
}

// commonTypes are the same in every schema. structured-merge-diff knows the first two by name.
const commonTypes = `- name: __untyped_atomic_
  scalar: untyped
  list: {elementType: {namedType: __untyped_atomic_}, elementRelationship: atomic}
  map: {elementType: {namedType: __untyped_atomic_}, elementRelationship: atomic}
- name: __untyped_deduced_
  scalar: untyped
  list: {elementType: {namedType: __untyped_atomic_}, elementRelationship: atomic}
  map: {elementType: {namedType: __untyped_deduced_}, elementRelationship: separable}
- name: __metadata_
  map:
    fields:
    - {name: finalizers, type: {list: {elementType: {scalar: string}, elementRelationship: associative}}}
    - {name: ownerReferences, type: {list: {elementType: {namedType: __owner_}, elementRelationship: associative, keys: [uid]}}}
    elementType: {namedType: __untyped_deduced_}
- name: __owner_
  map: {fields: [{name: uid, type: {scalar: string}}], elementType: {namedType: __untyped_atomic_}, elementRelationship: atomic}
`

const (
	anything = "{namedType: __untyped_deduced_}"
	metadata = "{namedType: __metadata_}"
)

// A mergeSchema is a schema of structured-merge-diff, in which each distinct struct is defined once.
type mergeSchema struct {
	text strings.Builder
	refs map[*schema.Node]string
	// names holds the name of each definition, by its text.
	names map[string]string
	taken map[string]bool
}

func newMergeSchema() *mergeSchema {
	return &mergeSchema{refs: map[*schema.Node]string{}, names: map[string]string{}, taken: map[string]bool{}}
}

func (m *mergeSchema) define(name, body string) {
	fmt.Fprintf(&m.text, "- name: %s\n  map:\n%s", quote(name), body)
}

// ref returns a reference to the type of a node, as the API server derives it from a CRD.
func (m *mergeSchema) ref(n *schema.Node) string {
	if m.refs[n] == "" {
		m.refs[n] = m.convert(n)
	}
	return m.refs[n]
}

func (m *mergeSchema) convert(n *schema.Node) string {
	switch {
	case n == nil:
		return anything
	case n.IntOrString:
		return "{scalar: untyped}"
	case n.Type == schema.String, n.Type == schema.Boolean:
		return "{scalar: " + n.Type + "}"
	case n.Type == schema.Integer, n.Type == schema.Number:
		return "{scalar: numeric}"
	case n.Type == schema.Array:
		return m.list(n)
	case n.Type != schema.Object:
		return anything
	case n.Origin.Type == knowntype.ObjectMeta:
		// The Go type writes more than a CRD keeps of it.
		return metadata
	case len(n.Properties) == 0 && !n.EmbeddedResource:
		return "{map: {" + strings.Join(m.mapKeywords(n), ", ") + "}}"
	}
	body := m.structure(n, n.EmbeddedResource)
	if m.names[body] == "" {
		name := n.Origin.Type
		for i := 2; name == "" || m.taken[name]; i++ {
			name = n.Origin.Type + "#" + strconv.Itoa(i)
		}
		m.names[body], m.taken[name] = name, true
		m.define(name, body)
	}
	return "{namedType: " + quote(m.names[body]) + "}"
}

func (m *mergeSchema) list(n *schema.Node) string {
	relationship := "atomic"
	switch n.ListType {
	case "set":
		relationship = "associative"
	case "map":
		keys := make([]string, len(n.ListMapKeys))
		for i, key := range n.ListMapKeys {
			keys[i] = quote(key)
		}
		relationship = "associative, keys: [" + strings.Join(keys, ", ") + "]"
	}
	return "{list: {elementType: " + m.ref(n.Items) + ", elementRelationship: " + relationship + "}}"
}

func (m *mergeSchema) mapKeywords(n *schema.Node) (keywords []string) {
	if n.AdditionalProperties != nil || n.PreserveUnknownFields || len(n.Properties) == 0 {
		keywords = append(keywords, "elementType: "+m.ref(n.AdditionalProperties))
	}
	if n.MapType == "atomic" {
		keywords = append(keywords, "elementRelationship: atomic")
	}
	return keywords
}

// structure returns the definition of an object with fields. A resource always has the three that name it.
func (m *mergeSchema) structure(n *schema.Node, resource bool) string {
	var b strings.Builder
	b.WriteString("    fields:\n")
	if resource {
		b.WriteString("    - {name: apiVersion, type: {scalar: string}}\n    - {name: kind, type: {scalar: string}}\n    - {name: metadata, type: " + metadata + "}\n")
	}
	for _, p := range n.Properties {
		if resource && schema.IsResourceField(p.Name) {
			continue
		}
		fmt.Fprintf(&b, "    - {name: %s, type: %s%s}\n", quote(p.Name), m.ref(p.Schema), keyDefault(p.Schema))
	}
	for _, keyword := range m.mapKeywords(n) {
		b.WriteString("    " + keyword + "\n")
	}
	return b.String()
}

// keyDefault returns the default of a scalar, which stands in for a missing key of a list's item.
func keyDefault(n *schema.Node) string {
	switch {
	case n.Default == nil:
	case n.Default.Kind == jsonval.String:
		return ", default: " + quote(n.Default.Text)
	case n.Type == schema.Integer, n.Type == schema.Boolean:
		if text := n.Default.String(); !strings.ContainsAny(text, "`{[") {
			return ", default: " + text
		}
	}
	return ""
}

// quote returns a YAML string that can stand in a raw Go string.
func quote(s string) string { return strings.ReplaceAll(strconv.QuoteToASCII(s), "`", `\x60`) }
