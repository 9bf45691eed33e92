package versions

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// refusedByNewest are cases that the newest version still has a problem with.
var refusedByNewest = []crdCase{
	{"", "string", short + rule("cidr(self).isMask()"), ""},
	{"", "string", rule("url(self).getHost().contains(self)"), ""},
	// An escaped path may be three times as long as its URL.
	{"", "string", "+kubebuilder:validation:MaxLength=20000 " + rule("url(self).getEscapedPath().contains(self)"), ""},
}

// No build of the newest server is at hand, so its own validation of CRDs judges the cases.
func TestLibrariesNewestValidation(t *testing.T) {
	releases := harness.AllLibraries(t)
	newest, program := releases[len(releases)-1], harness.CopyDir(t, filepath.Join("testdata", "newest"))
	newest.Require(t, program, "example.test/newest", "apiextensions-apiserver")

	all := slices.Concat(cases, refusedByNewest)
	crds, findings := generate(t, moduleOf(t, all), "crd")
	crds.Write(t, program)
	var refusals map[string][]string
	if err := json.Unmarshal([]byte(newest.In(harness.Go, program, "run", ".").With(crds.Names()...).MustRun(t).Stdout), &refusals); err != nil {
		t.Fatal(err)
	}
	for i, c := range all {
		theirs, ours := refusals[fmt.Sprintf("versions.example.com_k%ds.yaml", i)], findings[fmt.Sprintf("k%d.go", i)]
		if want := i >= len(cases); (len(theirs) > 0) != want || (len(ours) > 0) != want {
			t.Errorf("%s: want a refusal: %t\nthe libraries: %s\ncrdwright: %v", c.markers, want, strings.Join(theirs, "; "), ours)
		}
	}
}
