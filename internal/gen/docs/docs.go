// Package docs writes the reference documentation of an API.
//
// Package reference decides what is said; markdown and site lay it out; prose reads descriptions.
package docs

import (
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/docs/markdown"
	"github.com/crdwright/crdwright/internal/gen/docs/reference"
	"github.com/crdwright/crdwright/internal/gen/docs/site"
	"github.com/crdwright/crdwright/internal/output/folder"
)

// A Format is one layout of a reference.
type Format struct {
	render func(*reference.Reference) []gen.File
	// index is the file at the top, and pages matches all that depend on the API.
	index, pages string
}

// The formats.
var (
	Markdown = Format{markdown.Render, "index.md", "*/*.md"}
	HTML     = Format{site.Render, "index.html", "*/*/*.html"}
)

// Plan puts a reference's files in a folder, without writing them.
func (f Format) Plan(r *reference.Reference, dir string, diags *diag.List) folder.Plan {
	// The pattern is well-formed, and a folder that cannot be read is reported when it is written to.
	pages, _ := fs.Glob(os.DirFS(dir), f.pages)
	// An index is that of another reference, such as an earlier release's, in a folder below this one.
	pages = slices.DeleteFunc(pages, func(name string) bool { return path.Base(name) == f.index })
	return folder.Owner{Command: "docs", Product: "the reference"}.Plan(dir, f.render(r), pages, diags)
}
