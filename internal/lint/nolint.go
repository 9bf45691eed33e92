package lint

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/lint/rule"
)

// A silence is the lines that one nolint comment covers.
type silence struct {
	from, to int
	// names is nil for all linters.
	names []string
}

func (s silence) covers(line int, rule string) bool {
	return s.from <= line && line <= s.to && (s.names == nil || slices.ContainsFunc(s.names, func(name string) bool {
		return name == rule || name == "all" || slices.Contains(LinterNames(), name)
	}))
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

// silences finds a file's nolint comments. As with golangci-lint, each covers its own block of comments
// and the declaration right below. One after a declaration also covers the markers above, which can have no comment of their own.
func silences(file rule.Syntax) []silence {
	line := func(p token.Pos) int { return file.Tokens.PositionFor(p, false).Line }
	var found []silence
	for _, group := range file.Comments {
		for _, c := range group.List {
			if names, ok := parseNolint(c.Text); ok {
				s := silence{line(group.Pos()), line(group.End()), names}
				s.widen(file, group, line)
				found = append(found, s)
			}
		}
	}
	return found
}

func (s *silence) widen(file rule.Syntax, group *ast.CommentGroup, line func(token.Pos) int) {
	if group == file.Doc {
		s.from, s.to = 1, file.Tokens.LineCount()
		return
	}
	ast.Inspect(file.File, func(n ast.Node) bool {
		var doc *ast.CommentGroup
		switch n := n.(type) {
		case *ast.GenDecl:
			doc = n.Doc
		case *ast.FuncDecl:
			doc = n.Doc
		case *ast.TypeSpec:
			doc = n.Doc
		case *ast.ValueSpec:
			doc = n.Doc
		case *ast.Field:
			doc = n.Doc
		}
		if doc == group {
			s.to = line(n.End())
		} else if doc != nil && line(n.Pos()) == line(group.Pos()) {
			s.from = min(s.from, line(doc.Pos()))
		}
		return true
	})
}
