package locate

import (
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// IsOwnName reports whether a folder of some name holds a project's own files, and not those of tools, dependencies or tests.
func IsOwnName(name string) bool {
	return !strings.HasPrefix(name, ".") && !slices.Contains([]string{"vendor", "testdata", "node_modules"}, name)
}

// OwnFiles yields a path, and the project's own folders and regular files below it. A folder that cannot be read holds nothing.
func OwnFiles(root string) iter.Seq2[string, fs.DirEntry] {
	return func(yield func(string, fs.DirEntry) bool) {
		_ = filepath.WalkDir(root, func(path string, e fs.DirEntry, err error) error {
			switch {
			case err != nil || !e.IsDir() && !e.Type().IsRegular():
			case e.IsDir() && path != root && !IsOwnName(e.Name()):
				return fs.SkipDir
			case !yield(path, e):
				return fs.SkipAll
			}
			return nil
		})
	}
}
