package lint_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestSARIFMatchesItsSchema(t *testing.T) {
	t.Parallel()
	// gosec, which golangci-lint pins, ships the schema of OASIS.
	var gosec struct{ Dir string }
	download := harness.Go.In(pluginModule(t), "mod", "download", "-json", "github.com/securego/gosec/v2").MustRun(t)
	if err := json.Unmarshal([]byte(download.Stdout), &gosec); err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(gosec.Dir, "report", "sarif", "testdata", "sarif-schema-2.1.0.json"))
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		doc, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			return err
		}
		return schema.Validate(doc)
	}
	dir := harness.TempModule(t, harness.Files{
		"v1/my types.go": kindFile("example.com") + "// +kubebuilder:validation:MaxItems=1\nÉtat bool `json:\"état\"`\n}\n", "empty/a.go": "package empty\n",
	})
	for pattern, findings := range map[string]bool{"./v1": true, "k8s.io/api/admissionregistration/v1beta1": true, "./empty": false} {
		text := harness.Crdwright(t).In(dir, "lint", "--format=sarif", pattern).Run(t).Stdout
		if err := validate(text); err != nil || strings.Contains(text, "ruleId") != findings {
			t.Errorf("%s: %v\n%.2000s", pattern, err, text)
		}
		if findings && validate(strings.ReplaceAll(text, `"startLine"`, `"firstLine"`)) == nil {
			t.Errorf("%s: the schema admits a wrong key", pattern)
		}
	}
}
