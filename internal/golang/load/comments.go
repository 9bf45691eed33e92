package load

import (
	"errors"
	"go/ast"
	"go/token"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// markerText returns the marker in a comment, without its "+".
func markerText(c *ast.Comment) (string, bool) {
	if !strings.HasPrefix(c.Text, "//") {
		return "", false
	}
	return strings.CutPrefix(strings.TrimSpace(c.Text[2:]), "+")
}

// markerAt returns the marker that starts the comments, without its "+", and how many lines it takes, or 0.
// A line that ends in a space and a backslash continues on the next that has text: gofmt may put a blank one between.
func (f *file) markerAt(comments []*ast.Comment) (text string, lines int) {
	first, ok := markerText(comments[0])
	if !ok {
		return "", 0
	}
	text, lines = first, 1
	if f.pkg.oneLineMarkers || !strings.HasSuffix(text, marker.Continues) {
		return text, lines
	}
	var joined strings.Builder
	for i, c := range comments[1:] {
		head, continues := strings.CutSuffix(text, marker.Continues)
		next, isLine := strings.CutPrefix(c.Text, "//")
		if !continues || !isLine {
			break
		}
		next = strings.TrimSpace(next)
		if next != "" {
			joined.WriteString(strings.TrimRight(head, " \t") + " ")
			text, lines = next, i+2
		}
	}
	// Another tool reads its own markers line by line.
	text = joined.String() + text
	if !f.pkg.markers.IsOurs(text) {
		return first, 1
	}
	return text, lines
}

func (f *file) appendMarkers(set marker.Set, group *ast.CommentGroup, placement marker.Placement) marker.Set {
	if group == nil {
		return set
	}
	for rest := group.List; len(rest) > 0; {
		text, lines := f.markerAt(rest)
		if lines > 0 {
			first, last := rest[0], rest[lines-1]
			at := diag.Range{Source: f.source, Start: f.at(first).Start + strings.IndexByte(first.Text, '+')}
			at.End = f.at(last).Start + len(strings.TrimRightFunc(last.Text, unicode.IsSpace))
			m := f.pkg.markers.Parse(text, at)
			m.Place(placement)
			if !f.pkg.oneLineMarkers && strings.HasSuffix(text, marker.Continues) {
				m.Misread = "the backslash is read as text, because no line follows it"
			}
			// gofmt rewrites only the doc comments of top-level declarations.
			if slices.ContainsFunc(rest[1:lines], isListItem) && f.source.Text[max(f.at(first).Start-1, 0)] == '\n' {
				m.Err = errListItem
			}
			set = append(set, m)
		} else if m := f.withoutPlus(rest[0]); m != nil {
			set = append(set, m)
		}
		rest = rest[max(lines, 1):]
	}
	return set
}

var errListItem = errors.New(`gofmt takes an indented line that starts with an operator for a list, and makes a "-" of it; end the line before with the operator`)

func isListItem(c *ast.Comment) bool {
	words := strings.Fields(c.Text[2:])
	return (strings.HasPrefix(c.Text, "//  ") || strings.HasPrefix(c.Text, "//\t")) && len(words) > 1 && slices.Contains([]string{"+", "-", "*"}, words[0])
}

// withoutPlus returns the marker that a comment was meant to be, or nil.
func (f *file) withoutPlus(c *ast.Comment) *marker.Marker {
	text, ok := strings.CutPrefix(c.Text, "//")
	text = strings.TrimSpace(text)
	if !ok || text == "" || !unicode.IsLower(rune(text[0])) {
		return nil
	}
	at := f.at(c)
	at.Start += strings.Index(c.Text, text)
	at.End = at.Start + len(text)
	return f.pkg.markers.WithoutPlus(text, at)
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
		n.Doc, n.DocAt = f.description(doc, nil), f.at(doc)
	}
	if doc != nil && slices.ContainsFunc(n.Markers, isGatedParagraph) {
		n.DocUnder = func(edit model.ParagraphEdit) string { return f.description(doc, edit) }
	}
	return n
}

func isGatedParagraph(m *marker.Marker) bool {
	return m.IsCondition() && m.Unconditional().Def == marker.Paragraph
}

// prose returns the lines of a doc comment that are no markers. edit may be nil.
func (f *file) prose(doc *ast.CommentGroup, edit model.ParagraphEdit) (prose ast.CommentGroup) {
	prefix, isKept := "", true
	for rest := doc.List; len(rest) > 0; {
		text, lines := f.markerAt(rest)
		switch line := strings.TrimSpace(strings.TrimPrefix(rest[0].Text, "//")); {
		case lines > 0 && edit != nil:
			if m := f.pkg.markers.Parse(text, diag.Range{}); isGatedParagraph(m) {
				prefix, isKept = edit(m)
			}
		case lines > 0:
		case line == "":
			prose.List, prefix, isKept = append(prose.List, rest[0]), "", true
		case isKept && prefix != "":
			prose.List, prefix = append(prose.List, &ast.Comment{Text: "// " + prefix + line}), ""
		case isKept:
			prose.List = append(prose.List, rest[0])
		}
		rest = rest[max(lines, 1):]
	}
	return prose
}

func (f *file) description(doc *ast.CommentGroup, edit model.ParagraphEdit) string {
	prose := f.prose(doc, edit)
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
	held := map[int]bool{}
	hold := func(set marker.Set) {
		for _, m := range set {
			held[m.At.Start] = true
		}
	}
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
	// A declaration or a field has all the markers of a comment, or none.
	var all marker.Set
	for _, group := range f.parsed().Comments {
		if !slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return held[f.at(c).Start+strings.IndexByte(c.Text, '+')] }) {
			all = f.appendMarkers(all, group, marker.Astray)
		}
	}
	hold(f.declared().packageMarkers)
	for _, decl := range f.parsed().Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			hold(slices.DeleteFunc(f.appendMarkers(nil, fn.Doc, marker.InDoc), func(m *marker.Marker) bool {
				return m.Def == nil || m.Def.Scope&marker.OnFunc == 0
			}))
		}
	}
	return slices.DeleteFunc(all, func(m *marker.Marker) bool { return held[m.At.Start] })
}

func (f *file) fieldNotes(s *ast.StructType) []model.Notes { return f.notesOf.get(s, f.readFieldNotes) }

func (f *file) readFieldNotes(s *ast.StructType) []model.Notes {
	c := cursor{f, s.Fields.Opening}
	notes := make([]model.Notes, len(s.Fields.List))
	for i, field := range s.Fields.List {
		notes[i] = f.notes(c.advance(field, field.Doc, field.Comment), field.Doc, field.Comment)
		notes[i].Markers = slices.Clip(notes[i].Markers)
	}
	return notes
}
