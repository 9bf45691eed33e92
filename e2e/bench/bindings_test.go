package bench

import (
	"path/filepath"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// BenchmarkBindings has controller-gen's crd as its baseline, since no peer reads the same packages for these outputs.
func BenchmarkBindings(b *testing.B) {
	for _, command := range []string{"openapi", "jsonschema", "rust"} {
		b.Run(command, func(b *testing.B) {
			var ratios []harness.Ratio
			for _, api := range harness.Corpus() {
				b.Run(api.Name, func(b *testing.B) {
					ours := harness.Crdwright(b).In(api.Dir(b), command).With(api.Packages(b)...)
					ratios = append(ratios, harness.Compare(b, api.Command(b, harness.ControllerGen(b), api.CRD()).Fresh(b), func() harness.Result {
						if command == "openapi" {
							return ours.MustRun(b)
						}
						return ours.With("--out", filepath.Join(b.TempDir(), "out")).MustRun(b)
					}))
				})
			}
			harness.ReportMean(b, ratios)
		})
	}
}
