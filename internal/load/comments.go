package load

import (
	"go/ast"
	"go/token"
	"slices"
	"sort"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
)

// markerText returns the marker in a comment, without its "+".
func markerText(c *ast.Comment) (string, bool) {
	if !strings.HasPrefix(c.Text, "//") {
		return "", false
	}
	return strings.CutPrefix(strings.TrimSpace(c.Text[2:]), "+")
}

func (f *file) appendMarkers(set marker.Set, group *ast.CommentGroup, placement marker.Placement) marker.Set {
	if group == nil {
		return set
	}
	for _, c := range group.List {
		if text, ok := markerText(c); ok {
			start := f.at(c).Start + strings.IndexByte(c.Text, '+')
			m := f.pkg.markers.Parse(text, diag.Range{Source: f.source, Start: start, End: start + 1 + len(text)})
			m.Placement = placement
			set = append(set, m)
		}
	}
	return set
}

// between returns the comments that start in [from, to).
func (f *file) between(from, to token.Pos) []*ast.CommentGroup {
	all := f.parsed().Comments
	first := sort.Search(len(all), func(i int) bool { return all[i].Pos() >= from })
	rest := all[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Pos() >= to })]
}

// A cursor walks the declarations of a file, of a group or of a struct, and deals the comments out to them.
type cursor struct {
	*file
	// end is where the last declaration, or its trailing comment, ended.
	end token.Pos
}

// advance moves past a declaration, and returns the free comments that appear before it.
func (c *cursor) advance(n ast.Node, doc, trailing *ast.CommentGroup) []*ast.CommentGroup {
	start := n.Pos()
	if doc != nil {
		start = doc.Pos()
	}
	free := c.between(c.end, start)
	c.end = n.End()
	if trailing != nil {
		c.end = trailing.End()
	}
	return free
}

// notes reads a declaration's comments. Markers also count in the nearest free comment above it.
func (f *file) notes(free []*ast.CommentGroup, doc, trailing *ast.CommentGroup) model.Notes {
	var n model.Notes
	if len(free) > 0 {
		n.Markers = f.appendMarkers(nil, free[len(free)-1], marker.Above)
	}
	n.Markers = f.appendMarkers(n.Markers, doc, marker.InDoc)
	n.Markers = f.appendMarkers(n.Markers, trailing, marker.Trailing)
	if doc != nil {
		n.Doc, n.DocAt = description(doc), f.at(doc)
	}
	return n
}

func description(doc *ast.CommentGroup) string {
	prose := ast.CommentGroup{List: slices.DeleteFunc(slices.Clone(doc.List), func(c *ast.Comment) bool {
		_, isMarker := markerText(c)
		return isMarker
	})}
	block := slices.ContainsFunc(prose.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "/*") })
	text := strings.TrimSuffix(prose.Text(), "\n")
	if !block && !strings.Contains(text, "TODO") && !strings.Contains(text, "---") {
		return text
	}
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if block {
			line = strings.TrimSpace(line)
		}
		if strings.HasPrefix(line, "---") {
			break
		}
		if !strings.HasPrefix(line, "TODO") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// strays returns the file's markers that no package, type, field or constant holds.
func (f *file) strays() marker.Set {
	var all marker.Set
	for _, group := range f.parsed().Comments {
		all = f.appendMarkers(all, group, marker.Astray)
	}
	if len(all) == 0 {
		return nil
	}
	held := map[int]bool{}
	hold := func(set marker.Set) {
		for _, m := range set {
			held[m.At.Start] = true
		}
	}
	hold(f.declared().packageMarkers)
	for _, c := range f.constants() {
		hold(c.Markers)
	}
	for _, d := range f.declared().decls {
		hold(d.Markers)
	}
	for _, spec := range f.declared().specs {
		ast.Inspect(spec.Type, func(n ast.Node) bool {
			if s, ok := n.(*ast.StructType); ok {
				for _, notes := range f.fieldNotes(s) {
					hold(notes.Markers)
				}
			}
			return true
		})
	}
	return slices.DeleteFunc(all, func(m *marker.Marker) bool { return held[m.At.Start] })
}

func (f *file) fieldNotes(s *ast.StructType) []model.Notes {
	c := cursor{f, s.Fields.Opening}
	notes := make([]model.Notes, len(s.Fields.List))
	for i, field := range s.Fields.List {
		notes[i] = f.notes(c.advance(field, field.Doc, field.Comment), field.Doc, field.Comment)
	}
	return notes
}
