package rust

import (
	"errors"
	"io/fs"
	"os"
	"path"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/output/folder"
)

var owner = folder.Owner{Command: diagName, Product: "the crate", Shared: "src/shared"}

// Plan puts a crate's files in a folder, without writing them.
func Plan(dir string, crate []gen.File, diags *diag.List) folder.Plan {
	var sources []string
	tree := os.DirFS(dir)
	err := fs.WalkDir(tree, "src", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		// A crate inside this one has its own runs.
		if _, err := fs.Stat(tree, path.Join(name, "Cargo.toml")); entry.IsDir() && err == nil {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() && path.Ext(name) == ".rs" {
			sources = append(sources, name)
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		diags.Add(diag.Errorf(diag.Range{}, "write", "in %s: %v", dir, err))
	}
	plan := owner.Plan(dir, crate, sources, diags)
	plan.Changed = movedVariants(tree, sources, crate)
	return plan
}
