package crd

import (
	"encoding/json"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdwright/crdwright/e2e/harness"
)

// TestReleasedOnTheCorpus adopts the default dialect after a release under --compat.
func TestReleasedOnTheCorpus(t *testing.T) {
	for _, api := range harness.Corpus() {
		t.Run(api.Name, func(t *testing.T) {
			tool, shipped := harness.Crdwright(t), t.TempDir()
			before, _ := api.Command(t, tool, "--compat", api.CRD("omitToolVersion=true")).Generate(t)
			before.Write(t, shipped)
			after, r := api.Command(t, tool, api.CRD("omitToolVersion=true", "released="+shipped)).Generate(t)
			if diff := harness.Diff(before, after); diff != "" || strings.Count(r.Stderr, "without crdwright's guards") != 1 {
				t.Errorf("want the same CRDs and one note, got\n%s%s", diff, r.Stderr)
			}
			olm := tool.In(api.Dir(t), "diff", "--policy=olm", "--against", shipped).With(api.Packages(t)...)
			olm.With("--crd-args=released=" + shipped).MustRun(t)
			if r := olm.Run(t); r.ExitCode != 1 {
				t.Errorf("without released, OLM should block the upgrade; the exit code is %d:\n%s", r.ExitCode, r.Stderr)
			}

			// To the generator, a field that the shipped CRDs lack is one that was added afterwards.
			renamed := harness.Files{}
			for name, text := range before {
				renamed[name] = strings.ReplaceAll(text, "\n          status:\n", "\n          former:\n")
			}
			renamed.Write(t, shipped)
			after, _ = api.Command(t, tool, api.CRD("released="+shipped)).Generate(t)
			guarded, _ := api.Command(t, tool, api.CRD()).Generate(t)
			changed := 0
			for name := range guarded {
				got, all, none := harness.ParseCRD(t, after[name]), harness.ParseCRD(t, guarded[name]), harness.ParseCRD(t, before[name])
				if status := schemaOf(t, got, "status"); status != schemaOf(t, all, "status") {
					t.Errorf("%s: a new status is not guarded", name)
				} else if status != schemaOf(t, none, "status") {
					changed++
				}
				if schemaOf(t, got, "spec") != schemaOf(t, none, "spec") {
					t.Errorf("%s: the released spec has changed", name)
				}
			}
			if changed == 0 {
				t.Error("no status has gained a guard")
			}
		})
	}
}

// schemaOf returns the schemas of a top-level field in all versions of a CRD, as text.
func schemaOf(t *testing.T, crd *apiextensionsv1.CustomResourceDefinition, field string) (text string) {
	t.Helper()
	for _, v := range crd.Spec.Versions {
		data, err := json.Marshal(v.Schema.OpenAPIV3Schema.Properties[field])
		if err != nil {
			t.Fatal(err)
		}
		text += string(data)
	}
	return text
}
