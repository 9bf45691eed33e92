package fromfile

// This file reads catalogues of JSON Schemas, which are laid out as GROUP/kind_version.json.

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
)

var cataloguePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+/[a-z][-a-z0-9]*_[a-z][-a-z0-9]*\.json$`)
})

// takeJSONSchemas adds the JSON Schemas at a path, unread. It returns the paths that are left to be read, and whether there was a schema.
func (r *reader) takeJSONSchemas(dir, path string) (rest []string, found bool) {
	if _, err := os.Stat(locate.Abs(dir, path)); err != nil {
		return []string{path}, false
	}
	for file, problem := range manifest.Files(dir, path, ReadOptions, nil) {
		full := locate.Abs(dir, file)
		switch key := filepath.Base(filepath.Dir(full)) + "/" + filepath.Base(full); {
		case problem == nil && cataloguePath().MatchString(key):
			found = true
			if r.api.JSONSchemas[key] == nil {
				read := func(gvk api.GroupVersionKind) (*api.Kind, []string) { return readJSONSchema(dir, file, gvk) }
				r.api.JSONSchemas[key] = &api.JSONSchema{Path: file, Read: read}
			}
		case problem != nil || filepath.Ext(file) != ".json" || filepath.Dir(file) == filepath.Clean(path):
			// Other JSON below a catalogue is schemas in another layout, of which the public one has hundreds of megabytes.
			rest = append(rest, file)
		}
	}
	if !found {
		return []string{path}, false
	}
	return rest, true
}

func readJSONSchema(dir, file string, gvk api.GroupVersionKind) (*api.Kind, []string) {
	v := &api.Version{Name: gvk.Version, Served: true, Storage: true}
	k := &api.Kind{
		Group: gvk.Group, Names: api.Names{Kind: gvk.Kind}, Scope: api.Namespaced, Versions: []*api.Version{v}, IsJSONSchema: true,
	}
	d := &decoder{name: NameOpenAPI}
	var document *manifest.Document
	for first, problem := range manifest.ReadFile(dir, file, ReadOptions) {
		if problem != nil {
			k.Problems = k.Problems.Add(*problem)
			return k, nil
		}
		document = first
		break
	}
	if document == nil || document.Value.Kind != jsonval.Object {
		k.Problems = k.Problems.Add(diag.Errorf(diag.Range{Source: diag.OneLine(file, 1, nil)}, NameCRD, "the file holds no schema"))
		return k, nil
	}
	if _, isCRD := Identify(document.Text); isCRD {
		return Kind(document), nil
	}
	root, t := d.schema(document.Root()), droppedKeywords{}
	// The catalogue's converter closes every object but the root, where the server refuses unknown fields too.
	if spec := root.Property("spec"); spec != nil && isClosed(spec) && root.AllowsAdditional == nil {
		root.AllowsAdditional = new(false)
	}
	t.dropUnsupported(root)
	toCRD(root)
	// These are not the schema's to allow, and the server drops the status of most new objects.
	root.Type, v.Subresources = schema.Object, &api.Subresources{Status: root.Property("status") != nil}
	k.At, v.At, v.Schema, k.Problems = document.At(), document.At(), root, d.problems
	return k, slices.Sorted(maps.Keys(t))
}

func isClosed(n *schema.Node) bool { return n.AllowsAdditional != nil && !*n.AllowsAdditional }

// droppedKeywords holds the keywords that have been dropped from a schema.
type droppedKeywords map[string]bool

// unsupportedKeywords are those of JSON Schema that constrain a value, and that the server's validator does not have.
var unsupportedKeywords = []string{
	"$dynamicRef", "contains", "dependencies", "dependentRequired", "dependentSchemas", "if", "patternProperties", "prefixItems",
	"propertyNames", "unevaluatedItems", "unevaluatedProperties",
}

// toCRD changes a schema that has just been read, and that nothing shares yet, so that the server's pruning keeps what it allows.
func toCRD(n *schema.Node) {
	// The converter mistakes a field that is named properties for the keyword, and adds this one beside it.
	n.Properties = slices.DeleteFunc(n.Properties, func(p schema.Property) bool {
		return p.Name == "additionalProperties" && p.Schema.Not != nil && p.Schema.Not.IsEmpty()
	})
	for _, child := range n.Children() {
		toCRD(child)
	}
	// A CRD's object is closed unless it says otherwise, and that of a JSON Schema is open.
	isOpen := !isClosed(n) && n.AdditionalProperties == nil && n.Items == nil
	isScalar := n.IntOrString || n.Type != "" && n.Type != schema.Object && n.Type != schema.Array
	n.PreserveUnknownFields, n.AllowsAdditional = n.PreserveUnknownFields || isOpen && !isScalar, nil
	// A JSON Schema allows a null where the server drops it. If it were kept, it would count as a member, and be in no enum.
	if n.AdditionalProperties != nil && n.MaxProperties != nil {
		n.AdditionalProperties.Nullable = false
	}
	if slices.ContainsFunc(n.Enum, func(v jsonval.Value) bool { return v.Kind == jsonval.Null }) && len(n.Enum) > 1 {
		n.Nullable, n.Enum = false, slices.DeleteFunc(slices.Clone(n.Enum), func(v jsonval.Value) bool { return v.Kind == jsonval.Null })
	}
}

// dropUnsupported leaves a schema that admits at least what it did, and reports whether it admits just the same.
func (t droppedKeywords) dropUnsupported(n *schema.Node) (isExact bool) {
	isExact = true
	drop := func(keyword string) { t[keyword], isExact = true, false }
	for _, m := range n.Extra {
		if slices.Contains(unsupportedKeywords, m.Key) {
			drop(m.Key)
		}
		if m.Key == "patternProperties" {
			n.AllowsAdditional, n.AdditionalProperties = nil, nil
		}
	}
	if n.Ref != "" {
		drop("$ref")
	}
	if _, err := regexp.Compile(n.Pattern); err != nil {
		drop("a pattern that Go cannot compile")
		n.Pattern = ""
	}
	n.Ref, n.Rules, n.Extra = "", nil, nil
	below := func(nodes ...*schema.Node) bool {
		exact := true
		for _, node := range nodes {
			if node != nil {
				exact = t.dropUnsupported(node) && exact
			}
		}
		isExact = isExact && exact
		return exact
	}
	for _, child := range n.Children() {
		below(child)
	}
	below(slices.Concat(n.AllOf, n.AnyOf)...)
	// A branch that admits more would make these two admit less.
	if !below(n.OneOf...) {
		n.OneOf = nil
	}
	if !below(n.Not) {
		n.Not = nil
	}
	n.AllOf = slices.DeleteFunc(n.AllOf, func(choice *schema.Node) bool { return takeIntOrString(n, choice.AnyOf) })
	if takeIntOrString(n, n.OneOf) {
		n.OneOf = nil
	}
	return isExact
}

// takeIntOrString marks a schema as an int-or-string, if some branches say that and no more.
func takeIntOrString(n *schema.Node, branches []*schema.Node) bool {
	var forms []string
	for _, branch := range branches {
		forms = append(forms, string(branch.JSON()))
	}
	slices.Sort(forms)
	is := n.Type == "" && strings.Join(forms, "") == `{"type":"integer"}{"type":"string"}`
	n.IntOrString = n.IntOrString || is
	return is
}
