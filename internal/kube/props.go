package kube

import (
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/jsonval"
)

// props converts a schema to the server's form. It leaves out the documentation, which nothing validates.
func props(n *jsonschema.Node) *apiextensions.JSONSchemaProps {
	p := &apiextensions.JSONSchemaProps{
		Type: n.Type, Format: n.Format, Nullable: n.Nullable, Pattern: n.Pattern, Required: n.Required,
		Minimum: n.Minimum, Maximum: n.Maximum, MultipleOf: n.MultipleOf,
		ExclusiveMinimum: n.ExclusiveMinimum, ExclusiveMaximum: n.ExclusiveMaximum,
		MinLength: n.MinLength, MaxLength: n.MaxLength, MinItems: n.MinItems, MaxItems: n.MaxItems, UniqueItems: n.UniqueItems,
		MinProperties: n.MinProperties, MaxProperties: n.MaxProperties,
		XEmbeddedResource: n.EmbeddedResource, XIntOrString: n.IntOrString, XPreserveUnknownFields: ifSet(n.PreserveUnknownFields),
		XListType: ifSet(n.ListType), XMapType: ifSet(n.MapType), XListMapKeys: n.ListMapKeys,
	}
	if n.Default != nil {
		p.Default = new(decoded(*n.Default))
	}
	for _, v := range n.Enum {
		p.Enum = append(p.Enum, decoded(v))
	}
	for _, r := range n.Rules {
		p.XValidations = append(p.XValidations, apiextensions.ValidationRule{
			Rule: r.Rule, Message: r.Message, MessageExpression: r.MessageExpression, FieldPath: r.FieldPath,
			Reason: ifSet(apiextensions.FieldValueErrorReason(r.Reason)), OptionalOldSelf: r.OptionalOldSelf,
		})
	}
	if len(n.Properties) > 0 {
		p.Properties = make(map[string]apiextensions.JSONSchemaProps, len(n.Properties))
		for _, property := range n.Properties {
			p.Properties[property.Name] = *props(property.Schema)
		}
	}
	if n.Items != nil {
		p.Items = &apiextensions.JSONSchemaPropsOrArray{Schema: props(n.Items)}
	}
	if n.AdditionalProperties != nil {
		p.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{Allows: true, Schema: props(n.AdditionalProperties)}
	}
	for _, part := range n.AllOf {
		p.AllOf = append(p.AllOf, *props(part))
	}
	for _, part := range n.AnyOf {
		p.AnyOf = append(p.AnyOf, *props(part))
	}
	return p
}

func ifSet[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return new(v)
}

// decoded returns a value as the server holds it, whole numbers as int64.
func decoded(v jsonval.Value) apiextensions.JSON {
	if v.Kind == jsonval.String {
		return v.Text
	}
	var out any
	// Every number of a marker is finite, so this cannot fail.
	_ = json.Unmarshal([]byte(v.String()), &out)
	return out
}
