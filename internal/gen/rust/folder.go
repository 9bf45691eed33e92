package rust

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/output"
)

// Plan puts a crate's files in a folder, without writing them. It reports each that would replace a file
// of someone else's, and returns the paths of the files that an earlier run wrote and this one does not.
func Plan(dir string, crate []gen.File, diags *diag.List) (files []output.File, stale []string) {
	wanted := map[string]bool{}
	for _, f := range crate {
		path := filepath.Join(dir, filepath.FromSlash(f.Name))
		files, wanted[path] = append(files, output.File{Path: path, Data: f.Data}), true
		// Any other failure to read is reported when the file is written.
		if data, err := os.ReadFile(path); err == nil && !isGenerated(data) {
			diags.Add(diag.Errorf(diag.Range{}, diagName, "%s was not written by crdwright rust, and would be replaced", filepath.Join(filepath.Base(dir), f.Name)).
				WithHint("move it away, or give the crate a folder of its own with --out"))
		}
	}
	source := filepath.Join(dir, "src")
	err := filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		// A crate inside this one has its own runs.
		if _, err := os.Stat(filepath.Join(path, "Cargo.toml")); entry.IsDir() && err == nil {
			return filepath.SkipDir
		}
		if entry.Type().IsRegular() && filepath.Ext(path) == ".rs" && !wanted[path] {
			if data, err := os.ReadFile(path); err == nil && isGenerated(data) {
				stale = append(stale, path)
			}
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		diags.Add(diag.Errorf(diag.Range{}, "write", "%v", err))
	}
	return files, stale
}
