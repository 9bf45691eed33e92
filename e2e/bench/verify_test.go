package bench

import (
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// BenchmarkVerify times verify with a warm build cache, under crdwright's CRDs and under controller-gen's. It has no peer.
func BenchmarkVerify(b *testing.B) {
	for _, api := range harness.Corpus() {
		for _, crds := range []string{"own", "controller-gen"} {
			b.Run(api.Name+"/"+crds, func(b *testing.B) {
				command := harness.Crdwright(b).In(api.Dir(b), "verify").With(api.Packages(b)...)
				if crds != "own" {
					dir := b.TempDir()
					files, _ := api.Command(b, harness.ControllerGen(b), api.CRD()).Generate(b)
					files.Write(b, dir)
					command = command.With("--crds", dir)
				}
				run := func() {
					if result := command.Run(b); result.ExitCode > 1 {
						b.Fatal(result.Stderr)
					}
				}
				run()
				for b.Loop() {
					run()
				}
			})
		}
	}
}
