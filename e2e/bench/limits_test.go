package bench

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// BenchmarkLimits has each command refuse each input that is past a limit, with 1 GiB of memory. It reports the slowest and the largest run.
func BenchmarkLimits(b *testing.B) {
	const json, yaml = `{"swagger":"2.0","x":`, "swagger: '2.0'\nx:"
	files := withObjects("")
	for name, text := range map[string]string{
		"values.json": gzipped(b, json+"[", "0,", 100), "string.json": gzipped(b, json+`"`, `a\"`, 2048), "space.json": gzipped(b, json, " ", 300),
		"depth.json": gzipped(b, json, "[", 100), "values.yaml": gzipped(b, yaml+" [", "0,", 100), "items.yaml": gzipped(b, yaml+"\n", "- 0\n", 200),
		"text.yaml": gzipped(b, yaml+" |\n", " "+strings.Repeat("a", 62)+"\n", 300), "lines.yaml": gzipped(b, yaml, "\n", 300),
	} {
		files["past/"+name+".gz"] = text
	}
	dir := growthModule(b, files)
	// The limit on data, unlike that on addresses, leaves out what the Go runtime only reserves.
	capped := harness.Tool("sh").In(dir, "-c", `ulimit -d 1048576 && exec "$@"`, "sh", string(harness.Crdwright(b)))
	for _, command := range []string{
		"openapi --from FILE", "rust --from FILE --out o", "jsonschema --from FILE --out o", "docs --from FILE --out o", "diff --against FILE crds",
		"verify --crds FILE ./...", "crd:released=FILE paths=./... output:none", "validate --crds FILE objects", "validate --crds crds FILE",
	} {
		b.Run(benchmarkName(command), func(b *testing.B) {
			var worst harness.Result
			for b.Loop() {
				for _, name := range files.Names() {
					if !strings.HasPrefix(name, "past/") {
						continue
					}
					r := capped.With(strings.Fields(strings.ReplaceAll(command, "FILE", name))...).Run(b)
					if r.ExitCode == 0 || !strings.Contains(r.Stdout+r.Stderr, "[limit]") {
						b.Fatalf("%s: exit code %d:\n%.500s%.500s", name, r.ExitCode, r.Stderr, r.Stdout)
					}
					worst.Wall, worst.PeakRSS = max(worst.Wall, r.Wall), max(worst.PeakRSS, r.PeakRSS)
				}
			}
			b.ReportMetric(float64(worst.Wall.Milliseconds()), "ms-worst")
			b.ReportMetric(float64(worst.PeakRSS>>20), "MiB-worst")
		})
	}
}

// gzipped returns a head and then about as many mebibytes of a repeated text.
func gzipped(b *testing.B, head, unit string, mebibytes int) string {
	member := func(text string) string {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		if _, err := w.Write([]byte(text)); err != nil || w.Close() != nil {
			b.Fatal("compressing failed")
		}
		return out.String()
	}
	return member(head) + strings.Repeat(member(strings.Repeat(unit, 1<<20/len(unit))), mebibytes)
}
