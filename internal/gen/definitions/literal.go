package definitions

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/gen/naming"
)

// This file writes a schema as a value of kube-openapi's spec.Schema, on one line.

func (w *writer) literal(v jsonval.Value) string {
	var props, swagger, extensions, parts []string
	for _, m := range v.Members {
		switch {
		case strings.HasPrefix(m.Key, "x-"):
			extensions = append(extensions, strconv.Quote(m.Key)+": "+anyLiteral(m.Value))
		case m.Key == "example":
			swagger = append(swagger, "Example: "+anyLiteral(m.Value))
		case m.Key == "externalDocs":
			swagger = append(swagger, fmt.Sprintf("ExternalDocs: &%s{Description: %q, URL: %q}",
				w.spec("ExternalDocumentation"), m.Value.Lookup("description").Text, m.Value.Lookup("url").Text))
		case m.Key == refKeyword:
			props = append(props, "Ref: ref("+m.Value.Text+")")
		default:
			props = append(props, naming.UpperFirst(m.Key)+": "+w.keyword(m.Key, m.Value))
		}
	}
	if len(props) > 0 {
		parts = append(parts, "SchemaProps: "+braced(w.spec("SchemaProps"), props))
	}
	if len(swagger) > 0 {
		parts = append(parts, "SwaggerSchemaProps: "+braced(w.spec("SwaggerSchemaProps"), swagger))
	}
	if len(extensions) > 0 {
		parts = append(parts, "VendorExtensible: "+w.spec("VendorExtensible")+"{Extensions: "+braced(w.spec("Extensions"), extensions)+"}")
	}
	return braced(w.spec("Schema"), parts)
}

func (w *writer) spec(name string) string { return w.Qualify(specPath, name) }

func braced(goType string, elements []string) string {
	return goType + "{" + strings.Join(elements, ", ") + "}"
}

// keyword returns the value of the field of spec.SchemaProps that has a keyword's name.
func (w *writer) keyword(name string, v jsonval.Value) string {
	switch name {
	case "type":
		return fmt.Sprintf("%#v", []string{v.Text})
	case "required":
		return fmt.Sprintf("%#v", v.Strings())
	case "minimum", "maximum", "multipleOf":
		return "openAPIPointer[float64](" + v.Text + ")"
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return "openAPIPointer[int64](" + v.Text + ")"
	case "not":
		return "&" + w.literal(v)
	case "items":
		return "&" + w.spec("SchemaOrArray") + "{Schema: &" + w.literal(v) + "}"
	case "additionalProperties":
		if v.Kind == jsonval.Bool {
			return "&" + w.spec("SchemaOrBool") + "{Allows: " + v.Text + "}"
		}
		return "&" + w.spec("SchemaOrBool") + "{Allows: true, Schema: &" + w.literal(v) + "}"
	case "allOf", "anyOf", "oneOf":
		return composite("[]"+w.spec("Schema"), v, w.literal)
	case "properties":
		return composite("map[string]"+w.spec("Schema"), v, w.literal)
	}
	return anyLiteral(v)
}

// composite writes a list or an object as a slice or a map.
func composite(goType string, v jsonval.Value, element func(jsonval.Value) string) string {
	var elements []string
	for _, item := range v.Items {
		elements = append(elements, element(item))
	}
	for _, m := range v.Members {
		elements = append(elements, strconv.Quote(m.Key)+": "+element(m.Value))
	}
	return braced(goType, elements)
}

// anyLiteral writes a value as an API server holds it after decoding JSON.
func anyLiteral(v jsonval.Value) string {
	switch v.Kind {
	case jsonval.Null:
		return "nil"
	case jsonval.String:
		return strconv.Quote(v.Text)
	case jsonval.Number:
		if _, err := strconv.ParseInt(v.Text, 10, 64); err == nil {
			return "int64(" + v.Text + ")"
		}
		return "float64(" + v.Text + ")"
	case jsonval.Array:
		return composite("[]any", v, anyLiteral)
	case jsonval.Object:
		return composite("map[string]any", v, anyLiteral)
	}
	return v.Text
}
