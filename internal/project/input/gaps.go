package input

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/project/checkout"
	"github.com/crdwright/crdwright/internal/project/kustomize"
)

// checkGaps returns an error if a part of a place is missing from its checkout. The kinds in that part would seem to be new.
func (p place) checkGaps(repository string, content Content) error {
	if len(p.release.gaps) == 0 {
		return nil
	}
	root, top := withoutLinks(p.release.root), withoutLinks(locate.Abs(p.dir, FixedPart(p.name)))
	var folders []string
	isGo := p.holdsPackages(content)
	// A kustomization names each of its files, so it fails by itself.
	if !isGo && kustomize.NewLoader(p.dir).Load(top) == nil {
		for range manifest.Files(p.dir, top, fromfile.ReadOptions, func(folder string) bool {
			folders = append(folders, withoutLinks(folder))
			return true
		}) {
			continue
		}
	}
	i := slices.IndexFunc(p.release.gaps, func(gap checkout.Gap) bool {
		file := filepath.Join(root, gap.Path)
		if !isGo {
			isHidden := strings.HasPrefix(filepath.Base(file), ".")
			return file == top || !isHidden && slices.ContainsFunc(folders, func(folder string) bool { return locate.IsWithin(file, folder) })
		}
		// A pattern passes over links to folders and over other modules.
		today := filepath.Join(repository, gap.Path)
		isSource := strings.HasSuffix(file, ".go") || exists(filepath.Join(today, ".git")) && !exists(filepath.Join(today, "go.mod"))
		return file == top || isSource && locate.IsWithin(file, top)
	})
	if i < 0 {
		return nil
	}
	return fmt.Errorf("%s %s", p.release.gaps[i].Path, p.release.gaps[i].Reason)
}

func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
