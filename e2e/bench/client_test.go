package bench

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// BenchmarkClient has the four tools of k8s.io/code-generator, run in turn, as its baseline. Its memory is that of the smallest of them.
func BenchmarkClient(b *testing.B) {
	var ratios []harness.Ratio
	for _, api := range harness.ClientCorpus() {
		b.Run(api.Name, func(b *testing.B) {
			run := api.ClientRun(b)
			run.Applies = true
			fresh := func(generate func(testing.TB) harness.Result) func() harness.Result {
				return func() harness.Result {
					if err := os.RemoveAll(filepath.Join(run.Dir, "pkg", "client")); err != nil {
						b.Fatal(err)
					}
					return generate(b)
				}
			}
			ratios = append(ratios, harness.Compare(b, fresh(run.Peers), fresh(run.Ours)))
		})
	}
	harness.ReportMean(b, ratios)
}
