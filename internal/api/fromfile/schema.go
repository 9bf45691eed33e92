package fromfile

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

var schemaTypes = []string{schema.String, schema.Integer, schema.Number, schema.Boolean, schema.Array, schema.Object}

// schema reads a schema. What the fields of a node cannot hold goes to Extra.
func (d *decoder) schema(c manifest.Cursor) *schema.Node {
	n := &schema.Node{Origin: schema.Origin{File: c}}
	switch {
	case c.Kind == jsonval.Bool && !c.IsTrue():
		n.Not = &schema.Node{Origin: n.Origin}
	case c.Kind != jsonval.Bool:
		d.is(c, "a schema", jsonval.Object)
	}
	for i, m := range c.Members {
		if m.Value.Kind == jsonval.Null || !d.keyword(n, m.Key, c.Member(i)) {
			n.Extra = append(n.Extra, m)
		}
	}
	n.JoinBrief()
	if len(n.Extra) > 0 {
		n.Origin.Decoder = n.Extension(api.ExtensionGoDecoder).Text
		if d.name == NameOpenAPI {
			n.Extra = slices.DeleteFunc(n.Extra, func(m jsonval.Member) bool { return translate(n, m) })
		}
	}
	return n
}

// keyword sets one keyword of a node, and reports whether writing the node gives it back.
func (d *decoder) keyword(n *schema.Node, key string, c manifest.Cursor) bool {
	text := func(to *string) bool {
		if d.is(c, key, jsonval.String) {
			*to = c.Text
		}
		return *to != ""
	}
	texts := func(to *[]string) bool {
		*to = d.textList(c, key)
		return len(*to) > 0
	}
	flag := func(to *bool) bool {
		*to = d.is(c, key, jsonval.Bool) && c.IsTrue()
		return *to
	}
	number := func(to **float64) bool {
		if d.is(c, key, jsonval.Number) {
			*to = new(c.Float64())
		}
		return *to != nil
	}
	count := func(to **int64) bool {
		*to = d.wholeNumber(c, key)
		return *to != nil
	}
	value := func(to **jsonval.Value) bool {
		*to = c.Value
		return true
	}
	// OpenAPI 3.1 has a bound where earlier versions and CRDs have a flag.
	exclusive := func(to *bool) bool { return (d.name != NameOpenAPI || c.Kind != jsonval.Number) && flag(to) }

	switch key {
	case "description":
		return text(&n.Description)
	case "type":
		return d.schemaType(n, c)
	case "format":
		return text(&n.Format)
	case "title":
		return text(&n.Title)
	case "pattern":
		return text(&n.Pattern)
	case "$ref":
		return text(&n.Ref)
	case "x-kubernetes-list-type":
		return text(&n.ListType)
	case "x-kubernetes-map-type":
		return text(&n.MapType)
	case "required":
		return texts(&n.Required)
	case "x-kubernetes-list-map-keys":
		return texts(&n.ListMapKeys)
	case "nullable":
		return flag(&n.Nullable)
	case "uniqueItems":
		return flag(&n.UniqueItems)
	case "x-kubernetes-preserve-unknown-fields":
		return flag(&n.PreserveUnknownFields)
	case "x-kubernetes-embedded-resource":
		return flag(&n.EmbeddedResource)
	case "x-kubernetes-int-or-string":
		return flag(&n.IntOrString)
	case "exclusiveMinimum":
		return exclusive(&n.ExclusiveMinimum)
	case "exclusiveMaximum":
		return exclusive(&n.ExclusiveMaximum)
	case "minimum":
		return number(&n.Minimum)
	case "maximum":
		return number(&n.Maximum)
	case "multipleOf":
		return number(&n.MultipleOf)
	case "minLength":
		return count(&n.MinLength)
	case "maxLength":
		return count(&n.MaxLength)
	case "minItems":
		return count(&n.MinItems)
	case "maxItems":
		return count(&n.MaxItems)
	case "minProperties":
		return count(&n.MinProperties)
	case "maxProperties":
		return count(&n.MaxProperties)
	case "default":
		return value(&n.Default)
	case "example":
		return value(&n.Example)
	case "enum":
		n.Enum = c.Items
		return d.is(c, key, jsonval.Array) && len(n.Enum) > 0
	case "externalDocs":
		if d.is(c, key, jsonval.Object) {
			n.ExternalDocs = &schema.ExternalDocs{URL: d.text(c, "url"), Description: d.text(c, "description")}
		}
		return n.ExternalDocs != nil
	case "x-kubernetes-validations":
		n.Rules = d.rules(c, key)
		return len(n.Rules) > 0
	}
	return d.subschemas(n, key, c)
}

// subschemas is keyword for those that hold other schemas.
func (d *decoder) subschemas(n *schema.Node, key string, c manifest.Cursor) bool {
	one := func(to **schema.Node) bool {
		if c.Kind == jsonval.Bool && d.name == NameOpenAPI || d.is(c, key, jsonval.Object) {
			*to = d.schema(c)
		}
		return *to != nil
	}
	list := func(to *[]*schema.Node) bool {
		for i := 0; d.is(c, key, jsonval.Array) && i < len(c.Items); i++ {
			*to = append(*to, d.schema(c.Item(i)))
		}
		return len(*to) > 0
	}
	switch key {
	case "properties":
		d.is(c, key, jsonval.Object)
		n.Properties = make([]schema.Property, len(c.Members))
		for i, m := range c.Members {
			n.Properties[i] = schema.Property{Name: m.Key, Schema: d.schema(c.Member(i))}
		}
		slices.SortStableFunc(n.Properties, func(a, b schema.Property) int { return jsonval.CompareKeys(a.Name, b.Name) })
		return len(n.Properties) > 0
	case "additionalProperties":
		if c.Kind == jsonval.Bool {
			n.AllowsAdditional = new(c.IsTrue())
			return true
		}
		return one(&n.AdditionalProperties)
	case "items":
		return one(&n.Items)
	case "not":
		return one(&n.Not)
	case "allOf":
		return list(&n.AllOf)
	case "anyOf":
		return list(&n.AnyOf)
	case "oneOf":
		return list(&n.OneOf)
	}
	return false
}

func (d *decoder) schemaType(n *schema.Node, c manifest.Cursor) bool {
	if d.name == NameOpenAPI && (c.Kind == jsonval.Array || c.Text == "null") || !d.is(c, "type", jsonval.String) {
		return false
	}
	n.Type = c.Text
	if n.Type != "" && !slices.Contains(schemaTypes, n.Type) {
		d.malformed(c, "the type %q is not one of %s", n.Type, strings.Join(schemaTypes, ", "))
	}
	return n.Type != ""
}

func (d *decoder) rules(c manifest.Cursor, key string) (rules []schema.Rule) {
	for i := 0; d.is(c, key, jsonval.Array) && i < len(c.Items); i++ {
		item := c.Item(i)
		d.is(item, "each item of "+key, jsonval.Object)
		r := schema.Rule{
			Rule: d.text(item, "rule"), Message: d.text(item, "message"), MessageExpression: d.text(item, "messageExpression"),
			Reason: d.text(item, "reason"), FieldPath: d.text(item, "fieldPath"),
		}
		if item.Child("optionalOldSelf").Kind != jsonval.Null {
			r.OptionalOldSelf = new(d.flag(item, "optionalOldSelf"))
		}
		rules = append(rules, r)
	}
	return rules
}

// translate expresses a keyword of OpenAPI 3.1 in those of a CRD, and reports whether it was one.
func translate(n *schema.Node, m jsonval.Member) bool {
	switch v := m.Value; {
	case m.Key == "exclusiveMinimum" && v.Kind == jsonval.Number:
		if n.Minimum == nil || *n.Minimum <= v.Float64() {
			n.Minimum, n.ExclusiveMinimum = new(v.Float64()), true
		}
	case m.Key == "exclusiveMaximum" && v.Kind == jsonval.Number:
		if n.Maximum == nil || *n.Maximum >= v.Float64() {
			n.Maximum, n.ExclusiveMaximum = new(v.Float64()), true
		}
	case m.Key == "const" && len(n.Enum) == 0:
		n.Enum = []jsonval.Value{v}
	case m.Key == "type" && v.Kind == jsonval.Array:
		translateTypes(n, v.Strings())
	case m.Key == "type" && v.Text == "null":
		translateTypes(n, []string{v.Text})
	default:
		return false
	}
	return true
}

func translateTypes(n *schema.Node, types []string) {
	n.Nullable = n.Nullable || slices.Contains(types, "null")
	switch types = slices.DeleteFunc(types, func(t string) bool { return t == "null" }); len(types) {
	case 0:
		n.Enum = []jsonval.Value{{}}
	case 1:
		n.Type = types[0]
	default:
		choice := &schema.Node{Origin: n.Origin}
		for _, t := range types {
			choice.AnyOf = append(choice.AnyOf, &schema.Node{Keywords: schema.Keywords{Type: t}, Origin: n.Origin})
		}
		n.AllOf = append(n.AllOf, choice)
	}
}
