package load

import (
	"go/ast"
	"slices"

	"github.com/crdwright/crdwright/internal/golang/model"
)

// Imports implements model.Contents.
func (p *pkg) Imports(path string) bool {
	return slices.ContainsFunc(p.files, func(f *file) bool {
		return slices.ContainsFunc(f.parsed().imports, func(s importSpec) bool { return s.path == path })
	})
}

// Declares implements model.Contents.
func (p *pkg) Declares(name string) bool {
	return slices.ContainsFunc(p.files, func(f *file) bool {
		return slices.ContainsFunc(f.parsed().Decls, func(d ast.Decl) bool { return declares(d, name) })
	})
}

func declares(decl ast.Decl, name string) bool {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		return decl.Recv == nil && decl.Name.Name == name
	case *ast.GenDecl:
		return slices.ContainsFunc(decl.Specs, func(spec ast.Spec) bool {
			if value, ok := spec.(*ast.ValueSpec); ok {
				return slices.ContainsFunc(value.Names, func(id *ast.Ident) bool { return id.Name == name })
			}
			t, ok := spec.(*ast.TypeSpec)
			return ok && t.Name.Name == name
		})
	}
	return false
}

// MethodsIn implements model.Contents.
func (p *pkg) MethodsIn(name string, counts func(path string, hidden bool) bool) (methods []*model.Method) {
	for _, f := range p.filesWith(name) {
		if counts(f.source.Path, f.hidden) {
			methods = append(methods, f.methods(name)...)
		}
	}
	return methods
}
