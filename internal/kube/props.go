package kube

import (
	"cmp"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// props converts a schema to the server's form. It leaves out the documentation, which misplacedDocs checks.
func props(n *schema.Node) *apiextensions.JSONSchemaProps {
	p := &apiextensions.JSONSchemaProps{
		Ref: ifSet(n.Ref), Type: n.Type, Format: n.Format, Nullable: n.Nullable, Pattern: n.Pattern, Required: n.Required,
		Minimum: n.Minimum, Maximum: n.Maximum, MultipleOf: n.MultipleOf,
		ExclusiveMinimum: n.ExclusiveMinimum, ExclusiveMaximum: n.ExclusiveMaximum,
		MinLength: n.MinLength, MaxLength: n.MaxLength, MinItems: n.MinItems, MaxItems: n.MaxItems, UniqueItems: n.UniqueItems,
		MinProperties: n.MinProperties, MaxProperties: n.MaxProperties,
		XEmbeddedResource: n.EmbeddedResource, XIntOrString: n.IntOrString, XPreserveUnknownFields: ifSet(n.PreserveUnknownFields),
		XListType: ifSet(n.ListType), XMapType: ifSet(n.MapType), XListMapKeys: n.ListMapKeys,
	}
	if n.Default != nil {
		p.Default = new(apiextensions.JSON(Unstructured(*n.Default)))
	}
	for _, v := range n.Enum {
		p.Enum = append(p.Enum, Unstructured(v))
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
	} else if n.AllowsAdditional != nil {
		p.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{Allows: *n.AllowsAdditional}
	}
	for _, part := range n.AllOf {
		p.AllOf = append(p.AllOf, *props(part))
	}
	for _, part := range n.AnyOf {
		p.AnyOf = append(p.AnyOf, *props(part))
	}
	for _, part := range n.OneOf {
		p.OneOf = append(p.OneOf, *props(part))
	}
	if n.Not != nil {
		p.Not = props(n.Not)
	}
	if len(n.Extra) > 0 {
		withExtra(p, n.Extra)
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

// withExtra adds the keywords that a node holds verbatim, some of which the server refuses.
func withExtra(p *apiextensions.JSONSchemaProps, extra []jsonval.Member) {
	var external apiextensionsv1.JSONSchemaProps
	var internal apiextensions.JSONSchemaProps
	// The reader of the file has noted a keyword that does not decode.
	_ = json.Unmarshal([]byte(jsonval.Obj(extra...).String()), &external)
	_ = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &internal, nil)
	p.ID, p.Schema, p.Definitions, p.Dependencies = internal.ID, internal.Schema, internal.Definitions, internal.Dependencies
	p.PatternProperties, p.AdditionalItems = internal.PatternProperties, internal.AdditionalItems
	p.XPreserveUnknownFields = cmp.Or(p.XPreserveUnknownFields, internal.XPreserveUnknownFields)
}
