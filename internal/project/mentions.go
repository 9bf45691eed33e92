package project

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/load"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// FoldersMentioning returns the folders of the working folder's module, and of the modules within it, in which
// a Go file other than a test holds one of some texts.
func (p *Project) FoldersMentioning(texts ...string) []string {
	return foldersWith(cmp.Or(locate.ModuleRoot(p.Dir), p.Dir), func(path string) bool {
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return false
		}
		// A file that cannot be read holds nothing.
		content, _ := os.ReadFile(path)
		return slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(content, []byte(text)) })
	})
}

// PackagesMentioning loads the packages of FoldersMentioning, as the compiler sees them.
func (p *Project) PackagesMentioning(text string) (packages []*model.Package) {
	// Each is loaded alone, so that a module that does not build hides no other. Their problems are for the compiler to report.
	for _, folder := range p.FoldersMentioning(text) {
		packages = append(packages, load.Roots(load.Config{Dir: p.Dir, Patterns: []string{folder}, Tags: p.CompileTags()}, new(diag.List))...)
	}
	return packages
}
