package bench

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// BenchmarkCompanions has conversion-gen, defaulter-gen, register-gen and openapi-gen as its baselines, each on a real API that runs it.
func BenchmarkCompanions(b *testing.B) {
	for _, c := range []struct{ generator, peer, api, file string }{
		{"conversion", "conversion-gen", "clusterapi", "zz_generated.conversion.go"},
		{"defaulter", "defaulter-gen", "certmanager", "zz_generated.defaults.go"},
		{"register", "register-gen", "gateway", "zz_generated.register.go"},
		{"definitions", "openapi-gen", "gateway", "zz_generated.openapi.go"},
	} {
		b.Run(c.generator, func(b *testing.B) {
			api := harness.API{Name: c.api}
			dir, tool := api.Source(b), harness.CodeGenerator(b, harness.CodeGeneratorRelease, c.peer)
			peer, ours := tool.In(dir, "--output-file", c.file), harness.Crdwright(b).In(dir, c.generator)
			packages := harness.FoldersWith(b, dir, c.file)
			outputs := packages
			if c.generator == "definitions" {
				packages = append(api.Packages(b), "k8s.io/apimachinery/pkg/apis/meta/v1", "k8s.io/apimachinery/pkg/runtime", "k8s.io/apimachinery/pkg/version")
				outputs, ours = []string{"out"}, ours.With("output:dir=out")
				peer = peer.With("--output-dir", "out", "--output-pkg", harness.ModulePath(b, dir)+"/out", "--report-filename", os.DevNull)
			}
			removeOutputs := func() {
				for _, folder := range outputs {
					if err := os.RemoveAll(filepath.Join(dir, folder, c.file)); err != nil {
						b.Fatal(err)
					}
				}
			}
			runs := [][]string{packages}
			if c.generator == "conversion" {
				runs = byGroup(packages)
			}
			harness.Compare(b, func() (total harness.Result) {
				removeOutputs()
				for _, run := range runs {
					result := peer.With(run...).MustRun(b)
					total.Wall, total.PeakRSS = total.Wall+result.Wall, max(total.PeakRSS, result.PeakRSS)
				}
				return total
			}, func() harness.Result {
				removeOutputs()
				return ours.With("paths=" + strings.Join(packages, ";")).MustRun(b)
			})
		})
	}
}

// byGroup splits packages as Cluster API's Makefile does, since conversion-gen panics on equal helpers in two groups.
func byGroup(packages []string) (runs [][]string) {
	for i, p := range packages {
		if i == 0 || path.Dir(p) != path.Dir(packages[i-1]) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], p)
	}
	return runs
}
