package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/crdwright/crdwright/e2e/browser"
	"github.com/crdwright/crdwright/e2e/harness"
)

func crdRefDocs(b *testing.B) harness.Tool {
	return harness.Build(b, "CRD_REF_DOCS_BIN", harness.Root(b, "e2e", "peers", "crd-ref-docs"), "github.com/elastic/crd-ref-docs")
}

// BenchmarkDocs has crd-ref-docs as its baseline, with its default templates. Both read a checkout of Gateway API.
func BenchmarkDocs(b *testing.B) {
	dir := harness.API{Name: "gateway"}.Editable(b)
	harness.Files{"crd-ref-docs.yaml": "{}\n"}.Write(b, dir)
	peer := crdRefDocs(b).In(dir, "--source-path", "apis", "--config", "crd-ref-docs.yaml", "--renderer", "markdown")
	ours := harness.Crdwright(b).In(dir, "docs", "./apis/...")
	harness.Compare(b,
		func() harness.Result {
			return peer.With("--output-path", filepath.Join(b.TempDir(), "api.md")).MustRun(b)
		},
		func() harness.Result { return ours.With("--out", b.TempDir()).MustRun(b) })
}

// BenchmarkDocsSearch opens the largest page of a site, and measures from a change of the query to the frame that shows the
// results. It reports the median of the slowest query of each visit, which is the first, since that builds the index.
func BenchmarkDocsSearch(b *testing.B) {
	const search = `new Promise(done => {
		const input = document.querySelector(".search input"), start = performance.now();
		input.value = %q;
		input.dispatchEvent(new Event("input"));
		requestAnimationFrame(() => setTimeout(() => done(document.querySelector(".results a") ? performance.now() - start : -1)));
	})`
	for _, name := range []string{"gateway", "prometheus", "kuberay"} {
		b.Run(name, func(b *testing.B) {
			api, site := harness.API{Name: name}, b.TempDir()
			harness.Crdwright(b).In(api.Dir(b), "docs", "--format", "html", "--out", site).With(api.Packages(b)...).MustRun(b)
			pages, _ := filepath.Glob(filepath.Join(site, "*", "*", "*.html"))
			size := func(path string) int64 {
				info, err := os.Stat(path)
				if err != nil {
					b.Fatal(err)
				}
				return info.Size()
			}
			largest := slices.MaxFunc(pages, func(x, y string) int { return int(size(x) - size(y)) })
			tab := browser.Start(b)
			var slowest []float64
			for b.Loop() {
				tab.Open(largest)
				browser.Eval[bool](tab, `new Promise(done => requestIdleCallback(() => done(true)))`)
				var times []float64
				for _, query := range []string{"e", "name", "spec.name", "status conditions type"} {
					times = append(times, browser.Eval[float64](tab, fmt.Sprintf(search, query)))
				}
				if slices.Min(times) < 0 {
					b.Fatalf("a query has no result: %v", times)
				}
				slowest = append(slowest, slices.Max(times))
			}
			slices.Sort(slowest)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(slowest[len(slowest)/2], "ms")
			b.ReportMetric(float64(size(largest))/(1<<20), "page-MiB")
		})
	}
}
