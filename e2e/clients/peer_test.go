package clients

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"

	"github.com/crdwright/crdwright/e2e/harness"
)

var matrix = flag.Bool("matrix", false, "compare with k8s.io/code-generator on the corpus, and in each release")

// compareWithPeer fails on each change from the peer's API to ours that could break a caller.
func compareWithPeer(t *testing.T, run harness.ClientRun) {
	t.Helper()
	clean := func() {
		if err := os.RemoveAll(filepath.Join(run.Dir, "pkg", "client")); err != nil {
			t.Fatal(err)
		}
	}
	clean()
	run.Peers(t)
	theirs, errs := typeCheckLoosely(t, run.Dir)
	if len(errs) > 0 {
		t.Logf("the peer's code does not compile: %v", errs[0])
	}
	clean()
	run.Ours(t)
	ours := typeCheck(t, run.Dir)
	if len(theirs) == 0 {
		t.Fatal("the peer wrote nothing")
	}
	for name, old := range theirs {
		if ours[name] == nil {
			t.Errorf("the package %s is missing", name)
			continue
		}
		if old.Name() != ours[name].Name() {
			t.Errorf("the package in %s is %s, and not %s", name, ours[name].Name(), old.Name())
		}
		for _, change := range apidiff.Changes(old, ours[name]).Changes {
			if !change.Compatible {
				t.Errorf("%s: %s", name, change.Message)
			}
		}
	}
}

func TestAPIIsThatOfEachRelease(t *testing.T) {
	if !*matrix {
		t.Skip("needs -matrix")
	}
	for _, release := range []string{"v0.34.1", "v0.35.1", "v0.36.3", harness.CodeGeneratorRelease, "v0.38.0"} {
		t.Run(release, func(t *testing.T) {
			if release == "v0.38.0" {
				t.Setenv("GOTOOLCHAIN", "go1.27.3")
			}
			dir := shopModule(t)
			if release != harness.CodeGeneratorRelease {
				harness.Files{"go.mod": "module example.test/m\n\ngo 1.26.0\n"}.Write(t, dir)
				harness.Go.In(dir, "get", "k8s.io/client-go/...@"+release, "k8s.io/api@"+release, "k8s.io/apimachinery@"+release).MustRun(t)
			}
			compareWithPeer(t, harness.ClientRun{
				Dir: dir, Release: release, Packages: []string{"example.test/m/apis/shop/v1"}, Siblings: []string{"example.test/m/apis/common/v1"}, Applies: true,
			})
		})
	}
}

func TestAPIIsThePeersOnTheCorpus(t *testing.T) {
	if !*matrix {
		t.Skip("needs -matrix")
	}
	for _, api := range harness.ClientCorpus() {
		t.Run(api.Name, func(t *testing.T) {
			run := api.ClientRun(t)
			for _, form := range []string{"with apply configurations", "without"} {
				run.Applies = strings.HasPrefix(form, "with ")
				t.Run(form, func(t *testing.T) { compareWithPeer(t, run) })
			}
		})
	}
}
