package bindings

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/crdwright/crdwright/e2e/harness"
	"github.com/crdwright/crdwright/e2e/objects"
)

func TestSchemasAgreeWithValidate(t *testing.T) {
	t.Run("corners", func(t *testing.T) { expectAgreement(t, corners(t), 4000, ".", "--from", corners(t)) })
	for _, api := range harness.Corpus() {
		t.Run(api.Name+" from CRDs", func(t *testing.T) {
			t.Parallel()
			crds := crdsOf(t, api, "--compat")
			expectAgreement(t, crds, 1000, ".", "--from", crds)
		})
		t.Run(api.Name+" from Go", func(t *testing.T) {
			t.Parallel()
			expectAgreement(t, crdsOf(t, api), 1000, api.Dir(t), api.Packages(t)...)
		})
	}
}

func expectAgreement(t *testing.T, crds string, count int, dir string, input ...string) {
	t.Helper()
	out := t.TempDir()
	harness.Crdwright(t).In(dir, "jsonschema", "--out", out).With(input...).MustRun(t)
	compiler := jsonschema.NewCompiler()
	valid, differences := 0, 0
	for _, o := range objects.Make(t, crds, count, objects.Edges) {
		schema, err := compiler.Compile(filepath.Join(out, o.Group, strings.ToLower(o.Kind)+"_"+o.Version+".json"))
		must(t, err)
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(o.JSON))
		must(t, err)
		if err = schema.Validate(value); err == nil {
			valid++
		}
		if (err == nil) != (o.Errors == nil) {
			if differences++; differences <= 8 {
				t.Errorf("%.600s\nvalidate: %q\nthe schema: %.600v", o.JSON, o.Errors, err)
			}
		}
	}
	t.Logf("%d objects, %d valid, %d differences", count, valid, differences)
	if valid < count/5 || valid > count*9/10 {
		t.Error("nearly all objects have one verdict")
	}
}

func TestKubeconformReadsTheSchemas(t *testing.T) {
	dir := t.TempDir()
	harness.Crdwright(t).In(dir, "jsonschema", "--from", corners(t), "--out", "schemas").MustRun(t)
	kubeconform := harness.Build(t, "KUBECONFORM_BIN", harness.Root(t, "e2e", "peers", "kubeconform"), "github.com/yannh/kubeconform/cmd/kubeconform").
		In(dir, "-schema-location", "schemas/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json")
	for spec, want := range map[string]string{"{port: 80, address: {value: 192.0.2.1}, word: Größe}": "", "{port: 70000}": "/spec/port", "{prot: 80}": "prot"} {
		kubeconform.Stdin = "{apiVersion: example.com/v1, kind: Corner, metadata: {name: a}, spec: " + spec + "}"
		if r := kubeconform.Run(t); (r.ExitCode == 0) != (want == "") || !strings.Contains(r.Stdout, want) {
			t.Errorf("%s: exit code %d, want %q in %s%s", spec, r.ExitCode, want, r.Stdout, r.Stderr)
		}
	}
}

const matchInNode = `
const {schema, texts} = JSON.parse(require("fs").readFileSync(0, "utf8"));
const matches = {};
for (const [name, {pattern}] of Object.entries(schema.properties.spec.properties)) {
  matches[name] = texts.map(text => new RegExp(pattern, "u").test(text));
}
console.log(JSON.stringify(matches));
`

func TestPatternsMeanTheSameInECMAScript(t *testing.T) {
	patterns, texts := objects.Patterns(rand.New(rand.NewPCG(1, 2)), 1500)
	dir := t.TempDir()
	harness.Files{"crd.json": objects.PatternCRD(t, patterns)}.Write(t, dir)
	harness.Crdwright(t).In(dir, "jsonschema", "--from", "crd.json", "--out", "schemas").MustRun(t)
	input, err := json.Marshal(map[string]any{"schema": json.RawMessage(harness.ReadFiles(t, dir)["schemas/example.com/text_v1.json"]), "texts": texts})
	must(t, err)
	node := harness.Tool("node").In(dir, "-e", matchInNode)
	node.Stdin = string(input)
	var matches map[string][]bool
	must(t, json.Unmarshal([]byte(node.MustRun(t).Stdout), &matches))
	for i, pattern := range patterns {
		inGo := regexp.MustCompile(pattern)
		for j, text := range texts {
			if got := matches[fmt.Sprint("p", i)][j]; got != inGo.MatchString(text) {
				t.Errorf("%s on %q: %t in ECMAScript", pattern, text, got)
			}
		}
	}
}
