package project

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// IsWhole reports whether the packages include every API package of the module that holds the configuration.
func (p *Project) IsWhole() bool {
	dir := filepath.Dir(p.Config.At.Path())
	return !slices.ContainsFunc(apiFolders(cmp.Or(locate.ModuleRoot(dir), dir)), func(folder string) bool {
		return !slices.ContainsFunc(p.Roots, func(root *model.Package) bool { return root.Dir == folder && root.NamedFiles == nil })
	})
}
