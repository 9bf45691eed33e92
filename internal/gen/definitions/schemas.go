package definitions

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// This file walks a Go type beside its schema, and puts a reference where the type has a definition.

// refKeyword holds the Go expression for the name of a definition.
const refKeyword = "$ref"

func (w *writer) writeDefinition(t *model.Type) {
	definition, canCall := w.Qualify(commonPath, "OpenAPIDefinition"), gen.CanName(w.Pkg.Path, t)
	if t.Decl.Method("OpenAPIDefinition") != nil && canCall {
		w.writeOwnDefinition(t)
		return
	}
	declared := w.schemas.Type(t.Decl)
	own := keywordsOf(declared.Schema)
	setString(&own, "description", cmp.Or(own.Lookup("description").Text, t.Decl.Doc))
	if describesItself(t) && canCall {
		w.writeScalar(t, own)
		return
	}
	var properties []jsonval.Member
	if t.Codec().Decoder() == nil || declared.Schema != nil && len(declared.Schema.Properties) > 0 {
		properties = w.propertiesOf(t, &own)
	}
	addExtensions(&own, t.Decl.Markers)
	w.Linef("s := %s", w.literal(own))
	for _, p := range properties {
		w.Linef("s.SetProperty(%q, %s)", p.Key, w.literal(p.Value))
	}
	if len(w.dependencies) == 0 {
		w.Linef("return %s{Schema: s}", definition)
		return
	}
	w.Linef("return %s{Schema: s, Dependencies: []string{", definition)
	for _, name := range slices.Sorted(maps.Keys(w.dependencies)) {
		w.Linef("%s,", name)
	}
	w.Linef("}}")
}

// writeOwnDefinition returns what the methods of a type say. Where OpenAPI v2 and v3 differ, kube-openapi keeps the first in an extension.
func (w *writer) writeOwnDefinition(t *model.Type) {
	if t.Decl.Method("OpenAPIV3Definition") == nil {
		w.Linef("return %s.OpenAPIDefinition()", w.valueOf(t))
		return
	}
	w.Linef("return %s(%s.OpenAPIV3Definition(), %[2]s.OpenAPIDefinition())", w.Qualify(commonPath, "EmbedOpenAPIDefinitionIntoV2Extension"), w.valueOf(t))
}

// writeScalar is for a type such as Quantity, whose methods name its JSON type.
func (w *writer) writeScalar(t *model.Type, own jsonval.Value) {
	definition := w.Qualify(commonPath, "OpenAPIDefinition")
	own = without(own, "type", "format", "anyOf", "allOf", "required", "x-kubernetes-int-or-string")
	w.Linef("s := %s", w.literal(own))
	w.Linef("s.Type, s.Format = %s.OpenAPISchemaType(), %[1]s.OpenAPISchemaFormat()", w.valueOf(t))
	if t.Decl.Method("OpenAPIV3OneOfTypes") == nil {
		w.Linef("return %s{Schema: s}", definition)
		return
	}
	w.Linef("v2 := %s{Schema: s}", definition)
	w.Linef("s.Type, s.OneOf = nil, %s(%s.OpenAPIV3OneOfTypes())", w.Qualify(commonPath, "GenerateOpenAPIV3OneOfSchema"), w.valueOf(t))
	w.Linef("return %s(%s{Schema: s}, v2)", w.Qualify(commonPath, "EmbedOpenAPIDefinitionIntoV2Extension"), definition)
}

// propertiesOf returns the schemas of a struct's fields, and sets in its own schema which are required.
func (w *writer) propertiesOf(t *model.Type, own *jsonval.Value) (properties []jsonval.Member) {
	var required []string
	for _, m := range t.Members() {
		f, declared := m.Field, w.schemas.Field(m.Field)
		if f.Markers.Says(marker.OpenAPIGen, "false") || declared.Markers.Has(marker.Omit) {
			continue
		}
		if isUsers(f.Owner.Pkg) {
			// Unlike a CRD, a definition may have a field that takes any value, such as an interface.
			w.run.Diags.Add(slices.DeleteFunc(api.Blocking(declared.Problems), func(d diag.Diagnostic) bool { return d.Name == "unsupportedtype" })...)
		}
		property := w.use(f.Type(), declared.Schema, 0)
		setString(&property, "description", cmp.Or(property.Lookup("description").Text, f.Doc))
		if d := f.Markers.Last(marker.JSONDefault); d != nil && d.Ref != "" && property.Lookup("default").Kind == jsonval.Null {
			if value, ok := f.Owner.Pkg.Constant(d.Ref); ok {
				property.Set("default", value)
			}
		}
		addPatchStrategy(&property, f)
		addExtensions(&property, f.Markers)
		if properties = append(properties, jsonval.Member{Key: m.Key, Value: property}); declared.Required {
			required = append(required, m.Key)
		}
	}
	*own = without(*own, "required", "x-kubernetes-embedded-resource")
	if own.Set("type", jsonval.Str(schema.Object)); len(required) > 0 {
		own.Set("required", jsonval.Strs(required))
	}
	return properties
}

// use returns the schema of a value that has a Go type. n may be nil.
func (w *writer) use(t *model.Type, n *schema.Node, depth int) jsonval.Value {
	v, t := keywordsOf(n), t.Deref()
	switch u := t.Underlying(); {
	case depth > model.MaxDepth || n == nil:
	case isDefined(t) && w.agrees(t, n):
		inherited := keywordsOf(w.schemas.Type(t.Decl).Schema)
		v.Members = slices.DeleteFunc(v.Members, func(m jsonval.Member) bool {
			return m.Key != "description" && (m.Key == "type" || inherited.Lookup(m.Key).Equal(m.Value))
		})
		w.add(t)
		w.dependencies[w.nameOf(t)] = true
		v.Set(refKeyword, jsonval.Str(w.nameOf(t)))
	case n.Items != nil && u.Elem != nil:
		v.Set("items", without(w.use(u.Elem, n.Items, depth+1), "description"))
	case n.AdditionalProperties != nil && u.Elem != nil:
		v.Set("additionalProperties", without(w.use(u.Elem, n.AdditionalProperties, depth+1), "description"))
	case u.Kind == model.Struct && t.Kind != model.Named:
		v.Set("properties", jsonval.Obj(w.propertiesOf(t, &v)...))
	default:
		v, _ = jsonval.Parse(n.Flattened().JSON())
		addConstants(&v, t)
	}
	return v
}

// agrees reports whether a use has the JSON type of its definition. A marker can give it another, or none.
func (w *writer) agrees(t *model.Type, n *schema.Node) bool {
	declared := w.schemas.Type(t.Decl).Schema
	return declared == nil || n.Type == declared.Type || n.Origin.Recursive
}

// keywordsOf returns a schema without those of its fields and elements.
func keywordsOf(n *schema.Node) jsonval.Value {
	if n == nil {
		return jsonval.Obj()
	}
	return n.Flattened().OwnKeywords()
}

func without(v jsonval.Value, keys ...string) jsonval.Value {
	v.Members = slices.DeleteFunc(slices.Clone(v.Members), func(m jsonval.Member) bool { return slices.Contains(keys, m.Key) })
	return v
}

func setString(v *jsonval.Value, key, text string) {
	if text != "" {
		v.Set(key, jsonval.Str(text))
	}
}

// addConstants lists the values of a type that has +enum, which a CRD does not.
func addConstants(v *jsonval.Value, t *model.Type) {
	if t.Decl == nil || !t.Decl.Markers.Has(marker.PlainEnum) || len(v.Lookup("enum").Items) > 0 {
		return
	}
	var values []string
	for _, c := range t.Decl.Constants() {
		if value, ok := c.JSON(); ok && value.Kind == jsonval.String {
			values = append(values, value.Text)
		}
	}
	if len(values) > 0 {
		v.Set("enum", jsonval.Strs(slices.Compact(slices.Sorted(slices.Values(values)))))
	}
}

// addPatchStrategy adds what a strategic merge patch needs, from a field's comment or else its struct tag.
func addPatchStrategy(v *jsonval.Value, f *model.Field) {
	for _, tag := range [][2]string{{"patchMergeKey", "x-kubernetes-patch-merge-key"}, {"patchStrategy", "x-kubernetes-patch-strategy"}} {
		setString(v, tag[1], reflect.StructTag(f.Tag).Get(tag[0]))
		for _, m := range f.Markers {
			if value, ok := strings.CutPrefix(m.Text, tag[0]+"="); ok {
				setString(v, tag[1], strings.TrimSpace(value))
			}
		}
	}
}

// addExtensions adds those that are written +k8s:openapi-gen=x-kubernetes-NAME:VALUE.
func addExtensions(v *jsonval.Value, markers marker.Set) {
	for m := range markers.All(marker.OpenAPIGen) {
		if name, value, ok := strings.Cut(m.Value.Text, ":"); ok && strings.HasPrefix(name, "x-kubernetes-") {
			v.Set(name, jsonval.Str(value))
		}
	}
}
