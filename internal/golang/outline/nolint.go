package outline

import (
	"bytes"
	"go/ast"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
)

// A Nolint is one nolint comment.
type Nolint struct {
	// Names are in lower case, and nil if it is for all linters.
	Names []string
	// Line is its own. It covers the lines from From to To.
	Line, From, To int
}

// Nolints returns the comments that cover a position.
func (f *Files) Nolints(at diag.Range) (covering []Nolint) {
	if !IsGo(at) {
		return nil
	}
	all := cached(&f.nolints, at.Source, func() []Nolint {
		if !bytes.Contains(at.Source.Text, []byte("nolint")) {
			return nil
		}
		return nolintsIn(f.Syntax(at.Source))
	})
	line, _ := at.Position()
	for _, n := range all {
		if n.From <= line && line <= n.To {
			covering = append(covering, n)
		}
	}
	return covering
}

// HasNolintFor reports whether a file may have a nolint comment with one of some names. It only looks at the text.
func (f *Files) HasNolintFor(source *diag.Source, names ...string) bool {
	lists := cached(&f.nolintLists, source, func() (lists []byte) {
		for _, rest := range bytes.Split(source.Text, []byte("nolint:"))[1:] {
			list, _, _ := bytes.Cut(rest, []byte("\n"))
			lists = append(lists, bytes.ToLower(list)...)
		}
		return lists
	})
	return slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(lists, []byte(name)) })
}

// parseNolint reads "//nolint" or "//nolint:a,b // reason", with any spacing.
func parseNolint(comment string) (names []string, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimLeft(comment, "/ \t"), "nolint")
	list, named := strings.CutPrefix(rest, ":")
	if !ok || !named {
		return nil, ok && (rest == "" || rest[0] == ' ')
	}
	list, _, _ = strings.Cut(list, "//")
	for name := range strings.SplitSeq(strings.ToLower(list), ",") {
		name, _, _ = strings.Cut(strings.TrimSpace(name), " ")
		names = append(names, name)
	}
	return names, true
}

// nolintsIn finds a file's nolint comments. As with golangci-lint, each covers its own block of comments
// and the declaration right below. One after a declaration also covers the markers above, which can have no comment of their own.
func nolintsIn(file Syntax) (found []Nolint) {
	// endOf is the last line of what a doc comment documents, and docAt the first line of the doc of what starts on a line.
	endOf, docAt := map[*ast.CommentGroup]int{file.Doc: file.Tokens.LineCount()}, map[int]int{}
	for n := range ast.Preorder(file.File) {
		if doc := docOf(n); doc != nil {
			endOf[doc], docAt[file.line(n.Pos())] = file.line(n.End()), file.line(doc.Pos())
		}
	}
	for _, group := range file.Comments {
		from := file.line(group.Pos())
		if group == file.Doc {
			from = 1
		} else if docAt[from] > 0 {
			from = docAt[from]
		}
		for _, c := range group.List {
			if names, ok := parseNolint(c.Text); ok {
				found = append(found, Nolint{names, file.line(c.Pos()), from, max(endOf[group], file.line(group.End()))})
			}
		}
	}
	return found
}

func docOf(n ast.Node) *ast.CommentGroup {
	switch n := n.(type) {
	case *ast.GenDecl:
		return n.Doc
	case *ast.FuncDecl:
		return n.Doc
	case *ast.TypeSpec:
		return n.Doc
	case *ast.ValueSpec:
		return n.Doc
	case *ast.Field:
		return n.Doc
	}
	return nil
}
