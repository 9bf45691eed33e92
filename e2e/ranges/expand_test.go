package ranges

import (
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"slices"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// compareWithCRDs checks that a document, with its references followed, has the schemas of the CRDs.
func compareWithCRDs(t *testing.T, document string, crds harness.Files) {
	t.Helper()
	var doc struct {
		Components struct{ Schemas map[string]object }
	}
	must(t, json.Unmarshal([]byte(document), &doc))
	e := expander{t, doc.Components.Schemas}
	for _, text := range crds {
		crd := harness.ParseCRD(t, text)
		for _, v := range crd.Spec.Versions {
			if !v.Served {
				continue
			}
			want, err := json.Marshal(v.Schema.OpenAPIV3Schema)
			must(t, err)
			gvk := []any{object{"group": crd.Spec.Group, "version": v.Name, "kind": crd.Spec.Names.Kind}}
			var got object
			for _, schema := range e.components {
				if reflect.DeepEqual(schema["x-kubernetes-group-version-kind"], gvk) {
					got = schema
				}
			}
			root := decode(t, want).(object)
			required, _ := root["required"].([]any)
			root["required"] = append(required, "apiVersion", "kind")
			for name, value := range map[string]string{"apiVersion": crd.Spec.Group + "/" + v.Name, "kind": crd.Spec.Names.Kind} {
				root["properties"].(object)[name].(object)["enum"] = []any{value}
			}
			e.compare(crd.Name+"/"+v.Name, got, root)
		}
	}
}

type expander struct {
	t          *testing.T
	components map[string]object
}

// flatten puts the keywords beside a reference over those of its target.
func (e expander) flatten(schema object) object {
	if ref, ok := schema["$ref"].(string); ok {
		return maps.Clone(e.components[path.Base(ref)])
	}
	flat := maps.Clone(schema)
	if parts, _ := schema["allOf"].([]any); len(parts) > 0 && parts[0].(object)["$ref"] != nil {
		if flat["allOf"] = parts[1:]; len(parts) == 1 {
			delete(flat, "allOf")
		}
		target := e.flatten(parts[0].(object))
		maps.Copy(target, flat)
		return target
	}
	return flat
}

func (e expander) compare(at string, schema, want object) {
	got := e.flatten(schema)
	if got["x-crdwright-go-type"] == "k8s.io/apimachinery/pkg/apis/meta/v1.ObjectMeta" {
		return
	}
	for _, key := range []string{"description", "x-crdwright-go-type", "x-crdwright-go-decoder", "x-kubernetes-group-version-kind"} {
		delete(got, key)
	}
	// The guard of a format is only for the API server.
	if reflect.DeepEqual(want["not"], decode(e.t, []byte(`{"not": {"minItems": 1, "maxItems": 0}}`))) {
		delete(want, "not")
	}
	restoreExactPattern(want)
	if want["x-kubernetes-int-or-string"] == true {
		// The document has each keyword in its branch.
		for _, branch := range got["anyOf"].([]any) {
			maps.Copy(got, branch.(object))
		}
		for _, key := range []string{"anyOf", "type"} {
			delete(got, key)
			delete(want, key)
		}
	}
	if want["x-kubernetes-preserve-unknown-fields"] == true && want["type"] == "object" && want["additionalProperties"] == nil {
		if got["additionalProperties"] != true {
			e.t.Errorf("%s does not keep unknown fields", at)
		}
		delete(got, "additionalProperties")
	}
	if !e.sameKeys(at, got, want) {
		return
	}
	for key, value := range want {
		switch key {
		case "items", "additionalProperties":
			e.compare(at+"[*]", got[key].(object), value.(object))
		case "properties":
			if properties := got[key].(object); e.sameKeys(at, properties, value.(object)) {
				for name, property := range value.(object) {
					e.compare(at+"."+name, properties[name].(object), property.(object))
				}
			}
		default:
			if !reflect.DeepEqual(got[key], value) {
				e.t.Errorf("%s: %s is %v in the document, and %v in the CRD", at, key, got[key], value)
			}
		}
	}
}

// restoreExactPattern takes a pattern from behind the brief one, which only keeps the API server's messages short.
func restoreExactPattern(schema object) {
	outer, _ := schema["not"].(object)
	if inner, _ := outer["not"].(object); inner["pattern"] != nil && outer["pattern"] == schema["pattern"] {
		schema["pattern"] = inner["pattern"]
		delete(schema, "not")
	}
	parts, _ := schema["allOf"].([]any)
	for _, part := range parts {
		restoreExactPattern(part.(object))
	}
}

func (e expander) sameKeys(at string, got, want object) bool {
	g, w := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want))
	if !slices.Equal(g, w) {
		e.t.Errorf("%s has %v in the document, and %v in the CRD", at, g, w)
	}
	return slices.Equal(g, w)
}
