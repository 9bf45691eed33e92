package output_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/testmod"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWrite(t *testing.T) {
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	testmod.Write(t, dir, map[string]string{"same": "same", "private": "old", "target": "old"})
	must(t, os.Chmod(at("private"), 0o600))
	must(t, os.Symlink("target", at("link")))
	same, err := os.Stat(at("same"))
	must(t, err)

	must(t, output.Write([]output.File{
		{Path: at("same"), Data: []byte("same")}, {Path: at("private"), Data: []byte("new")}, {Path: at("link"), Data: []byte("new")},
		{Path: at("a/b/twice"), Data: []byte("first")}, {Path: at("a/b/twice"), Data: []byte("last")}, {Path: at("empty")},
	}))

	want := map[string]string{"same": "same", "private": "new", "target": "new", "a/b/twice": "last", "empty": ""}
	if diff := cmp.Diff(want, testmod.Read(t, dir)); diff != "" {
		t.Error(diff)
	}
	if now, err := os.Stat(at("same")); err != nil || !os.SameFile(same, now) || !now.ModTime().Equal(same.ModTime()) {
		t.Error("an unchanged file was touched")
	}
	if info, err := os.Stat(at("private")); err != nil || info.Mode().Perm() != 0o600 {
		t.Error("a replaced file lost its mode")
	}
}

func TestFailedWriteLeavesAllAsItWas(t *testing.T) {
	for name, bad := range map[string]string{
		"a directory in the file's place": "folder",
		"a file in a directory's place":   "old/below",
		"a rename that fails":             strings.Repeat("n", 300),
	} {
		t.Run(name, func(t *testing.T) {
			dir, before := t.TempDir(), map[string]string{"old": "old", "folder/kept": "kept"}
			testmod.Write(t, dir, before)
			var files []output.File
			for _, name := range []string{"old", "made/deep/new", bad, "last"} {
				files = append(files, output.File{Path: filepath.Join(dir, name), Data: []byte("new")})
			}
			if err := output.Write(files); err == nil || strings.Contains(err.Error(), ".tmp") {
				t.Errorf("want an error that names no temporary file, got %v", err)
			}
			if diff := cmp.Diff(before, testmod.Read(t, dir)); diff != "" {
				t.Error(diff)
			}
			if _, err := os.Stat(filepath.Join(dir, "made")); err == nil {
				t.Error("a new directory was left behind")
			}
		})
	}
}
