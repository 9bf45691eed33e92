package load

import (
	"go/ast"

	"github.com/crdwright/crdwright/internal/model"
)

// prefetch parses the dependencies that a root file's JSON fields name, while
// the other roots are still being parsed. A generator, which walks types on
// one core, would otherwise wait for each in turn.
func (f *file) prefetch() {
	for _, spec := range f.declared().specs {
		s, ok := spec.Type.(*ast.StructType)
		if !ok {
			continue
		}
		for _, field := range s.Fields.List {
			if field.Tag == nil {
				continue
			}
			if name, imported := innermost(field.Type).(*ast.SelectorExpr); imported && !model.ParseTag(field.Tag.Value[1:]).Skip {
				if decl, in, _ := resolve(f, name, (*pkg).Lookup); decl != nil {
					in.Methods("MarshalJSON")
					in.Methods("MarshalText")
				}
			}
		}
	}
}

func innermost(e ast.Expr) ast.Expr {
	for {
		switch x := e.(type) {
		case *ast.StarExpr:
			e = x.X
		case *ast.ArrayType:
			e = x.Elt
		case *ast.MapType:
			e = x.Value
		default:
			return e
		}
	}
}
