package validate

import (
	"math/rand/v2"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// The CRD's verdicts are the server's, as the differential test shows.
func TestJSONSchemaRefusesOnlyWhatItsCRDDoes(t *testing.T) {
	const count = 500
	dir, files := t.TempDir(), harness.ReadFiles(t, "testdata")
	harness.Files{"crd.yaml": files["gadget.crd.yaml"]}.Write(t, dir)
	harness.Crdwright(t).In(dir, "jsonschema", "--from=crd.yaml", "--out=schemas").MustRun(t)
	r := rand.New(rand.NewPCG(*seed, 7))
	var objects []object
	for range count {
		objects = append(objects, mutant(r, parse(files["gadget.yaml"]), 1, "spec"))
	}
	refusals := func(source string) map[int]finding {
		byLine := map[int]finding{}
		for _, f := range validate(t, dir, jsonLines(objects...), "--crds", source).Findings {
			if f.Severity == "error" {
				byLine[f.Line] = f
			}
		}
		return byLine
	}
	byCRD, bySchema := refusals("crd.yaml"), refusals("schemas")
	for line, f := range bySchema {
		if _, refused := byCRD[line]; !refused {
			t.Errorf("only the JSON Schema rejects %s: %s\n%s", f.Field, f.Message, jsonLines(objects[line-1]))
		}
	}
	if t.Logf("the CRD rejects %d, and the JSON Schema %d", len(byCRD), len(bySchema)); len(bySchema) < len(byCRD)*3/4 {
		t.Error("the JSON Schema rejects too few")
	}
}
