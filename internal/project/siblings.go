package project

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/load"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// siblings loads every API package of the module that holds the configuration, or else of the file's folder.
func (p *Project) siblings() []*model.Package {
	dir := filepath.Dir(p.Config.At.Path())
	dir = cmp.Or(locate.ModuleRoot(dir), dir)
	patterns := apiFolders(dir)
	if len(patterns) == 0 {
		return nil
	}
	// Their problems are for the commands that name them.
	return load.Roots(load.Config{Dir: dir, Patterns: patterns, Tags: p.Tags}, new(diag.List))
}

// apiFolders returns the folders below dir in which a Go file names an API group.
func apiFolders(dir string) []string {
	var folders []string
	// A folder that cannot be read holds no package.
	_ = filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		switch {
		case err != nil || path == dir:
		case e.IsDir() && (strings.HasPrefix(e.Name(), ".") || slices.Contains([]string{"vendor", "testdata", "node_modules"}, e.Name())):
			return fs.SkipDir
		case e.Type().IsRegular() && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			if text, _ := os.ReadFile(path); bytes.Contains(text, []byte("+"+marker.GroupName.Name)) {
				folders = append(folders, filepath.Dir(path))
			}
		}
		return nil
	})
	return slices.Compact(slices.Sorted(slices.Values(folders)))
}
