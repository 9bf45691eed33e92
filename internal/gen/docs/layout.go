package docs

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/gen/docs/asciidoc"
	"github.com/crdwright/crdwright/internal/gen/docs/markdown"
	"github.com/crdwright/crdwright/internal/gen/docs/prose"
	"github.com/crdwright/crdwright/internal/gen/docs/site"
	"github.com/crdwright/crdwright/internal/golang/locate"
)

// Options say where a reference goes, and how it looks. Paths are absolute, and all but Out may be "".
type Options struct {
	Out, Format, Template, Header string
}

// A format is a language of pages. The first of its extensions is that of the files that are named for the user.
type format struct {
	name       string
	extensions []string
	syntax     prose.Syntax
}

const html = "html"

func formats() []format {
	return []format{
		{"markdown", []string{".md", ".mdx", ".markdown"}, markdown.Syntax},
		{html, []string{".html", ".htm"}, site.Syntax},
		{"asciidoc", []string{".adoc", ".asciidoc"}, asciidoc.Syntax},
	}
}

// Formats returns the names of the formats, the default first.
func Formats() (names []string) {
	for _, f := range formats() {
		names = append(names, f.name)
	}
	return names
}

// formatOf returns the name of the format that a file's name suggests, or "".
func formatOf(path string) string {
	for _, f := range formats() {
		if slices.Contains(f.extensions, strings.ToLower(filepath.Ext(path))) {
			return f.name
		}
	}
	return ""
}

// A Layout is what Options come to.
type Layout struct {
	format format
	// file is the name of the one page in dir, or "" for a folder of pages.
	dir, file string
	// template is nil for our own Markdown and site.
	template *diag.Source
	header   string
}

// NewLayout reads the template and the header, and reports the options that do not go together. It returns nil after an error.
func NewLayout(o Options, diags *diag.List) *Layout {
	var problems []diag.Diagnostic
	fail := func(hint, format string, args ...any) {
		problems = append(problems, diag.Errorf(diag.Range{}, "docs", format, args...).WithHint("%s", hint))
	}
	l := &Layout{dir: o.Out}
	ofOut, ofTemplate := formatOf(o.Out), cmp.Or(formatOf(o.Template), formatOf(strings.TrimSuffix(o.Template, filepath.Ext(o.Template))))
	if locate.IsDir(o.Out) {
		ofOut = ""
	}
	name := cmp.Or(o.Format, ofOut, ofTemplate, Formats()[0])
	l.format = formats()[slices.Index(Formats(), name)]
	switch {
	case ofOut != "" && ofOut != name:
		fail("name a directory, or a file that ends in "+l.format.extensions[0], "%s is no name for a page in %s", filepath.Base(o.Out), name)
	case ofTemplate != "" && ofTemplate != name:
		fail("name a template and a page of one format",
			"%s is a template in %s, but the page is in %s", filepath.Base(o.Template), ofTemplate, name)
	case o.Template != "" && cmp.Or(o.Format, ofOut, ofTemplate) == "":
		fail("name it as in page.md.tmpl, page.adoc.tmpl or page.html.tmpl, or name the format",
			"the format of %s is not known, and descriptions must be escaped for it", filepath.Base(o.Template))
	case name == html && o.Template == "" && ofOut != "":
		fail("name a directory, or give a template for one page", "the site has many files, and cannot be written to %s", filepath.Base(o.Out))
	case name == html && o.Template == "" && o.Header != "":
		fail("remove it, or give a template too", "the site takes no header")
	}
	if o.Template != "" {
		l.template, problems = read(o.Template, problems)
	} else if name == "asciidoc" {
		l.template = &diag.Source{Path: "reference.adoc.tmpl", Text: []byte(asciidoc.Template)}
	}
	if o.Header != "" {
		var header *diag.Source
		header, problems = read(o.Header, problems)
		l.header, problems = string(header.Text)+"\n", append(problems, checkFrontMatter(header)...)
	}
	if ofOut != "" {
		l.dir, l.file = filepath.Dir(o.Out), filepath.Base(o.Out)
	} else if l.template != nil {
		l.file = "index" + l.format.extensions[0]
	}
	if len(problems) > 0 {
		diags.Add(problems...)
		return nil
	}
	return l
}

// read returns a text file with Unix line ends, and adds to the problems if it cannot.
func read(path string, problems []diag.Diagnostic) (*diag.Source, []diag.Diagnostic) {
	text, err := manifest.ObjectLimits.ReadFile(path)
	switch {
	case err != nil:
		problems = append(problems, *manifest.Unreadable(path, err))
	case !utf8.Valid(text) || bytes.Contains(text, []byte{0}):
		problems = append(problems, diag.Errorf(diag.Range{}, "docs", "%s is not text in UTF-8", filepath.Base(path)).
			WithHint("save it as UTF-8"))
	}
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(text), "\uFEFF"))
	return &diag.Source{Path: path, Text: []byte(lines)}, problems
}
