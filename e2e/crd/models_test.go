package crd

import (
	"encoding/json"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

const formatted = `// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type Widget struct {
	metav1.TypeMeta   ` + "`json:\",inline\"`" + `
	metav1.ObjectMeta ` + "`json:\"metadata\"`" + `
	Spec              Spec ` + "`json:\"spec\"`" + `
}

type Spec struct {
	CA    []byte      ` + "`json:\"ca\"`" + `
	Start metav1.Time ` + "`json:\"start\"`" + `
	// +kubebuilder:validation:Format=cidr
	Net string ` + "`json:\"net\"`" + `
	// +kubebuilder:validation:Format=hostname
	Host string ` + "`json:\"host\"`" + `
}
`

const useModel = `
import importlib, sys, pydantic
models = importlib.import_module(sys.argv[1])
spec = {"ca": "aGk+Lw==", "start": "2024-02-29T12:00:00Z", "net": "10.0.0.0/8", "host": "a.example.com"}
models.Spec.model_validate(spec)
try:
    models.Spec.model_validate(spec | {"start": "soon"})
except pydantic.ValidationError:
    pass
else:
    raise SystemExit("the model checks nothing")
`

// The guards must not make a generated client refuse valid objects.
func TestPythonModelsTakeValidObjects(t *testing.T) {
	python := harness.Python(t)
	dir := harness.TempModule(t, harness.Files{"v1/types.go": formatted})
	crd := harness.ParseCRD(t, harness.Crdwright(t).In(dir, "crd", "paths=./v1", "output:stdout").MustRun(t).Stdout)
	schema, err := json.Marshal(crd.Spec.Versions[0].Schema.OpenAPIV3Schema)
	if err != nil {
		t.Fatal(err)
	}
	harness.Files{"jsonschema.json": string(schema), "openapi.json": harness.Crdwright(t).In(dir, "openapi", "./v1").MustRun(t).Stdout}.Write(t, dir)
	for input, to := range map[string]struct{ output, module string }{"jsonschema": {"crd.py", "crd"}, "openapi": {"api", "api.test.example.m.v1"}} {
		for _, style := range []string{"--no-use-annotated", "--use-annotated"} {
			python.In(dir, "-m", "datamodel_code_generator", "--input", input+".json", "--input-file-type", input,
				"--output-model-type", "pydantic_v2.BaseModel", "--output", to.output, style).MustRun(t)
			if r := python.In(dir, "-B", "-c", useModel, to.module).Run(t); r.ExitCode != 0 {
				t.Errorf("%s %s:\n%s", input, style, r.Stderr)
			}
		}
	}
}
