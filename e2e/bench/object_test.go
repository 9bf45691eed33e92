package bench

import (
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// BenchmarkObject has controller-gen as its baseline. The corpus is read-only, so the code goes to standard output.
func BenchmarkObject(b *testing.B) {
	for _, mode := range modes {
		b.Run(mode.name, func(b *testing.B) {
			var ratios []harness.Ratio
			for _, api := range harness.Corpus() {
				b.Run(api.Name, func(b *testing.B) {
					peer := api.Command(b, harness.ControllerGen(b), "object", "output:stdout")
					ours := api.Command(b, harness.Crdwright(b), "object", "output:stdout").With(mode.flags...)
					ratios = append(ratios, harness.Compare(b, func() harness.Result {
						// On cert-manager's interface type it writes all its code, and then exits with 1.
						r := peer.Run(b)
						if r.Stdout == "" {
							b.Fatal(r.Stderr)
						}
						return r
					}, func() harness.Result { return ours.MustRun(b) }))
				})
			}
			harness.ReportMean(b, ratios)
		})
	}
}
