package jsonschema_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/jsonschema"
)

// generate returns the JSON Schema of a required spec, in a kind that also has a version which is not served.
func generate(t *testing.T, spec string) json.RawMessage {
	t.Helper()
	root := `{openAPIV3Schema: {type: object, required: [spec], properties: {spec: ` + spec + `}}}`
	kinds := fromfile.CRDsIn([]byte(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: websites.example.com},
 spec: {group: example.com, scope: Cluster, names: {kind: WebSite, plural: websites},
  versions: [{name: v1, served: true, storage: true, schema: ` + root + `}, {name: v2, served: false, storage: false, schema: ` + root + `}]}}`))
	var diags diag.List
	files := jsonschema.Generate(&api.API{Kinds: kinds}, &diags)
	if len(files) != 1 || files[0].Name != "example.com/website_v1.json" {
		t.Fatalf("%s gives %d files, with %v", spec, len(files), diags.Sorted())
	}
	var document struct {
		Properties struct{ Spec json.RawMessage }
	}
	if err := json.Unmarshal(files[0].Data, &document); err != nil {
		t.Fatal(err)
	}
	return document.Properties.Spec
}

func TestKeywordsAreRespeltForDraft7(t *testing.T) {
	asValue := cmp.Transformer("JSON", func(text json.RawMessage) (value any) {
		if err := json.Unmarshal(text, &value); err != nil {
			t.Fatal(err)
		}
		return value
	})
	for spec, want := range map[string]string{
		`{type: number, minimum: 1, exclusiveMinimum: true, maximum: 5}`:    `{"type": "number", "exclusiveMinimum": 1, "maximum": 5}`,
		`{type: string, nullable: true}`:                                    `{"type": ["string", "null"]}`,
		`{type: string, nullable: true, enum: [a, null]}`:                   `{"type": "string", "enum": ["a"]}`, // The server finds no null in an enum.
		`{type: array, items: {type: string}, x-kubernetes-list-type: set}`: `{"type": "array", "items": {"type": "string"}, "uniqueItems": true}`,
		// The server prunes a null, and refuses an unknown field under kubectl's strict validation.
		`{type: object, properties: {a: {type: boolean}}}`: `{"type": "object", "properties": {"a": {"type": ["boolean", "null"]}}, "additionalProperties": false}`,
		// A default fills a required field before it is missed.
		`{type: object, required: [a, b], properties: {a: {type: boolean, default: true}, b: {type: boolean}}}`: `{"type": "object", "required": ["b"],
			"properties": {"a": {"type": ["boolean", "null"], "default": true}, "b": {"type": "boolean"}}, "additionalProperties": false}`,
		`{type: object, x-kubernetes-preserve-unknown-fields: true}`: `{"type": "object"}`,
	} {
		if diff := cmp.Diff(json.RawMessage(want), generate(t, spec), asValue); diff != "" {
			t.Errorf("%s (-want +got):\n%s", spec, diff)
		}
	}
}
