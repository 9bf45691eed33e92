// Package codegen tests the generators conversion, defaulter, register and definitions, by compiling and running what they write.
package codegen

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

var exportedFunction = regexp.MustCompile(`(?m)^func ((?:Convert|SetObjectDefaults)_\w+)\(`)

// TestSameResultsAsThePeer calls each exported function that conversion-gen and defaulter-gen wrote for a real API, and each
// hand-written one around those, on seeded values. It then has crdwright replace their files, and runs the same program again.
func TestSameResultsAsThePeer(t *testing.T) {
	for name, generators := range map[string][]string{"clusterapi": {"conversion"}, "certmanager": {"conversion", "defaulter"}} {
		t.Run(name, func(t *testing.T) {
			dir := harness.API{Name: name}.Source(t)
			folders := harness.FoldersWith(t, dir, "zz_generated.conversion.go")
			imports, calls := "", ""
			for i, folder := range folders {
				imports += fmt.Sprintf("p%d %q\n", i, harness.ModulePath(t, dir)+folder[1:])
				for file, text := range harness.ReadFiles(t, filepath.Join(dir, folder)) {
					for _, match := range exportedFunction.FindAllStringSubmatch(text, -1) {
						if !strings.Contains(file, "/") && !strings.HasSuffix(file, "_test.go") {
							calls += fmt.Sprintf("%q: p%d.%s,\n", folder+"."+match[1], i, match[1])
						}
					}
				}
			}
			program, err := os.ReadFile("testdata/caller/main.go")
			if err != nil {
				t.Fatal(err)
			}
			harness.Files{
				"caller/main.go":      string(program),
				"caller/functions.go": "package main\nimport (\n" + imports + ")\nvar functions = map[string]any{\n" + calls + "}\n",
			}.Write(t, dir)
			results := func() harness.Files {
				out := t.TempDir()
				// Without -trimpath, the build cache would not know a package again in another copy of its module.
				harness.Go.In(dir, "run", "-mod=mod", "-trimpath", "-gcflags=all=-N -l -dwarf=false", "./caller", out).MustRun(t)
				return harness.ReadFiles(t, out)
			}
			theirs := results()
			harness.Crdwright(t).In(dir, generators...).With("paths=" + strings.Join(folders, ";")).MustRun(t)
			for _, folder := range folders {
				if text := harness.ReadFiles(t, filepath.Join(dir, folder))["zz_generated.conversion.go"]; strings.Contains(text, `"unsafe"`) || !strings.Contains(text, "by crdwright") {
					t.Errorf("the file in %s is not ours, or imports unsafe", folder)
				}
			}
			if diff := harness.Diff(theirs, results()); diff != "" || len(theirs) < 200 {
				t.Errorf("of %d functions, these give other results:\n%s", len(theirs), diff)
			}
		})
	}
}
