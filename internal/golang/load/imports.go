package load

import (
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
)

// resolve finds what "Name" or "pkg.Name" refers to in a file. If it finds
// nothing, it returns the package in which it looked, or why it could not look.
func resolve[T any](f *file, e ast.Expr, lookup func(*pkg, string) *T) (found *T, in *pkg, problem *diag.Diagnostic) {
	switch e := e.(type) {
	case *ast.Ident:
		found = lookup(f.pkg, e.Name)
		if found != nil || !token.IsExported(e.Name) {
			return found, f.pkg, nil
		}
		for _, spec := range f.parsed().imports {
			if spec.name != "." {
				continue
			}
			if other, err := f.pkg.importPackage(spec.path); err != nil {
				problem = importProblem(spec, err)
			} else if found = lookup(other, e.Name); found != nil {
				return found, other, nil
			}
		}
		return nil, f.pkg, problem
	case *ast.SelectorExpr:
		if qualifier, ok := e.X.(*ast.Ident); ok {
			in, problem = f.qualified(qualifier)
			if in != nil {
				found = lookup(in, e.Sel.Name)
			}
			return found, in, problem
		}
	}
	return nil, nil, new(diag.Errorf(f.at(e), "badtype", "%s is not a type", f.at(e).Text()))
}

// qualified returns the package that a name stands for in a file.
func (f *file) qualified(qualifier *ast.Ident) (*pkg, *diag.Diagnostic) {
	name := qualifier.Name
	// A package's name need not be its folder's, so any import may be the one. The likely ones are opened first.
	var named, likely, others []importSpec
	for _, spec := range f.parsed().imports {
		switch {
		case spec.path == "C" && name == "C":
			return nil, new(diag.Errorf(f.at(qualifier), "badtype", "a C type has no schema").WithHint(`use a Go type, or tag the field json:"-"`))
		case spec.name == name:
			named = append(named, spec)
		case spec.name != "" || spec.path == "C":
		case strings.Contains(path.Base(spec.path), name) || path.Base(path.Dir(spec.path)) == name:
			likely = append(likely, spec)
		default:
			others = append(others, spec)
		}
	}
	var problem *diag.Diagnostic
	for _, spec := range slices.Concat(named, likely, others) {
		other, err := f.pkg.importPackage(spec.path)
		if err == nil && (spec.name == name || other.model.Name == name) {
			return other, nil
		}
		if err != nil && problem == nil {
			problem = importProblem(spec, err)
		}
	}
	if problem == nil {
		problem = new(diag.Errorf(f.at(qualifier), "badtype", "the file imports no package named %s", name).WithHint("add the import"))
	}
	return nil, problem
}

func importProblem(spec importSpec, err error) *diag.Diagnostic {
	return new(diag.Errorf(spec.at, "load", "cannot load %s: %v", spec.path, err).WithHint(`check the import path, then run "go mod tidy"`))
}
