package load

import (
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/parallel"
)

// Reload loads the result of Roots again, as if some of the roots' files, by path, had other text.
// The others keep the text that they have in roots.
func Reload(roots []*model.Package, texts map[string][]byte, diags *diag.List) []*model.Package {
	if len(roots) == 0 {
		return nil
	}
	old := roots[0].Contents.(*pkg).loader
	l := &loader{
		finder: old.finder, markers: old.markers, fset: old.fset, oneLineMarkers: old.oneLineMarkers, tagged: old.tagged, plain: old.plain,
		rootByDir: map[string]*pkg{}, ownModules: old.ownModules, deps: map[depKey]*pkg{},
	}
	var again []*model.Package
	var files []*file
	for _, root := range old.roots {
		p := l.newPackage(root.location, true).open()
		if p.err != nil {
			diags.Add(diag.Errorf(diag.Range{}, "load", "%v", p.err))
			continue
		}
		for i, f := range p.files {
			text, ok := texts[f.source.Path]
			if j := slices.IndexFunc(root.files, func(o *file) bool { return o.source.Path == f.source.Path }); !ok && j >= 0 {
				text, ok = root.files[j].source.Text, true
			}
			if ok {
				p.files[i] = newFile(p, &diag.Source{Path: f.source.Path, Text: text})
			}
		}
		l.roots, l.rootByDir[p.location.Dir] = append(l.roots, p), p
		again, files = append(again, p.model), append(files, p.files...)
	}
	parallel.Each(files, func(f *file) { diags.Add(f.parsed().problems...) })
	return again
}
