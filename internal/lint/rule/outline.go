package rule

import (
	"go/ast"
	"go/parser"
	"go/token"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
)

// A Syntax is a file's tree, for what the model does not keep.
type Syntax struct {
	*ast.File
	Tokens *token.File
}

type syntaxCache struct{ files sync.Map }

// Syntax parses a Go file, once for each input.
func (in *Input) Syntax(source *diag.Source) Syntax {
	cache := Shared(in, func(*Input) *syntaxCache { return &syntaxCache{} })
	parse, _ := cache.files.LoadOrStore(source, sync.OnceValue(func() Syntax {
		set := token.NewFileSet()
		// The loader has reported the syntax errors, and what is not Go has an empty tree.
		tree, _ := parser.ParseFile(set, source.Path, source.Text, parser.ParseComments|parser.SkipObjectResolution)
		return Syntax{tree, set.File(tree.FileStart)}
	}))
	return parse.(func() Syntax)()
}

// Subject names the declaration that a position is in or above: "Type", "Type.Field", a constant, or "".
func (in *Input) Subject(at diag.Range) string {
	if !at.IsValid() {
		return ""
	}
	file := in.Syntax(at.Source)
	pos := file.Tokens.Pos(at.Start)
	line := func(p token.Pos) int { return file.Tokens.PositionFor(p, false).Line }
	reaches := func(n ast.Node) bool { return line(n.End()) >= line(pos) }
	for _, decl := range file.Decls {
		if pos < file.Package || !reaches(decl) {
			continue
		}
		group, ok := decl.(*ast.GenDecl)
		if !ok {
			return ""
		}
		for _, spec := range group.Specs {
			if s, ok := spec.(*ast.TypeSpec); ok && reaches(s) {
				return s.Name.Name + fieldPath(s.Type, pos, reaches)
			} else if s, ok := spec.(*ast.ValueSpec); ok && reaches(s) {
				return s.Names[0].Name
			}
		}
		return ""
	}
	return ""
}

// fieldPath returns ".Field" for the innermost field that a position is in or above.
func fieldPath(e ast.Expr, pos token.Pos, reaches func(ast.Node) bool) (path string) {
	ast.Inspect(e, func(n ast.Node) bool {
		s, ok := n.(*ast.StructType)
		if !ok || pos <= s.Fields.Opening || pos > s.Fields.Closing {
			return true
		}
		for _, f := range s.Fields.List {
			if reaches(f) {
				path = "." + fieldName(f)
				break
			}
		}
		return true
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
