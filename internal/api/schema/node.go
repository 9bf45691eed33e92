// Package schema is the one form of a JSON schema, whether it was derived from Go or read from a CRD or an OpenAPI document.
package schema

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/celrule"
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

	Pattern string
	// HasBrief has a known type's Pattern written behind a brief one, which the API server quotes in its place.
	HasBrief                     bool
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
	// Addition is set for a rule that crdwright adds and controller-gen does not.
	// It is the start of Message, and stays the same when a marker's value changes.
	Addition string
	// At is the marker that made the rule, if that is in the user's own code.
	At diag.Range
}

// A Node is a schema. Nodes are shared, so they must not be changed.
type Node struct {
	Keywords
	// Properties are in the order of jsonval.CompareKeys.
	Properties                  []Property
	Items, AdditionalProperties *Node
	// AllowsAdditional is additionalProperties where that is true or false.
	AllowsAdditional    *bool
	AllOf, AnyOf, OneOf []*Node
	Not                 *Node
	// Ref is the $ref as written. api.API.Resolve follows it.
	Ref string
	// Extra holds a file's other members verbatim: extensions, keywords that a CRD cannot have,
	// malformed ones, and those that spell out their default, such as "nullable: false".
	Extra  []jsonval.Member
	Origin Origin
}

// A Property is a named member of an object.
type Property struct {
	Name   string
	Schema *Node
}

// Property returns the schema of a property, or nil. Its receiver may be nil.
func (n *Node) Property(name string) *Node {
	if n == nil {
		return nil
	}
	if i, found := n.findProperty(name); found {
		return n.Properties[i].Schema
	}
	return nil
}

// findProperty returns the index of a property. The order of keys
// with digits is not transitive, so a binary search can only speed up a wide object's hits.
func (n *Node) findProperty(name string) (int, bool) {
	const wide = 32
	if len(n.Properties) > wide {
		if i, found := slices.BinarySearchFunc(n.Properties, name, compareProperty); found {
			return i, true
		}
	}
	i := slices.IndexFunc(n.Properties, func(p Property) bool { return p.Name == name })
	return i, i >= 0
}

func compareProperty(p Property, name string) int { return jsonval.CompareKeys(p.Name, name) }

// PropertyNames returns the names of the properties.
func (n *Node) PropertyNames() []string {
	names := make([]string, len(n.Properties))
	for i, p := range n.Properties {
		names[i] = p.Name
	}
	return names
}

// Requires reports whether an object must have a property.
func (n *Node) Requires(name string) bool { return slices.Contains(n.Required, name) }

// Element returns the schema of a list's items or a map's values, or nil.
func (n *Node) Element() *Node { return cmp.Or(n.Items, n.AdditionalProperties) }

// Junctors returns the schemas under allOf, anyOf, oneOf and not, which describe the same value as n.
func (n *Node) Junctors() []*Node {
	all := slices.Concat(n.AllOf, n.AnyOf, n.OneOf)
	if n.Not != nil {
		all = append(all, n.Not)
	}
	return all
}

// IntOrStringBranches returns the anyOf that spells out an int-or-string: the integer, and then the string. Otherwise it returns nil.
func (n *Node) IntOrStringBranches() []*Node {
	if n.IntOrString && len(n.AnyOf) == 2 && n.AnyOf[0].Type == Integer && n.AnyOf[1].Type == String {
		return n.AnyOf
	}
	return nil
}

// Extension returns a member of Extra, or null.
func (n *Node) Extension(key string) jsonval.Value {
	v, _ := jsonval.Obj(n.Extra...).Get(key)
	return v
}

// IsOptional reports whether the rule also runs on creation, with oldSelf as an optional.
func (r Rule) IsOptional() bool { return r.OptionalOldSelf != nil && *r.OptionalOldSelf }

// OnlyOnUpdate reports whether the server passes over the rule when an object is created.
func (r Rule) OnlyOnUpdate() bool { return !r.IsOptional() && celrule.IsTransition(r.Rule) }

// Freezes reports whether one of the schema's rules forbids any change of the value at a path of properties below it.
func (n *Node) Freezes(path ...string) bool {
	return slices.ContainsFunc(n.Rules, func(r Rule) bool { return r.OnlyOnUpdate() && celrule.Parse(r.Rule).Freezes(path...) })
}

// MayLose reports whether an update can remove a property from an object, as far as the object's own schema says.
// The property's own transition rules do not run then, nor when a later update sets it again.
func (n *Node) MayLose(name string) bool {
	if n.Requires(name) || n.Property(name).Default != nil || n.Freezes() {
		return false
	}
	escaped, _ := celrule.Escape(name)
	return !slices.ContainsFunc(n.Rules, func(r Rule) bool {
		return r.Rule == "has(self."+escaped+")" || r.Watches(name)
	})
}

// Watches reports whether a rule reads the stored value, and selects a property of a name.
func (r Rule) Watches(name string) bool {
	return celrule.IsTransition(r.Rule) && slices.Contains(celrule.MentionsOf(r.Rule).Fields, name)
}
