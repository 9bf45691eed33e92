package bench

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// BenchmarkVariants has one of Gateway API's channels as the baseline of both, so the inverse of x-faster is what the second one costs.
func BenchmarkVariants(b *testing.B) {
	dir := harness.GatewayWithGates(b)
	both := strings.Replace(harness.ReadFiles(b, dir)["crdwright.yaml"], "compat: true\n", "", 1)
	one := strings.Replace(both, "- {generator: crd, variant: standard, out: out/standard}\n", "", 1)
	harness.Files{"both.yaml": both, "one.yaml": one}.Write(b, dir)
	generate := func(config string) func() harness.Result {
		return func() harness.Result {
			if err := os.RemoveAll(filepath.Join(dir, "out")); err != nil {
				b.Fatal(err)
			}
			return harness.Crdwright(b).In(dir, "generate", "--config", config).MustRun(b)
		}
	}
	harness.Compare(b, generate("one.yaml"), generate("both.yaml"))
}
