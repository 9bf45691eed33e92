package harness

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Files maps slash-separated relative paths to contents.
type Files map[string]string

// ReadFiles returns all files below dir.
func ReadFiles(t testing.TB, dir string) Files {
	t.Helper()
	files, fsys := Files{}, os.DirFS(dir)
	must(t, fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		files[name] = string(data)
		return err
	}))
	return files
}

// Write writes the files below dir.
func (f Files) Write(t testing.TB, dir string) {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(dir, filepath.FromSlash(name))
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

// Names returns the paths in order.
func (f Files) Names() []string { return slices.Sorted(maps.Keys(f)) }

// Diff returns the first differing line of each file, or "" if the bytes are equal.
// Unlike a full diff, it stays quick and short on megabytes of YAML.
func Diff(want, got Files) string {
	var b strings.Builder
	for _, name := range got.Names() {
		if _, ok := want[name]; !ok {
			fmt.Fprintf(&b, "%s: not wanted\n", name)
		}
	}
	for _, name := range want.Names() {
		if text, ok := got[name]; !ok {
			fmt.Fprintf(&b, "%s: missing\n", name)
		} else if text != want[name] {
			w, g := strings.SplitAfter(want[name], "\n"), strings.SplitAfter(text, "\n")
			i := 0
			for i < min(len(w), len(g))-1 && w[i] == g[i] {
				i++
			}
			fmt.Fprintf(&b, "%s:%d:\n\twant %q\n\tgot  %q\n", name, i+1, w[i], g[i])
		}
	}
	return b.String()
}

// CopyDir returns a temporary copy of a folder.
func CopyDir(t testing.TB, dir string) string {
	t.Helper()
	out := t.TempDir()
	must(t, os.CopyFS(out, os.DirFS(dir)))
	return out
}
