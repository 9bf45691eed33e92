// Package testmod writes temporary Go modules for tests. They can import what
// crdwright itself requires, such as k8s.io/api, without a network.
package testmod

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/txtar"
)

// Path is the module path of a module whose files hold no go.mod.
const Path = "example.com/m"

// Require is the word that, in any go.mod, stands for crdwright's own requirements.
const Require = "$REQUIRE"

const productPath = "github.com/crdwright/crdwright"

// New writes the files of a txtar archive as a module, and returns its folder.
func New(t testing.TB, archive string) string {
	t.Helper()
	return FromFiles(t, Files(txtar.Parse([]byte(archive))))
}

// Files returns an archive's files by name.
func Files(archive *txtar.Archive) map[string]string {
	files := map[string]string{}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	return files
}

// FromFiles writes files as a module, and returns its folder. It adds a go.mod
// unless there is a go.mod or a go.work at the top.
func FromFiles(t testing.TB, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if files["go.mod"] == "" && files["go.work"] == "" {
		Write(t, dir, map[string]string{"go.mod": "module " + Path + "\n\ngo 1.26.0\n\n" + Require + "\n"})
	}
	Write(t, dir, files)
	return dir
}

// Write writes files, named with slashes, below dir. A go.mod that holds Require gets a go.sum.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if filepath.Base(path) == "go.mod" && strings.Contains(text, Require) {
			p := mustProduct(t)
			text = strings.ReplaceAll(text, Require, p.require)
			Write(t, filepath.Dir(path), map[string]string{"go.sum": p.sums})
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

// Read returns every file below dir, named with slashes.
func Read(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || !e.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

type product struct{ dir, require, sums string }

func mustProduct(t testing.TB) product {
	t.Helper()
	p, err := findProduct()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

var findProduct = sync.OnceValues(func() (product, error) {
	dir, err := os.Getwd()
	for ; err == nil && filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if data, _ := os.ReadFile(filepath.Join(dir, "go.mod")); modfile.ModulePath(data) == productPath {
			return readProduct(dir, data)
		}
	}
	return product{}, errors.Join(errors.New("the test does not run below crdwright's go.mod"), err)
})

func readProduct(dir string, goMod []byte) (product, error) {
	mod, err := modfile.Parse("go.mod", goMod, nil)
	if err != nil {
		return product{}, err
	}
	require := "require (\n"
	for _, r := range mod.Require {
		require += "\t" + r.Mod.Path + " " + r.Mod.Version + "\n"
	}
	sums, err := os.ReadFile(filepath.Join(dir, "go.sum"))
	return product{dir, require + ")", string(sums)}, err
}
