// Package docs writes the reference documentation of an API.
//
// Package reference decides what is said; markdown and site lay it out; prose reads descriptions.
package docs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/docs/markdown"
	"github.com/crdwright/crdwright/internal/gen/docs/reference"
	"github.com/crdwright/crdwright/internal/gen/docs/site"
	"github.com/crdwright/crdwright/internal/output"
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

// Plan puts a reference's files in a folder, without writing them. It reports each that would replace a file
// of someone else's, and returns the paths of the pages that an earlier run wrote and this one does not.
func (f Format) Plan(r *reference.Reference, dir string, diags *diag.List) (files []output.File, stale []string) {
	wanted := map[string]bool{}
	for _, page := range f.render(r) {
		path := filepath.Join(dir, filepath.FromSlash(page.Name))
		files, wanted[page.Name] = append(files, output.File{Path: path, Data: page.Data}), true
		if start, ok := opening(path); ok && !isGenerated(start) {
			diags.Add(diag.Errorf(diag.Range{}, "docs", "%s was not written by crdwright docs, and would be replaced", filepath.Join(filepath.Base(dir), page.Name)).
				WithHint("move it away, or give the reference a folder of its own with --out"))
		}
	}
	// The pattern is well-formed, and a folder that cannot be read is reported when it is written to.
	pages, _ := fs.Glob(os.DirFS(dir), f.pages)
	for _, name := range pages {
		path := filepath.Join(dir, filepath.FromSlash(name))
		// An index is that of another reference, such as an earlier release's, in a folder below this one.
		if start, ok := opening(path); ok && !wanted[name] && isGenerated(start) && filepath.Base(path) != f.index {
			stale = append(stale, path)
		}
	}
	return files, stale
}

// opening returns the first bytes of a regular file.
func opening(path string) ([]byte, bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	start := make([]byte, 256)
	n, err := file.Read(start)
	return start[:n], err == nil || errors.Is(err, io.EOF)
}

func isGenerated(start []byte) bool { return bytes.Contains(start, []byte(reference.Notice)) }
