// Package outline tells what surrounds a position in a Go file: its declaration, and the nolint comments that cover it.
package outline

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"sort"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
)

// A Syntax is a file's tree, for what the model does not keep.
type Syntax struct {
	*ast.File
	Tokens *token.File
}

func (s Syntax) line(p token.Pos) int { return s.Tokens.PositionFor(p, false).Line }

// Files parses each file once. It is safe for concurrent use, and its zero value is ready.
type Files struct{ trees, nolints, nolintLists sync.Map }

// cached returns build's result for a source, which it calls once.
func cached[T any](cache *sync.Map, source *diag.Source, build func() T) T {
	once, ok := cache.Load(source)
	if !ok {
		once, _ = cache.LoadOrStore(source, sync.OnceValue(build))
	}
	return once.(func() T)()
}

// Syntax returns the tree of a Go file.
func (f *Files) Syntax(source *diag.Source) Syntax {
	return cached(&f.trees, source, func() Syntax {
		set := token.NewFileSet()
		// The loader has reported the syntax errors.
		tree, _ := parser.ParseFile(set, source.Path, source.Text, parser.ParseComments|parser.SkipObjectResolution)
		return Syntax{tree, set.File(tree.FileStart)}
	})
}

// IsGo tells source from other files, such as the configuration, which may hold markers too.
func IsGo(at diag.Range) bool { return filepath.Ext(at.Path()) == ".go" }

// Subject names the declaration that a position is in or above: "Type", "Type.Field", a constant, or "".
func (f *Files) Subject(at diag.Range) string {
	if !IsGo(at) {
		return ""
	}
	file := f.Syntax(at.Source)
	pos := file.Tokens.Pos(at.Start)
	reaches := func(n ast.Node) bool { return file.line(n.End()) >= file.line(pos) }
	group, ok := firstReaching(file.Decls, reaches).(*ast.GenDecl)
	if pos < file.Package || !ok {
		return ""
	}
	switch s := firstReaching(group.Specs, reaches).(type) {
	case *ast.TypeSpec:
		return s.Name.Name + fieldPath(s.Type, pos, reaches)
	case *ast.ValueSpec:
		return s.Names[0].Name
	}
	return ""
}

// firstReaching returns the first of some nodes in source order that reaches a position, or nil.
func firstReaching[N ast.Node](nodes []N, reaches func(ast.Node) bool) (first N) {
	if i := sort.Search(len(nodes), func(i int) bool { return reaches(nodes[i]) }); i < len(nodes) {
		first = nodes[i]
	}
	return first
}

// fieldPath returns ".Field" for the innermost field that a position is in or above.
func fieldPath(e ast.Expr, pos token.Pos, reaches func(ast.Node) bool) (path string) {
	ast.Inspect(e, func(n ast.Node) bool {
		s, ok := n.(*ast.StructType)
		if !ok {
			return true
		}
		if f := firstReaching(s.Fields.List, reaches); f != nil && s.Fields.Opening < pos && pos <= s.Fields.Closing {
			path = cmp.Or(fieldPath(f.Type, pos, reaches), "."+fieldName(f))
		}
		return false
	})
	return path
}

func fieldName(f *ast.Field) (name string) {
	if len(f.Names) > 0 {
		return f.Names[0].Name
	}
	ast.Inspect(f.Type, func(n ast.Node) bool {
		if s, ok := n.(*ast.SelectorExpr); ok && name == "" {
			name = s.Sel.Name
		} else if id, ok := n.(*ast.Ident); ok && name == "" {
			name = id.Name
		}
		return name == ""
	})
	return name
}
