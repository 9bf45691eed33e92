package conventions

import (
	"go/format"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestFixesOnTheCorpus(t *testing.T) {
	for _, api := range corpus() {
		t.Run(api.Name, func(t *testing.T) {
			dir := api.Editable(t)
			ours := harness.NewLinters(t, dir, `linters: {enable: ["*"]}`, api.Packages(t)).Ours
			generate := func(args ...string) harness.Command {
				return harness.Crdwright(t).In(dir, args...).With("paths={" + strings.Join(api.Packages(t), ",") + "}")
			}
			crds := func() string {
				return generate(api.CRD("maxDescLen=0"), "output:stdout").MustRun(t).Stdout + generate("--compat", api.CRD("maxDescLen=0"), "output:stdout").MustRun(t).Stdout
			}
			// Some of these projects use deepcopy-gen, or a header.
			generate("object").MustRun(t)
			before, oldCRDs, oldTypes := len(lint(t, ours)), crds(), typesOf(t, dir, api)

			safe := fixTwice(t, dir, ours.With("--fix"))
			if crds() != oldCRDs {
				t.Error("a plain fix has changed the CRDs")
			}
			for i, p := range typesOf(t, dir, api) {
				if changes := apidiff.Changes(oldTypes[i].Types, p.Types).Changes; len(changes) > 0 {
					t.Errorf("a plain fix has changed %s: %v", p.PkgPath, changes)
				}
			}

			unsafe := fixTwice(t, dir, ours.With("--fix", "--unsafe-fixes"))
			generate("--check", "object").MustRun(t)
			t.Logf("%d findings, %d after the safe fixes, %d after all", before, safe, unsafe)
		})
	}
}

// fixTwice wants the first run to change some files and leave them formatted, and the second to change none. It returns how many findings are left.
func fixTwice(t *testing.T, dir string, fix harness.Command) int {
	t.Helper()
	original := harness.ReadFiles(t, dir)
	left := len(lint(t, fix))
	fixed := harness.ReadFiles(t, dir)
	if harness.Diff(original, fixed) == "" {
		t.Errorf("%s changes nothing", fix)
	}
	for name, text := range fixed {
		if tidy, err := format.Source([]byte(text)); text != original[name] && (err != nil || string(tidy) != text) {
			t.Errorf("%s is not as gofmt leaves it (%v)", name, err)
		}
	}
	lint(t, fix)
	if diff := harness.Diff(fixed, harness.ReadFiles(t, dir)); diff != "" {
		t.Errorf("a second run of %s changed more:\n%s", fix, diff)
	}
	return left
}

// typesOf compiles the API's packages.
func typesOf(t *testing.T, dir string, api harness.API) []*packages.Package {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes}, api.Packages(t)...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("the packages do not compile: %v", err)
	}
	return loaded
}
