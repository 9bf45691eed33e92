package rust

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/openapi"
)

// A schemaReader reads the keywords that decide a Rust type.
type schemaReader struct {
	in    *Input
	diags *diag.List
	location
}

// fail reports a problem with a keyword of the current schema.
func (r *schemaReader) fail(keyword, format string, args ...any) {
	r.diags.Add(diag.Errorf(r.doc.At(append(r.path, keyword)...), diagName, format, args...))
}

// child reads the schema at a path below the current one.
func (r *schemaReader) child(v jsonval.Value, path ...string) *jsonschema.Node {
	r.path = append(r.path, path...)
	n := r.read(v)
	r.path = r.path[:len(r.path)-len(path)]
	return n
}

// want reports whether a keyword's value is of a kind, and that it is not.
func (r *schemaReader) want(m jsonval.Member, kind jsonval.Kind, what string) bool {
	if m.Value.Kind != kind {
		r.fail(m.Key, "%s must be %s", m.Key, what)
	}
	return m.Value.Kind == kind
}

func (r *schemaReader) read(v jsonval.Value) *jsonschema.Node {
	n := &jsonschema.Node{}
	if v.Kind != jsonval.Object && v.Kind != jsonval.Null && !v.IsTrue() {
		r.fail("", "a schema must be an object")
	}
	for _, m := range v.Members {
		if m.Value.Kind != jsonval.Null {
			r.keyword(n, m)
		}
	}
	// Version 3 wraps a reference in allOf, so as to give it a description.
	for _, part := range n.AllOf {
		if ref, ok := r.in.refs[part]; ok && !r.combines(n, part) {
			r.in.refs[n] = ref
		} else if ok {
			r.fail("allOf", "allOf combines %s with other schemas, which no Kubernetes API does", ref.name)
		}
	}
	return n
}

// combines reports whether a schema adds properties or another reference to one part of its allOf.
func (r *schemaReader) combines(n, ref *jsonschema.Node) bool {
	return len(n.Properties) > 0 || slices.ContainsFunc(n.AllOf, func(part *jsonschema.Node) bool {
		_, isRef := r.in.refs[part]
		return part != ref && (isRef || len(part.Properties) > 0)
	})
}

func (r *schemaReader) keyword(n *jsonschema.Node, m jsonval.Member) {
	v := m.Value
	flag := func() bool { return r.want(m, jsonval.Bool, "true or false") && v.IsTrue() }
	number := func() *float64 {
		r.want(m, jsonval.Number, "a number")
		return new(v.Float64())
	}
	switch m.Key {
	case "$ref":
		r.reference(n, v.Text)
	case "type":
		n.Type = v.Text
		if !slices.Contains([]string{jsonschema.String, jsonschema.Integer, jsonschema.Number, jsonschema.Boolean, jsonschema.Array, jsonschema.Object}, n.Type) {
			r.fail(m.Key, "the type %s is not one of string, integer, number, boolean, array and object", v)
		}
	case openapi.GoDecoder:
		n.Origin.Go = v.Text
	case "format":
		n.Format = v.Text
	case "description":
		n.Description = v.Text
	case "pattern":
		n.Pattern = v.Text
	case "default":
		n.Default = new(v)
	case "enum":
		r.want(m, jsonval.Array, "a list")
		n.Enum = v.Items
	case "required":
		r.want(m, jsonval.Array, "a list")
		n.Required = v.Strings()
	case "minimum":
		n.Minimum = number()
	case "maximum":
		n.Maximum = number()
	case "exclusiveMinimum":
		n.ExclusiveMinimum = flag()
	case "exclusiveMaximum":
		n.ExclusiveMaximum = flag()
	case "nullable":
		n.Nullable = flag()
	case "x-kubernetes-preserve-unknown-fields":
		n.PreserveUnknownFields = flag()
	case "x-kubernetes-embedded-resource":
		n.EmbeddedResource = flag()
	case "x-kubernetes-int-or-string":
		n.IntOrString = flag()
	case "items":
		n.Items = r.child(v, m.Key)
	case "additionalProperties":
		if v.Kind != jsonval.Bool || v.IsTrue() {
			n.AdditionalProperties = r.child(v, m.Key)
		}
	case "allOf":
		for i, item := range v.Items {
			n.AllOf = append(n.AllOf, r.child(item, m.Key, strconv.Itoa(i)))
		}
	case "properties":
		r.want(m, jsonval.Object, "an object")
		for _, p := range v.Members {
			n.Properties = append(n.Properties, jsonschema.Property{Name: p.Key, Schema: r.child(p.Value, m.Key, p.Key)})
		}
		slices.SortStableFunc(n.Properties, func(a, b jsonschema.Property) int { return jsonval.CompareKeys(a.Name, b.Name) })
		n.Properties = slices.CompactFunc(n.Properties, func(a, b jsonschema.Property) bool { return a.Name == b.Name })
	}
}

func (r *schemaReader) reference(n *jsonschema.Node, target string) {
	for _, prefix := range []string{"#/definitions/", "#/components/schemas/"} {
		if name, ok := strings.CutPrefix(target, prefix); ok {
			if r.in.refs == nil {
				r.in.refs = map[*jsonschema.Node]reference{}
			}
			r.in.refs[n] = reference{strings.NewReplacer("~1", "/", "~0", "~").Replace(name), location{r.doc, slices.Concat(r.path, []string{"$ref"})}}
			return
		}
	}
	r.fail("$ref", "the reference %q leads outside the document's definitions", target)
}
