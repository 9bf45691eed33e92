package checkout

import (
	"archive/zip"
	"bytes"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/testmod"
)

// serve gives the go command an empty module cache, and a proxy on disk that has v1.0.0 of some modules.
func serve(t *testing.T, modules map[string]map[string]string) {
	t.Helper()
	proxy := t.TempDir()
	for path, files := range modules {
		var archive bytes.Buffer
		w := zip.NewWriter(&archive)
		for name, text := range files {
			f, err := w.Create(path + "@v1.0.0/" + name)
			if err == nil {
				_, err = f.Write([]byte(text))
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		testmod.Write(t, filepath.Join(proxy, path, "@v"), map[string]string{
			"v1.0.0.info": `{"Version":"v1.0.0"}`, "v1.0.0.mod": files["go.mod"], "v1.0.0.zip": archive.String(),
		})
	}
	t.Setenv("GOPROXY", "file://"+filepath.ToSlash(proxy))
	t.Setenv("GONOPROXY", "none")
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Cleanup(func() {
		// The cache is read-only.
		if out, err := exec.Command("go", "clean", "-modcache").CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
	})
}

func TestModules(t *testing.T) {
	serve(t, map[string]map[string]string{
		"example.com/m": {
			"go.mod": "module example.com/m\n\nrequire example.com/m/api v0.0.0\n\nreplace example.com/m/api => ./api\n",
			"m.go":   "package m\n", "m_test.go": "package m\n", "config/crd.yaml": "", "crdwright.yaml": "",
		},
		"example.com/m/api": {"go.mod": "module example.com/m/api\n", "v1/types.go": "package v1\n"},
	})
	for source, want := range map[string]string{
		"example.com/m/api/v1@v1.0.0": "example.com/m/api",
		"example.com/m/config@v1.0.0": "example.com/m",
		"example.com/m/other@v1.0.0":  "example.com/m v1.0.0 has no other",
		"example.com/m@v1.9.0":        "example.com/m@v1.9.0: reading",
		"m@v1.0.0":                    `"m" is no import path`,
	} {
		importPath, version, _ := strings.Cut(source, "@")
		if m, err := Download(t.Context(), importPath, version, t.TempDir()); err == nil && m.Path != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %+v, %v; want %s", source, m, err, want)
		}
	}

	m, err := Download(t.Context(), "example.com/m", "v1.0.0", t.TempDir())
	to := t.TempDir()
	if err == nil {
		err = m.CopySource(t.Context(), to, func(file string) bool { return file == "crdwright.yaml" })
	}
	if err != nil {
		t.Fatal(err)
	}
	files := testmod.Read(t, to)
	if diff := cmp.Diff([]string{"crdwright.yaml", "go.mod", "go.sum", "m.go"}, slices.Sorted(maps.Keys(files))); diff != "" {
		t.Error(diff)
	}
	if !strings.Contains(files["go.mod"], "require example.com/m/api v1.0.0") || strings.Contains(files["go.mod"], "replace") {
		t.Errorf("go.mod does not take its sibling from the cache:\n%s", files["go.mod"])
	}
}
