package bench

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// declared returns a checkout of an API with a configuration, its generated files, and a release that has them.
func declared(b *testing.B, api harness.API) string {
	dir := api.Editable(b)
	packages, _ := json.Marshal(api.Packages(b))
	const entries = "[{generator: object}, {generator: crd, out: crds, floats: allow}, {generator: docs, out: docs}]"
	harness.Files{"crdwright.yaml": fmt.Sprintf("packages: %s\ngenerate: %s\n", packages, entries)}.Write(b, dir)
	harness.Crdwright(b).In(dir, "generate").MustRun(b)
	harness.Tool("sh").In(dir, "-c", "git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm first && git tag v1.0.0").MustRun(b)
	harness.Crdwright(b).In(dir, "check", "--write-baseline").MustRun(b)
	return dir
}

// BenchmarkGenerate has our own three commands, run in turn, as its baseline.
func BenchmarkGenerate(b *testing.B) {
	for _, api := range harness.Corpus() {
		b.Run(api.Name, func(b *testing.B) {
			dir, ours := declared(b, api), harness.Crdwright(b)
			object, crd := api.Command(b, ours, "object"), api.Command(b, ours, "crd", "output:dir=crds")
			object.Dir, crd.Dir = dir, dir
			harness.Compare(b, func() (all harness.Result) {
				for _, c := range []harness.Command{object, crd, ours.In(dir, "docs", "--out", "docs")} {
					r := c.MustRun(b)
					all.Wall, all.PeakRSS = all.Wall+r.Wall, max(all.PeakRSS, r.PeakRSS)
				}
				return all
			}, func() harness.Result { return ours.In(dir, "generate").MustRun(b) })
		})
	}
}

// BenchmarkCheck has controller-gen's crd alone as its baseline.
func BenchmarkCheck(b *testing.B) {
	for _, api := range harness.Corpus() {
		b.Run(api.Name, func(b *testing.B) {
			dir := declared(b, api)
			peer := api.Command(b, harness.ControllerGen(b), api.CRD())
			peer.Dir = dir
			harness.Compare(b, peer.Fresh(b), func() harness.Result { return harness.Crdwright(b).In(dir, "check").MustRun(b) })
		})
	}
}
