package diff

import (
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// An API's default CRDs refuse nothing that its Go types decoded under controller-gen's, and do not differ from the API itself.
func TestGuardsAreSafe(t *testing.T) {
	for _, api := range harness.Corpus() {
		t.Run(api.Name, func(t *testing.T) {
			against := func(dialect string) report {
				crds := t.TempDir()
				api.Command(t, harness.Crdwright(t), dialect, api.CRD(), "output:dir="+crds).MustRun(t)
				return compare(t, api.Dir(t), append(api.Packages(t), "--crd-args=allowDangerousTypes=true", "--against="+crds)...)
			}
			// A guard is undecided where the old CRD does not show the Go type.
			r := against("--compat")
			if r.Summary.Breaking > 0 || r.tally("safe")["undecodablerefused"].Paths+r.tally("undecided")["undecodablerefused"].Paths == 0 {
				t.Errorf("want guards, none of them breaking; got %+v", r.Findings)
			}
			if r := against("--compat=false"); len(r.Findings)+len(r.Summary.Additions) > 0 {
				t.Errorf("the API differs from its own CRDs: %+v", r)
			}
		})
	}
}
