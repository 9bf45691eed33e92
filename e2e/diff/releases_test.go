package diff

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/e2e/harness"
)

func crdsOf(t *testing.T, name string) string {
	t.Helper()
	i := slices.IndexFunc(harness.Releases(), func(r harness.Release) bool { return r.Name() == name })
	return harness.Releases()[i].CRDs(t)
}

func TestReleasesFromCRDs(t *testing.T) {
	for _, c := range []struct {
		project, release string
		against          []string
		breaking         map[string]count
	}{
		{"gateway-api", "v1.4.0", []string{"v1.3.0"}, map[string]count{"fieldrequired": {2, 4}}},
		{"gateway-api", "v1.2.1", []string{"v1.1.0"}, map[string]count{}},
		{"gateway-api", "v1.2.1", []string{"v1.1.0", "v0.7.1"}, map[string]count{"storedversionremoved": {1, 1}}},
		{"prometheus-operator", "v0.92.0", []string{"v0.91.0"}, map[string]count{"valuesnarrowed": {2, 53}}},
		// Only the Go types show that no negative number was ever decoded.
		{"prometheus-operator", "v0.93.0", []string{"v0.92.0"}, map[string]count{"defaultchanged": {1, 2}, "valuesnarrowed": {27, 72}}},
		{"cluster-api", "v1.14.2", []string{"v1.13.6"}, map[string]count{}},
	} {
		t.Run(c.project+"/"+strings.Join(c.against, ",")+"-"+c.release, func(t *testing.T) {
			args := []string{crdsOf(t, c.project+"@"+c.release)}
			for _, old := range c.against {
				args = append(args, "--against="+crdsOf(t, c.project+"@"+old))
			}
			r := compare(t, t.TempDir(), args...)
			if diff := cmp.Diff(c.breaking, r.tally("breaking")); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			replay(t, r, crdsOf(t, c.project+"@"+c.against[len(c.against)-1]), args[0])
		})
	}
}

// Gateway API moved its webhook's checks into CEL rules between these releases.
func TestExamplesOfNewRulesHold(t *testing.T) {
	old, updated := crdsOf(t, "gateway-api@v0.7.1"), crdsOf(t, "gateway-api@v1.2.1")
	r := compare(t, t.TempDir(), "--against", old, updated)
	if rules := r.tally("breaking")["ruletightened"].Findings; rules < 30 {
		t.Errorf("%d rules are breaking, want dozens", rules)
	}
	replay(t, r, old, updated)
}

func TestReleasesFromGo(t *testing.T) {
	module := func(version string) string {
		types := harness.Release{Module: "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring", Version: version}
		return harness.CopyDir(t, types.CRDs(t))
	}
	r := compare(t, module("v0.92.0"), "--against=./...@v0.91.0")
	if diff := cmp.Diff(map[string]count{"valuesnarrowed": {2, 53}}, r.tally("breaking")); diff != "" {
		t.Errorf("v0.92.0: -want +got:\n%s", diff)
	}

	dir := module("v0.93.0")
	before := harness.ReadFiles(t, dir)
	for _, dialect := range []string{"--compat=false", "--compat"} {
		r = compare(t, dir, dialect, "--against=./...@v0.92.0")
		got := r.tally("breaking")
		if len(got) != 2 || got["defaultchanged"].Findings != 1 || got["goapichanged"].Findings != 38 {
			t.Errorf("v0.93.0 %s: got %v, want a default and 38 Go fields", dialect, got)
		}
	}
	// Without --compat, the old schemas have the minimum already.
	if got := r.tally("safe")["undecodablerefused"].Paths; got != 72 {
		t.Errorf("%d paths reject only what Go did not decode, want 72", got)
	}
	if diff := harness.Diff(before, harness.ReadFiles(t, dir)); diff != "" {
		t.Errorf("the module has changed:\n%s", diff)
	}
}
