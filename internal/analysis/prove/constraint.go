package prove

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// The keywords that callers tell apart.
const (
	KeywordType     = "type"
	KeywordEnum     = "enum"
	KeywordRequired = "required"
	KeywordRules    = "x-kubernetes-validations"
)

// A Constraint is one demand that a schema makes of a value: a keyword, one required field, or one CEL rule.
type Constraint struct {
	// Value is the keyword's value as it is shown, the field's name, or the rule.
	Keyword, Value string
	// Schema makes this demand and no other.
	Schema *schema.Node
	// Index is that of a rule or a required field in its list.
	Index int
}

// Constraints takes apart what a schema asks of a value itself.
// It leaves out the type, the schemas of the values within, and what is only for values of another type; see GuardsType.
func Constraints(n *schema.Node) []Constraint {
	if n.Nullable {
		return constraints(n, kindsOf(n)|1<<jsonval.Null)
	}
	return constraints(n, kindsOf(n))
}

func constraints(n *schema.Node, kinds kindSet) (all []Constraint) {
	add := func(keyword, value string, k schema.Keywords) {
		all = append(all, Constraint{Keyword: keyword, Value: value, Schema: &schema.Node{Keywords: k}})
	}
	bound := func(keyword string, value *float64, exclusive bool, k schema.Keywords) {
		if value != nil && exclusive {
			add(keyword, jsonval.Float(*value).Text+" (exclusive)", k)
		} else if value != nil {
			add(keyword, jsonval.Float(*value).Text, k)
		}
	}
	count := func(keyword string, value *int64, k schema.Keywords) {
		if value != nil {
			add(keyword, fmt.Sprint(*value), k)
		}
	}
	if len(n.Enum) > 0 {
		add(KeywordEnum, jsonval.List(n.Enum...).String(), schema.Keywords{Enum: n.Enum})
	}
	if n.Format != "" {
		add("format", n.Format, schema.Keywords{Type: n.Type, IntOrString: n.IntOrString, Format: n.Format})
	}
	bound("minimum", n.Minimum, n.ExclusiveMinimum, schema.Keywords{Minimum: n.Minimum, ExclusiveMinimum: n.ExclusiveMinimum})
	bound("maximum", n.Maximum, n.ExclusiveMaximum, schema.Keywords{Maximum: n.Maximum, ExclusiveMaximum: n.ExclusiveMaximum})
	bound("multipleOf", n.MultipleOf, false, schema.Keywords{MultipleOf: n.MultipleOf})
	if n.Pattern != "" {
		add("pattern", n.Pattern, schema.Keywords{Pattern: n.Pattern})
	}
	if kinds.has(jsonval.String) {
		count("minLength", n.MinLength, schema.Keywords{MinLength: n.MinLength})
		count("maxLength", n.MaxLength, schema.Keywords{MaxLength: n.MaxLength})
	}
	if kinds.has(jsonval.Array) {
		count("minItems", n.MinItems, schema.Keywords{MinItems: n.MinItems})
		count("maxItems", n.MaxItems, schema.Keywords{MaxItems: n.MaxItems})
	}
	count("minProperties", n.MinProperties, schema.Keywords{MinProperties: n.MinProperties})
	count("maxProperties", n.MaxProperties, schema.Keywords{MaxProperties: n.MaxProperties})
	for i, name := range n.Required {
		add(KeywordRequired, name, schema.Keywords{Required: []string{name}})
		all[len(all)-1].Index = i
	}
	for i, r := range n.Rules {
		add(KeywordRules, r.Rule, schema.Keywords{Rules: []schema.Rule{{Rule: r.Rule, OptionalOldSelf: r.OptionalOldSelf, At: r.At}}})
		all[len(all)-1].Index = i
	}
	return append(all, junctors(n, kinds)...)
}

func junctors(n *schema.Node, kinds kindSet) (all []Constraint) {
	add := func(keyword string, only *schema.Node) {
		text := strings.TrimPrefix(string(only.JSON()), `{"`+keyword+`":`)
		all = append(all, Constraint{Keyword: keyword, Value: strings.TrimSuffix(text, "}"), Schema: only})
	}
	for _, part := range n.AllOf {
		// An enum refuses a null, but not from within a junctor.
		if len(part.Properties) > 0 || part.Element() != nil || part.Type != "" || len(part.Enum) > 0 && kinds.has(jsonval.Null) {
			add("allOf", &schema.Node{AllOf: []*schema.Node{part}})
		} else {
			all = append(all, constraints(part, kinds)...)
		}
	}
	// The alternatives of an int-or-string mostly only repeat its type.
	repeatsType := n.IntOrString && len(n.AnyOf) == 2 && string(n.AnyOf[0].JSON())+string(n.AnyOf[1].JSON()) == `{"type":"integer"}{"type":"string"}`
	if len(n.AnyOf) > 0 && !repeatsType {
		add("anyOf", &schema.Node{AnyOf: n.AnyOf})
	}
	if len(n.OneOf) > 0 {
		add("oneOf", &schema.Node{OneOf: n.OneOf})
	}
	if inner := doubleNot(n); inner != nil {
		all = append(all, junctors(&schema.Node{AllOf: []*schema.Node{inner}}, kinds)...)
	} else if n.Not != nil {
		add("not", &schema.Node{Not: n.Not})
	}
	return all
}

// doubleNot returns the schema within "not: {not: ...}" if that stands alone, and else nil.
func doubleNot(n *schema.Node) *schema.Node {
	if n.Not == nil || n.Not.Not == nil || !bytes.Equal(n.Not.JSON(), (&schema.Node{Not: n.Not.Not}).JSON()) {
		return nil
	}
	return n.Not.Not
}

// GuardsType reports whether a schema bounds the size of a list or a string, although its type is another.
// Such bounds, bare or under a double "not", keep out the list or string that the server lets pass beside a format.
func GuardsType(n *schema.Node) bool { return guards(n, kindsOf(n)) }

func guards(n *schema.Node, kinds kindSet) bool {
	return n != nil && (!kinds.has(jsonval.Array) && cmp.Or(n.MinItems, n.MaxItems) != nil ||
		!kinds.has(jsonval.String) && cmp.Or(n.MinLength, n.MaxLength) != nil ||
		guards(doubleNot(n), kinds) || slices.ContainsFunc(n.AllOf, func(part *schema.Node) bool { return guards(part, kinds) }))
}

// TypeOf returns the constraint on a value's type.
func TypeOf(n *schema.Node) Constraint {
	c := Constraint{Keyword: KeywordType, Value: n.Type, Schema: &schema.Node{Keywords: schema.Keywords{Type: n.Type, IntOrString: n.IntOrString, Nullable: true}}}
	if n.IntOrString {
		c.Value = "integer or string"
	} else if n.Type == "" {
		c.Value = "any value"
	}
	return c
}

// Same reports whether two constraints are spelt alike, apart from the layout of a rule and the order of an enum.
func (c Constraint) Same(d Constraint) bool { return c.Key() == d.Key() }

// Key returns a text that is equal for constraints that are the Same.
func (c Constraint) Key() string {
	text := c.Value
	switch c.Keyword {
	case KeywordEnum:
		var members []string
		for _, member := range c.Schema.Enum {
			members = append(members, Canonical(member))
		}
		slices.Sort(members)
		text = strings.Join(slices.Compact(members), ",")
	case KeywordRules:
		if e := celrule.Parse(c.Value); e != nil {
			text = e.Key(func(name string) string { return name })
		}
		text = fmt.Sprint(c.Schema.Rules[0].IsOptional(), " ", text)
	}
	return c.Keyword + " " + text
}

// Missing returns the members of one enum that another lacks.
func Missing(members, in []jsonval.Value) []jsonval.Value {
	present := map[string]bool{}
	for _, member := range in {
		present[Canonical(member)] = true
	}
	return slices.DeleteFunc(slices.Clone(members), func(member jsonval.Value) bool { return present[Canonical(member)] })
}

// Canonical returns JSON that is the same for equal values, however they order their keys and spell their numbers.
func Canonical(v jsonval.Value) string {
	if v.Kind == jsonval.String {
		return v.String()
	}
	return example.Encode(kube.Unstructured(v))
}

// IsTransition reports whether the constraint is a rule that reads the stored value.
func (c Constraint) IsTransition() bool {
	return c.Keyword == KeywordRules && celrule.IsTransition(c.Value)
}

// AppliesOnCreate reports whether the constraint holds for a new object.
func (c Constraint) AppliesOnCreate() bool {
	return !c.IsTransition() || c.Schema.Rules[0].IsOptional()
}

// Isolate returns a schema of the same shape and defaults as n, which makes no demand but this one.
func (c Constraint) Isolate(n *schema.Node) *schema.Node {
	only := *c.Schema
	if c.Keyword == KeywordType {
		only.PreserveUnknownFields = true
		return &only
	}
	if property := n.Property(c.Value); c.Keyword == KeywordRequired && property != nil {
		// The other fields have no bearing on it, and may be thousands.
		narrow := *n
		narrow.Properties = []schema.Property{{Name: c.Value, Schema: property}}
		n = &narrow
	}
	shape := shapeOf(n, c.Keyword == KeywordRules)
	if n.Type == schema.Array && (only.MinItems != nil || only.MaxItems != nil) {
		// Neither have the items of a list on its length.
		shape.Items = nil
	}
	only.Properties, only.Items, only.AdditionalProperties = shape.Properties, shape.Items, shape.AdditionalProperties
	only.Type, only.IntOrString, only.PreserveUnknownFields, only.Nullable = n.Type, n.IntOrString, n.PreserveUnknownFields, true
	only.AllowsAdditional = n.AllowsAdditional
	if c.Keyword == KeywordRules {
		only.Format, only.ListType, only.ListMapKeys = shape.Format, n.ListType, n.ListMapKeys
	}
	return &only
}

// shapeOf drops a schema's constraints. Only if typed is set does it keep what CEL takes its types from.
func shapeOf(n *schema.Node, typed bool) *schema.Node {
	if n == nil {
		return nil
	}
	shape := &schema.Node{
		Keywords: schema.Keywords{Default: n.Default, Nullable: n.Nullable, PreserveUnknownFields: n.PreserveUnknownFields || n.EmbeddedResource},
		Items:    shapeOf(n.Items, typed), AdditionalProperties: shapeOf(n.AdditionalProperties, typed), AllowsAdditional: n.AllowsAdditional,
	}
	if typed {
		shape.Type, shape.IntOrString, shape.Format, shape.EmbeddedResource = n.Type, n.IntOrString, celFormat(n), n.EmbeddedResource
		shape.ListType, shape.ListMapKeys = n.ListType, n.ListMapKeys
	}
	for _, p := range n.Properties {
		shape.Properties = append(shape.Properties, schema.Property{Name: p.Name, Schema: shapeOf(p.Schema, typed)})
	}
	return shape
}
