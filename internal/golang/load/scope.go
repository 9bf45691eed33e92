package load

import (
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
	"go/ast"
	"slices"
	"strings"
)

// Imports implements model.Contents.
func (p *pkg) Imports() (paths []string) {
	for _, f := range p.files {
		for _, spec := range f.parsed().imports {
			paths = append(paths, spec.path)
		}
	}
	return paths
}

// Declares implements model.Contents.
func (p *pkg) Declares(name string) bool {
	return slices.ContainsFunc(p.files, func(f *file) bool { return f.declaration(name).IsValid() })
}

// Declarations implements model.Contents.
func (p *pkg) Declarations(name string) (places []diag.Range) {
	for _, f := range p.filesWith(name) {
		if at := f.declaration(name); at.IsValid() {
			places = append(places, at)
		}
	}
	return places
}

// declaration returns where the file declares a package-level name, or the zero range.
func (f *file) declaration(name string) diag.Range {
	for _, decl := range f.parsed().Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil && decl.Name.Name == name {
				return f.at(decl.Name)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if t, ok := spec.(*ast.TypeSpec); ok && t.Name.Name == name {
					return f.at(t.Name)
				}
				if v, ok := spec.(*ast.ValueSpec); ok {
					if i := slices.IndexFunc(v.Names, func(id *ast.Ident) bool { return id.Name == name }); i >= 0 {
						return f.at(v.Names[i])
					}
				}
			}
		}
	}
	return diag.Range{}
}

// Functions implements model.Contents.
func (p *pkg) Functions(prefix string) (functions []*model.Function) {
	for _, f := range p.files {
		if index(f.source.Text, prefix) < 0 {
			continue
		}
		s := typeScope{file: f, owner: &model.Decl{Pkg: p.model}}
		for _, decl := range f.parsed().Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || fn.Recv != nil || fn.Type.TypeParams != nil || !strings.HasPrefix(fn.Name.Name, prefix) {
				continue
			}
			signature := s.method(fn.Name, fn.Type)
			functions = append(functions, &model.Function{
				Pkg: p.model, Name: signature.Name, At: signature.At, Notes: f.notes(nil, fn.Doc, nil),
				Params: signature.Params, Results: signature.Results,
			})
		}
	}
	return functions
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
