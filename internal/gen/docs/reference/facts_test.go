package reference

import (
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
)

// fieldOf returns the one field of a CRD, given its schema in YAML.
func fieldOf(t *testing.T, yaml string) *Field {
	t.Helper()
	kinds := fromfile.CRDsIn([]byte(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ws.example.com},
  spec: {group: example.com, scope: Cluster, names: {kind: W, plural: ws},
  versions: [{name: v1, served: true, schema: {openAPIV3Schema: {type: object, required: [f], properties: {f: ` + yaml + `}}}}]}}`))
	if len(kinds) != 1 {
		t.Fatalf("%s does not parse", yaml)
	}
	return newBuilder(newSettings(config.Docs{}, 0, &diag.List{})).root(kinds[0], kinds[0].Versions[0]).Fields[0]
}

func TestFacts(t *testing.T) {
	for yaml, want := range map[string]string{
		// Guards that keep out other types, in both their forms, are no facts.
		`{type: string, format: uuid, minItems: 1, maxItems: 0}`:                              "Format: uuid",
		`{type: string, format: uuid, not: {not: {minItems: 1, maxItems: 0}}}`:                "Format: uuid",
		`{type: array, items: {type: string}, not: {not: {minLength: 1, maxLength: 0}}}`:      "",
		`{type: boolean, not: {not: {minItems: 1, maxItems: 0, minLength: 1, maxLength: 0}}}`: "",
		`{type: integer, format: int32, minimum: -2147483648, maximum: 2147483647}`:           "",
		`{x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}`:        "",
		`{type: string, not: {not: {maxLength: 3}}}`:                                          `Not: {"not":{"maxLength":3}}`,
		`{type: string, not: {}}`:                                                                 "Not: {}",
		`{type: string, not: {enum: [a]}}`:                                                        `Not: {"enum":["a"]}`,
		`{type: object, oneOf: [{required: [a]}, {required: [b, c]}]}`:                            "Exactly one of: a, b and c",
		`{type: number, minimum: 0, exclusiveMinimum: true, maximum: 1.5, multipleOf: 0.5}`:       "Range: more than 0, at most 1.5, a multiple of 0.5",
		`{type: string, minLength: 2, maxLength: 2, allOf: [{pattern: ^a}, {pattern: b$}]}`:       "Length: exactly 2 characters; Pattern: ^a; Pattern: b$",
		`{type: string, default: "1", nullable: true}`:                                            `Default: "1"; Null: allowed`,
		`{type: object, default: {b: "<", a: 1}, x-kubernetes-preserve-unknown-fields: true}`:     `Default: {"a":1,"b":"<"}; Unknown fields: kept`,
		`{type: object, maxProperties: 1, additionalProperties: {type: string, format: "byte"}}`:  "Size: at most 1 entry; Format (each value): base64 text, such as aGVsbG8=",
		`{type: array, items: {type: array, minItems: 1, items: {type: integer, minimum: 1}}}`:    "Size (each item): at least 1 item; Range (each inner item): at least 1",
		`{type: string, externalDocs: {url: "javascript:f()"}, title: Name, example: "a, or b!"}`: `Title: Name; Example: "a, or b!"`,
	} {
		var lines []string
		for _, f := range fieldOf(t, yaml).Facts {
			lines = append(lines, f.Label()+": "+f.Text.String())
		}
		if got := strings.Join(lines, "; "); got != want {
			t.Errorf("%s says %q, want %q", yaml, got, want)
		}
	}
}

func TestTransitionRules(t *testing.T) {
	for rule, want := range map[string]struct{ onUpdate, immutable, childImmutable bool }{
		`rule: self == oldSelf`:                                  {true, true, false},
		`rule: (oldSelf==self) && has(self.a__dash__b)`:          {true, true, false},
		`rule: self.a__dash__b == oldSelf.a__dash__b`:            {true, false, true},
		`rule: self == oldSelf || !has(oldSelf.a__dash__b)`:      {true, false, false},
		`rule: self.a__dash__b == oldSelf.other`:                 {true, false, false},
		`rule: "self.a__dash__b != 'oldSelf'"`:                   {false, false, false},
		`rule: "!oldSelf.hasValue()", optionalOldSelf: true`:     {false, false, false},
		`rule: "self == oldSelf &&", message: it does not parse`: {false, false, false},
	} {
		f := fieldOf(t, `{type: object, properties: {a-b: {type: string}}, x-kubernetes-validations: [{`+rule+`}]}`)
		if f.Rules[0].OnUpdate != want.onUpdate || f.Immutable != want.immutable || f.Fields[0].Immutable != want.childImmutable {
			t.Errorf("%s gives %t, %t and %t, want %+v", rule, f.Rules[0].OnUpdate, f.Immutable, f.Fields[0].Immutable, want)
		}
	}
}

func TestIsDeprecated(t *testing.T) {
	for description, want := range map[string]bool{
		"Deprecated: use b.":                    true,
		"A is a.\n\nDeprecated: use b.":         true,
		"A is a. DEPRECATED - use b.":           true,
		"Deprecated groups the old fields.":     false,
		"A replaces the Deprecated: field of b": false,
	} {
		if got := isDeprecated(description); got != want {
			t.Errorf("%q: got %t", description, got)
		}
	}
}
