package jsonschema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// propertyNames is a keyword that no CRD has.
const propertyNames = "propertyNames"

// A translator turns structural schemas into JSON Schemas.
type translator struct {
	diags *diag.List
	// patterns holds each pattern in ECMAScript, or nil if it has no such form.
	patterns map[string]*string
	// formats holds those that have been warned of.
	formats map[string]bool
}

func newTranslator(diags *diag.List) *translator {
	return &translator{diags, map[string]*string{}, map[string]bool{}}
}

// A place is what a value's parent says of it.
type place struct {
	// takesNull is set if the server would drop a null there, or put a default in its place.
	takesNull bool
	// keepsUnknown is set for the items of a list that preserves unknown fields.
	keepsUnknown bool
	undocumented bool
}

func member(key string, value jsonval.Value) jsonval.Member {
	return jsonval.Member{Key: key, Value: value}
}

var isNull = jsonval.Obj(member("type", jsonval.Str("null")))

// value returns the schema of the values at a place.
func (t *translator) value(n *schema.Node, at place) jsonval.Value {
	if n.EmbeddedResource {
		n = withTypeMeta(n)
	}
	s := jsonval.Obj()
	if !at.undocumented {
		document(&s, n)
	}
	// The server holds the null of a nullable value against the enum, which it never is in.
	null := n.Nullable && len(n.Enum) == 0 || !n.Nullable && at.takesNull
	types := strings.Fields(n.Type)
	if n.IntOrString {
		types = []string{schema.Integer, schema.String}
	}
	switch {
	case len(types) == 1 && !null:
		s.Set("type", jsonval.Str(types[0]))
	case len(types) > 0 && null:
		s.Set("type", jsonval.Strs(append(types, "null")))
	case len(types) > 0:
		s.Set("type", jsonval.Strs(types))
	}
	t.keywords(&s, n, n, null)
	t.structure(&s, n, at)
	junctors := t.junctors(n, n).schema
	if least, _ := s.Get("minProperties"); least.Int64() > 0 && dropsNulls(n) {
		onlyNulls := jsonval.Obj(member("type", jsonval.Str(schema.Object)), member("additionalProperties", isNull))
		addToAllOf(&junctors, jsonval.Obj(member("not", onlyNulls)))
	}
	if null && len(junctors.Members) > 0 {
		s.Set("allOf", jsonval.List(jsonval.Obj(member("if", isNull), member("else", junctors))))
	} else {
		s.Members = append(s.Members, junctors.Members...)
	}
	return s
}

// dropsNulls reports whether the server counts no member of an object that is null.
func dropsNulls(n *schema.Node) bool {
	for _, child := range n.Children() {
		if child.Nullable {
			return false
		}
	}
	return !n.PreserveUnknownFields && n.AllowsAdditional == nil && (n.AdditionalProperties == nil || n.AdditionalProperties.Default == nil)
}

func document(s *jsonval.Value, n *schema.Node) {
	if n.Title != "" {
		s.Set("title", jsonval.Str(n.Title))
	}
	if text := description(n); text != "" {
		s.Set("description", jsonval.Str(text))
	}
	if n.Default != nil {
		s.Set("default", *n.Default)
	}
	if n.Example != nil {
		s.Set("examples", jsonval.List(*n.Example))
	}
}

// description adds what the CEL rules say, since no validator of JSON Schema runs them.
func description(n *schema.Node) string {
	var rules []string
	for _, r := range n.Rules {
		rules = append(rules, "- "+strings.Join(strings.Fields(cmp.Or(r.Message, r.Rule)), " "))
	}
	if rules == nil {
		return n.Description
	}
	return strings.TrimSpace(n.Description + "\n\nThe API server also checks:\n" + strings.Join(slices.Compact(rules), "\n"))
}

// structure adds the schemas of the values inside one, and refuses the fields that the server would prune.
func (t *translator) structure(s *jsonval.Value, n *schema.Node, at place) {
	keepsUnknown := n.PreserveUnknownFields || at.keepsUnknown
	required := requiredOf(n, n)
	if len(required) > 0 {
		s.Set("required", jsonval.Strs(required))
	}
	if len(n.Properties) > 0 {
		properties := jsonval.Obj()
		for _, p := range n.Properties {
			_, isRequired := slices.BinarySearch(required, p.Name)
			properties.Members = append(properties.Members, member(p.Name, t.value(p.Schema, place{takesNull: !isRequired, undocumented: at.undocumented})))
		}
		s.Set("properties", properties)
	}
	if n.Items != nil {
		s.Set("items", t.value(n.Items, place{n.Items.Default != nil, keepsUnknown, at.undocumented}))
	}
	switch {
	case n.AdditionalProperties != nil:
		s.Set("additionalProperties", t.value(n.AdditionalProperties, place{takesNull: true, undocumented: at.undocumented}))
	case !keepsUnknown && !*cmp.Or(n.AllowsAdditional, new(false)) && (n.Type == schema.Object || n.Type == "" && !n.IntOrString):
		s.Set("additionalProperties", jsonval.Boolean(false))
	}
	if names := n.Extension(propertyNames); names.Kind == jsonval.Object {
		s.Set(propertyNames, names)
	}
}

// requiredOf returns, sorted, the properties that a schema requires, and to which that of the structure gives no default.
func requiredOf(n, structure *schema.Node) []string {
	names := slices.DeleteFunc(slices.Clone(n.Required), func(name string) bool {
		p := structure.Property(name)
		return p != nil && p.Default != nil
	})
	slices.Sort(names)
	return slices.Compact(names)
}
