package project

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/load"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/kustomize"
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
	return foldersWith(dir, func(path string) bool {
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return false
		}
		text, _ := os.ReadFile(path)
		return bytes.Contains(text, []byte("+"+marker.GroupName.Name))
	})
}

// foldersWith returns the project's own folders, at and below dir, that have a wanted file.
func foldersWith(dir string, wanted func(path string) bool) (folders []string) {
	for path, e := range locate.OwnFiles(dir) {
		if !e.IsDir() && wanted(path) {
			folders = append(folders, filepath.Dir(path))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(folders)))
}

// SaysPatched reports whether the configuration or a marker says that a kind's conversion webhook is patched in later. typeOf may return nil.
func (p *Project) SaysPatched(k *api.Kind, typeOf func(*api.Version) *model.Decl) bool {
	isMarked := slices.ContainsFunc(k.Versions, func(v *api.Version) bool {
		m := cmp.Or(typeOf(v), &model.Decl{}).Markers.First(marker.Conversion)
		return m != nil && m.Arg("patched").IsTrue()
	})
	return isMarked || cmp.Or(p.Config.Conversion.For(k.Group, k.Names.Kind, len(k.Versions)), &config.Conversion{}).Patched
}

// StatesConversion reports whether the project gives a kind a conversion webhook that its CRD may lack: it says so,
// or a kustomization of the working folder's module has the patch.
func (p *Project) StatesConversion(k *api.Kind, typeOf func(*api.Version) *model.Decl) bool {
	hasCode := slices.ContainsFunc(k.Versions, func(v *api.Version) bool { return typeOf(v) != nil && typeOf(v).Converts() })
	// The search takes time, and without the code for a conversion there is no webhook to patch in.
	return p.SaysPatched(k, typeOf) || hasCode && slices.Contains(p.patched(), k.Name)
}

func (p *Project) findConversionPatches() []string {
	dir := cmp.Or(locate.ModuleRoot(p.Dir), p.Dir)
	return kustomize.ConversionPatches(dir, foldersWith(dir, func(path string) bool { return slices.Contains(kustomize.FileNames, filepath.Base(path)) }))
}

// IsWhole reports whether the packages include every API package of the module that holds the configuration.
func (p *Project) IsWhole() bool {
	dir := filepath.Dir(p.Config.At.Path())
	return !slices.ContainsFunc(apiFolders(cmp.Or(locate.ModuleRoot(dir), dir)), func(folder string) bool {
		return !slices.ContainsFunc(p.Roots, func(root *model.Package) bool { return root.Dir == folder && root.NamedFiles == nil })
	})
}
