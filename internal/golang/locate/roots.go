package locate

import (
	"bytes"
	"iter"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// ModuleRoot returns the folder of the go.mod that governs a folder, or "".
func ModuleRoot(dir string) string { return Above(dir, "go.mod") }

// RepositoryRoot returns the root of the git work tree that holds a folder, or "".
// In a submodule or a linked work tree, .git is a file.
func RepositoryRoot(dir string) string {
	return nearest(dir, func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, ".git"))
		return err == nil
	})
}

// Above returns the nearest folder, from dir upwards, that holds a file with a name, or "".
func Above(dir, name string) string {
	return nearest(dir, func(dir string) bool { return isFile(filepath.Join(dir, name)) })
}

func nearest(dir string, matches func(dir string) bool) string {
	for d := range Ancestors(dir, "") {
		if matches(d) {
			return d
		}
	}
	return ""
}

// Ancestors yields a folder and those above it, up to and including last, or else the file system's root.
func Ancestors(dir, last string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for d := dir; yield(d) && d != last && filepath.Dir(d) != d; {
			d = filepath.Dir(d)
		}
	}
}

// Abs returns a path that is relative to dir as an absolute one.
func Abs(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// IsWithin reports whether a path is a folder, or lies below it.
func IsWithin(file, dir string) bool {
	relative, err := filepath.Rel(dir, file)
	return err == nil && filepath.IsLocal(relative)
}

// ImportPath returns the import path of a folder, which need not exist. It reports false if that is in no module.
func ImportPath(dir string) (string, bool) {
	root := ModuleRoot(dir)
	text, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if root == "" || err != nil {
		return "", false
	}
	relative, _ := filepath.Rel(root, dir)
	return path.Join(modfile.ModulePath(bytes.TrimPrefix(text, []byte("\uFEFF"))), filepath.ToSlash(relative)), true
}
