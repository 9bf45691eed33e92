// Package docs writes the reference documentation of an API.
//
// Package reference decides what is said; markdown, site and the templates of view lay it out; prose reads descriptions.
package docs

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/docs/markdown"
	"github.com/crdwright/crdwright/internal/gen/docs/reference"
	"github.com/crdwright/crdwright/internal/gen/docs/site"
	"github.com/crdwright/crdwright/internal/gen/docs/view"
	"github.com/crdwright/crdwright/internal/output/folder"
)

var owner = folder.Owner{Command: "docs", Product: "the reference"}

// Plan returns a reference's files, without writing them.
func (l *Layout) Plan(r *reference.Reference, diags *diag.List) folder.Plan {
	switch {
	case l.file != "":
		return owner.Plan(l.dir, []gen.File{{Name: l.file, Data: l.onePage(r, diags)}}, nil, diags)
	case l.format.name == html:
		return owner.Plan(l.dir, site.Render(r), append(l.pages("*/*/*.html"), site.ChangesFile), diags)
	}
	var files []gen.File
	for _, p := range markdown.Pages(r) {
		files = append(files, gen.File{Name: p.Name, Data: l.frame(p.Title, l.titled(p.Title, p.Body))})
	}
	return owner.Plan(l.dir, files, l.pages("*/*.md"), diags)
}

// pages returns the files of the folder that may be pages of an earlier run.
func (l *Layout) pages(pattern string) []string {
	// The pattern is well-formed, and a folder that cannot be read is reported when it is written to.
	pages, _ := fs.Glob(os.DirFS(l.dir), pattern)
	// A folder below this one may hold another reference, such as an earlier release's: its index, or all of it on one page.
	// The name of a group has a dot.
	return slices.DeleteFunc(pages, func(name string) bool {
		return path.Base(name) == "index"+path.Ext(pattern) || !strings.Contains(path.Dir(name), ".")
	})
}

func (l *Layout) onePage(r *reference.Reference, diags *diag.List) []byte {
	if l.template == nil {
		return l.frame(r.Title, l.titled(r.Title, markdown.OnePage(r)))
	}
	data := view.Of(r, l.format.syntax)
	if l.headerHasTitle() {
		data.Title = ""
	}
	return l.frame(r.Title, view.Execute(l.template, data, diags))
}

// titled puts a title above Markdown, unless the header has one.
func (l *Layout) titled(title string, body []byte) []byte {
	if l.headerHasTitle() {
		return body
	}
	return slices.Concat([]byte(markdown.Heading(title)+"\n\n"), body)
}
