package fromfile

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
)

//go:embed testdata/everything.yaml
var everything string

func read(text string) (*api.API, []diag.Diagnostic) {
	diags := &diag.List{}
	return Read(Sources{Paths: []string{"-"}, Stdin: strings.NewReader(text)}, diags), diags.Sorted()
}

func TestEveryKeywordIsWrittenBack(t *testing.T) {
	a, ds := read(everything)
	if len(ds) > 0 || len(a.Kinds) != 1 || len(a.Kinds[0].Problems.Sorted()) > 0 {
		t.Fatalf("%d kinds, %v", len(a.Kinds), ds)
	}
	if diff := cmp.Diff(everything, string(a.Kinds[0].YAML(nil, schema.Sizes{}))); diff != "" {
		t.Error(diff)
	}
	a.Kinds[0].Versions[0].Schema.Walk(func(path schema.Path, n *schema.Node) bool {
		if len(n.Extra) > 0 && path.String() != ".spelt" {
			t.Errorf("%s: no field holds %v", path, n.Extra)
		}
		return true
	})
}

func TestKeywordsKnowTheirLines(t *testing.T) {
	a, _ := read(strings.Replace(everything, "maxItems: 2", "maxItems: two", 1))
	lineOf := func(text string) int { return 1 + strings.Count(everything[:strings.Index(everything, text)], "\n") }
	if line, _ := a.Kinds[0].Versions[0].Schema.Property("size").Origin.Position("multipleOf").Position(); line != lineOf("multipleOf") {
		t.Errorf("multipleOf is at line %d", line)
	}
	problems := a.Kinds[0].Problems.Sorted()
	if len(problems) != 1 {
		t.Fatal(problems)
	}
	if line, _ := problems[0].Range.Position(); line != lineOf("maxItems") || problems[0].Message != "maxItems must be a number" {
		t.Errorf("line %d: %s", line, problems[0].Message)
	}
}

func TestOpenAPI31BecomesTheKeywordsOfACRD(t *testing.T) {
	for in, want := range map[string]string{
		`{type: [string, "null"]}`:            `{"nullable":true,"type":"string"}`,
		`{type: [string, integer]}`:           `{"allOf":[{"anyOf":[{"type":"string"},{"type":"integer"}]}]}`,
		`{const: a}`:                          `{"enum":["a"]}`,
		`{exclusiveMinimum: 1, minimum: 0}`:   `{"exclusiveMinimum":true,"minimum":1}`,
		`{exclusiveMaximum: 9, maximum: 5}`:   `{"maximum":5}`,
		`{items: false, prefixItems: [true]}`: `{"items":{"not":{}},"prefixItems":[true]}`,
	} {
		a, ds := read(`{openapi: 3.1.0, components: {schemas: {T: ` + in + `}}}`)
		if got := string(a.Types["T"].Schema.JSON()); got != want || len(ds)+len(a.Types["T"].Problems.Sorted()) > 0 {
			t.Errorf("%s: got %s, %v; want %s", in, got, ds, want)
		}
	}
}

func TestTwoCRDsOfAKindMustAgree(t *testing.T) {
	if a, ds := read(everything + strings.Replace(everything, "note: kept", "note: other", 1)); len(a.Kinds) != 1 || len(ds) > 0 {
		t.Errorf("equal specs gave %d kinds and %v", len(a.Kinds), ds)
	}
	if _, ds := read(everything + strings.Replace(everything, "maximum: 8", "maximum: 9", 1)); len(ds) != 1 || !strings.Contains(ds[0].Message, "different CRD") {
		t.Errorf("different specs gave %v", ds)
	}
}

// What was read without a problem can be written, and reading that changes nothing.
func FuzzReadIsStable(f *testing.F) {
	f.Add(everything)
	f.Add(`{swagger: "2.0", definitions: {T: {$ref: "#/definitions/T"}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		a, _ := read(text)
		for _, k := range a.Kinds {
			if len(k.Problems.Sorted()) > 0 {
				continue
			}
			if again := CRDsIn(k.JSON()); len(again) != 1 || string(again[0].JSON()) != string(k.JSON()) {
				t.Errorf("this does not read back: %s", k.JSON())
			}
		}
	})
}
