package locate

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/testmod"
)

const tree = `
-- go.mod --
module example.com/m

go 1.26.0

$REQUIRE

require example.com/lib v1.0.0

replace example.com/lib => ./_lib

ignore ./node_modules
-- api/v1/a.go --
package v1
-- api/v1beta1/a.go --
package v1beta1
-- onlytests/a_test.go --
package onlytests
-- api/testdata/a.go --
package a
-- api/testdata/nested/go.mod --
module example.com/nested
-- api/testdata/nested/a.go --
package a
-- .tools/go.mod --
module example.com/tools
-- .tools/a.go --
package a
-- node_modules/a.go --
package a
-- _lib/go.mod --
module example.com/lib
-- _lib/sub/a.go --
package sub
`

func newFinder(t *testing.T) *Finder {
	t.Helper()
	f, err := New(testmod.New(t, tree))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestMatch(t *testing.T) {
	f := newFinder(t)
	const v1, beta = "example.com/m/api/v1", "example.com/m/api/v1beta1"
	for _, c := range []struct {
		pattern    string
		dotFolders bool
		want       []string
	}{
		{"./...", false, []string{"example.com/lib/sub", "example.com/nested", v1, beta}},
		{"./...", true, []string{"example.com/tools", "example.com/lib/sub", "example.com/nested", v1, beta}},
		{"./api/v1/...", false, []string{v1}},
		{"./api/v1...", false, []string{v1, beta}},
		{"api/v1/...", false, []string{v1}},
		{"./api/v1/.", false, []string{v1}},
		{"api/v1/a.go", false, []string{v1}},
		{"example.com/m/api/...", false, []string{v1, beta}},
		{v1 + "/", false, []string{v1}},
	} {
		matches, err := f.Match(c.pattern, c.dotFolders)
		var got []string
		for _, m := range matches {
			got = append(got, m.Path)
		}
		if diff := cmp.Diff(c.want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", c.pattern, err, diff)
		}
	}
	for pattern, want := range map[string]string{"": "empty", "./absent/...": "no such directory", "./api/b.go": "no such file", "-x/...": "dash"} {
		if _, err := f.Match(pattern, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", pattern, err, want)
		}
	}
}

func TestGoModAloneGivesTheAnswersOfGoList(t *testing.T) {
	f := newFinder(t)
	r, err := f.Resolver(f.dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"encoding/json", "example.com/m/api/v1", "example.com/lib/sub", "k8s.io/apimachinery/pkg/types", "go.yaml.in/yaml/v3"} {
		cmd := exec.Command("go", "list", "-find", "-f", "{{.Dir}}", path)
		cmd.Dir = f.dir
		want, err := cmd.Output()
		if err != nil {
			t.Fatalf("go list %s: %v", path, err)
		}
		if pkg, ok := r.findDirectly(path); !ok || pkg.Dir != strings.TrimSpace(string(want)) || pkg.Main != strings.HasPrefix(path, "example.com/m/") {
			t.Errorf("%s: got %+v, %v; want %s", path, pkg, ok, want)
		}
	}
	if pkg, ok := r.findDirectly("example.com/m/api/testdata/nested"); ok {
		t.Errorf("a nested module counts as part of the outer one: %+v", pkg)
	}
}

func TestRoots(t *testing.T) {
	dir := testmod.FromFiles(t, map[string]string{".git": "gitdir: elsewhere", "op/go.mod": "module op", "op/api/a.go": "package api"})
	api := filepath.Join(dir, "op", "api")
	if got := ModuleRoot(api); got != filepath.Dir(api) {
		t.Errorf("the module's root is %q", got)
	}
	if got := RepositoryRoot(api); got != dir {
		t.Errorf("the repository's root is %q", got)
	}
	if diff := cmp.Diff([]string{api, filepath.Dir(api), dir}, slices.Collect(Ancestors(api, dir))); diff != "" {
		t.Error(diff)
	}
}
