package crd

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/crdwright/crdwright/e2e/harness"
)

// rewritten reads the CRDs of a folder into the API value, and writes them again.
func rewritten(t *testing.T, dir string) harness.Files {
	t.Helper()
	out := t.TempDir()
	harness.Build(t, "REWRITE_BIN", harness.Root(t), "./internal/api/fromfile/testdata/rewrite").In(out, dir, out).MustRun(t)
	return harness.ReadFiles(t, out)
}

func TestGeneratedCRDsReadBackToTheSameBytes(t *testing.T) {
	for _, api := range harness.Corpus() {
		t.Run(api.Name, func(t *testing.T) {
			for _, dialect := range []string{"--compat=false", "--compat"} {
				want, _ := api.Command(t, harness.Crdwright(t), dialect, api.CRD()).Generate(t)
				dir := t.TempDir()
				want.Write(t, dir)
				if diff := harness.Diff(want, rewritten(t, dir)); diff != "" {
					t.Errorf("%s:\n%s", dialect, diff)
				}
			}
		})
	}
}

func TestShippedCRDsLoseNoKeyword(t *testing.T) {
	for _, release := range harness.Releases() {
		t.Run(release.Name(), func(t *testing.T) {
			dir := release.CRDs(t)
			want := crdSpecs(t, harness.ReadFiles(t, dir))
			if diff := cmp.Diff(want, crdSpecs(t, rewritten(t, dir))); diff != "" || len(want) == 0 {
				t.Errorf("of %d CRDs:\n%s", len(want), diff)
			}
		})
	}
}

// crdSpecs returns the spec of each file's CRD, by name, as kubectl's YAML library reads it.
func crdSpecs(t *testing.T, files harness.Files) map[string]string {
	specs := map[string]string{}
	for name, text := range files {
		var crd struct {
			Kind     string
			Metadata struct{ Name string }
			Spec     json.RawMessage
		}
		if filepath.Ext(name) != ".yaml" {
			continue
		}
		if err := yaml.Unmarshal([]byte(text), &crd); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if crd.Kind == "CustomResourceDefinition" {
			specs[crd.Metadata.Name] = string(crd.Spec)
		}
	}
	return specs
}
