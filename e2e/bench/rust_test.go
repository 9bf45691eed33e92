package bench

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// BenchmarkRust has kopium as its baseline, which is found on PATH or through KOPIUM_BIN. It runs once for
// each CRD, as it must, and writes one version of each. Our crate has all served versions, and documentation.
func BenchmarkRust(b *testing.B) {
	path, err := exec.LookPath(cmp.Or(os.Getenv("KOPIUM_BIN"), "kopium"))
	if err != nil {
		b.Fatalf("%v; install it with: cargo install kopium@0.24.1", err)
	}
	for _, api := range harness.Corpus() {
		if api.Name != "prometheus" && api.Name != "kuberay" {
			continue
		}
		crds := b.TempDir()
		api.Command(b, harness.Crdwright(b), "--compat", api.CRD(), "output:dir="+crds).MustRun(b)
		names := harness.ReadFiles(b, crds).Names()
		kopium := func(flags ...string) (all harness.Result) {
			for _, name := range names {
				r := harness.Tool(path).In(crds, "--filename", name).With(flags...).MustRun(b)
				all.Stdout, all.Wall, all.PeakRSS = all.Stdout+r.Stdout, all.Wall+r.Wall, max(all.PeakRSS, r.PeakRSS)
			}
			return all
		}
		for _, input := range []struct {
			name string
			args []string
		}{{"go", api.Packages(b)}, {"crds", []string{"--from", crds}}} {
			b.Run(api.Name+"/"+input.name, func(b *testing.B) {
				var out string
				harness.Compare(b, func() harness.Result { return kopium() }, func() harness.Result {
					out = filepath.Join(b.TempDir(), api.Name)
					return harness.Crdwright(b).In(api.Dir(b), "rust", "--out", out).With(input.args...).MustRun(b)
				})
				lines := 0
				for _, text := range harness.ReadFiles(b, out) {
					lines += strings.Count(text, "\n")
				}
				bare, documented := strings.Count(kopium().Stdout, "\n"), strings.Count(kopium("--docs").Stdout, "\n")
				b.ReportMetric(float64(lines), "lines")
				b.ReportMetric(float64(lines)/float64(bare), "x-lines")
				b.ReportMetric(float64(lines)/float64(documented), "x-lines-with-docs")
			})
		}
	}
}

// BenchmarkRustDecode has k8s-openapi as its baseline, on a list of 5,000 Pods in a release build.
// The first run compiles for minutes. The times are those of decoding alone.
func BenchmarkRustDecode(b *testing.B) {
	cache, err := os.UserCacheDir()
	if err != nil {
		b.Fatal(err)
	}
	dir := filepath.Join(cache, "crdwright", "rust-decode")
	files := harness.ReadFiles(b, "testdata/decode")
	files["Cargo.lock"] = harness.ReadFiles(b, "../rust/testdata")["Cargo.lock"]
	files.Write(b, dir)
	swagger := harness.Root(b, "e2e", "testdata", "builtin", "swagger-v1.34.3.json.gz")
	harness.Crdwright(b).In(dir, "rust", "--from", swagger, "--groups", "core", "--out", "k8s").MustRun(b)
	harness.Tool("cargo").In(dir, "build", "--release", "--target-dir", "target").MustRun(b)
	decode := func(types string) func() harness.Result {
		return func() harness.Result {
			r := harness.Tool(filepath.Join(dir, "target", "release", "decode")).In(dir, types).MustRun(b)
			if _, err := fmt.Sscan(r.Stdout, &r.Wall); err != nil {
				b.Fatal(err)
			}
			return r
		}
	}
	harness.Compare(b, decode("k8s-openapi"), decode("crdwright"))
}
