// Package jsonschema is the form of a structural schema that all outputs share.
package jsonschema

import (
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/jsonval"
)

// The values of Keywords.Type.
const (
	String  = "string"
	Integer = "integer"
	Number  = "number"
	Boolean = "boolean"
	Array   = "array"
	Object  = "object"
)

// Keywords are the parts of a schema that hold no other schema. Markers set them.
type Keywords struct {
	Type, Format string
	Docs
	Default  *jsonval.Value
	Enum     []jsonval.Value
	Nullable bool

	Minimum, Maximum, MultipleOf       *float64
	ExclusiveMinimum, ExclusiveMaximum bool

	Pattern                      string
	MinLength, MaxLength         *int64
	MinItems, MaxItems           *int64
	UniqueItems                  bool
	MinProperties, MaxProperties *int64
	Required                     []string

	PreserveUnknownFields, EmbeddedResource, IntOrString bool
	ListType, MapType                                    string
	ListMapKeys                                          []string
	Rules                                                []Rule
}

// Docs are the keywords that validate nothing.
type Docs struct {
	Title, Description string
	Example            *jsonval.Value
	ExternalDocs       *ExternalDocs
}

// ExternalDocs is a link to more documentation.
type ExternalDocs struct {
	URL, Description string
}

// A Rule is one CEL validation rule.
type Rule struct {
	Rule, Message, MessageExpression, Reason, FieldPath string
	OptionalOldSelf                                     *bool
	// At is the marker that made the rule, if that is in the user's own code.
	At diag.Range
}

// A Node is a finished schema. Nodes are shared, so they must not be changed.
type Node struct {
	Keywords
	// Properties are in the order of jsonval.CompareKeys.
	Properties                  []Property
	Items, AdditionalProperties *Node
	AllOf, AnyOf                []*Node
	Origin                      Origin
}

// A Property is a named member of an object.
type Property struct {
	Name   string
	Schema *Node
}

// Origin ties a node to the Go that it came from.
type Origin struct {
	// At is the user's own field or type, and Name is how to call it, such as
	// "WidgetSpec.Size". Both are zero inside a dependency.
	At   diag.Range
	Name string
	// Marks are the user's own markers that shaped the node, the outermost last.
	Marks []Mark
	// Type is the outermost named Go type, as "import/path.Name", or "".
	Type string
	// Go is the Go type whose decoder reads the value: a predeclared type such
	// as "uint16", a known type such as "k8s.io/apimachinery/pkg/api/resource.Quantity",
	// or "" for a struct, a list, a map or a decoder that is not known.
	Go string
}

// A Mark is a marker that set a keyword.
type Mark struct {
	Keyword string
	At      diag.Range
}

// Marked returns the user's marker that last set a keyword, if there is one.
func (o Origin) Marked(keyword string) (diag.Range, bool) {
	for _, m := range slices.Backward(o.Marks) {
		if m.Keyword == keyword {
			return m.At, true
		}
	}
	return diag.Range{}, false
}

// Property returns the schema of a property, or nil.
func (n *Node) Property(name string) *Node {
	for _, p := range n.Properties {
		if p.Name == name {
			return p.Schema
		}
	}
	return nil
}
