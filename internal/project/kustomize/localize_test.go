package kustomize

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// No program runs here: the test reads the copy that one would be given.
func TestCopyNamesOnlyLocalFiles(t *testing.T) {
	const plugin = `{apiVersion: builtin, kind: K, metadata: {name: a}, `
	for _, entry := range []string{
		"resources: [URL]", "bases: [URL]", "Components: [URL]", "reſources: [URL]", "crds: [URL]", "configurations: [URL]", "openapi: {path: URL}",
		"patches: [{PATH: URL}]", "patchesJson6902: [{path: URL}]", "patchesStrategicMerge: [URL]", "replacements: [{path: URL}]",
		"configMapGenerator: [{files: [URL]}]", "secretGenerator: [{files: [key=URL]}]", "configMapGenerator: [{envs: [URL]}]", "secretGenerator: [{env: URL}]",
		"generators: [URL]", "transformers: [URL]", "validators: [URL]", "helmCharts: [{name: a, repo: URL}]", "resources: [base]",
		"transformers: ['" + plugin + "path: URL}']", "transformers: ['" + plugin + "paths: [URL]}']", "generators: ['" + plugin + "files: [URL]}']",
		"transformers: ['" + plugin + "replacements: [{path: URL}]}']", "transformers: [plugin.yaml]", "transformers: [plain]", "transformers: [patched]",
		"generators: ['{apiVersion: example.com/v1, kind: Exec, files: [URL]}']",
	} {
		for _, url := range []string{"https://remote.invalid/a.yaml", "git@remote.invalid:a/b", "github.com/remote/invalid/c"} {
			dir, stage := t.TempDir(), t.TempDir()
			for name, text := range map[string]string{
				"kustomization.yaml": entry, "base/kustomization.yaml": "resources: [URL]", "plugin.yaml": plugin + "path: URL}",
				"plain/Kustomization":       "resources: [../plugin.yaml]",
				"patched/kustomization.yml": "resources: [p.yaml]\npatches: [{patch: '" + plugin + "path: URL}'}]", "patched/p.yaml": plugin + "patch: a}",
			} {
				file := filepath.Join(dir, name)
				if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil || os.WriteFile(file, []byte(strings.ReplaceAll(text, "URL", url)), 0o666) != nil {
					t.Fatal("cannot write", file)
				}
			}
			loader := NewLoader(dir)
			root, omitted := loader.Load("."), 0
			if err := (&Build{loader: loader, root: root}).copyTo(stage); err != nil {
				t.Fatal(err)
			}
			for k := range root.All() {
				omitted += len(k.Omissions)
				if text, err := os.ReadFile(staged(stage, k.File)); err != nil || strings.Contains(string(text), "remote") || len(k.Problems) > 0 {
					t.Errorf("%s with %s gives %s, %v, %v", entry, url, text, err, k.Problems)
				}
			}
			if omitted != 1 {
				t.Errorf("%s with %s has %d omissions", entry, url, omitted)
			}
		}
	}
}
