package conversion

import (
	"bytes"
	"go/ast"
	"go/token"
	"strconv"

	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/golang/outline"
)

// ConverterConstructor is the function of controller-runtime that takes a spoke and its two converter functions.
const ConverterConstructor = "NewSpokeConverter"

const converterPackage = "sigs.k8s.io/controller-runtime/pkg/webhook/conversion"

// A Registration is one call of ConverterConstructor.
type Registration struct {
	// Converter has a Spoke. The rest may be missing if there is a reason to skip it.
	probe.Converter
	skipReason string
}

// Registrations finds the calls of ConverterConstructor in some packages.
func Registrations(packages []*model.Package) (all []Registration) {
	files := &outline.Files{}
	for _, p := range packages {
		for _, source := range p.Sources() {
			if bytes.Contains(source.Text, []byte(ConverterConstructor)) {
				all = append(all, goFile{files, p, source}.registrations()...)
			}
		}
	}
	return all
}

// A goFile resolves the names in one file.
type goFile struct {
	files  *outline.Files
	pkg    *model.Package
	source *diag.Source
}

func (f goFile) registrations() (all []Registration) {
	for _, decl := range f.files.Syntax(f.source).Decls {
		_, inFunction := decl.(*ast.FuncDecl)
		ast.PreorderStack(decl, nil, func(n ast.Node, above []ast.Node) bool {
			if call, ok := n.(*ast.CallExpr); ok && len(call.Args) == 3 && f.isConstructor(call.Fun) {
				hasLocals := inFunction
				for _, outer := range above {
					_, isLiteral := outer.(*ast.FuncLit)
					hasLocals = hasLocals || isLiteral
				}
				if r := f.registration(call, hasLocals); r.Spoke != nil {
					all = append(all, r)
				}
			}
			return true
		})
	}
	return all
}

func (f goFile) isConstructor(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.IndexExpr:
		return f.isConstructor(e.X)
	case *ast.IndexListExpr:
		return f.isConstructor(e.X)
	case *ast.SelectorExpr:
		if e.Sel.Name == ConverterConstructor {
			p, _ := f.resolve(e)
			return p != nil && p.Path == converterPackage
		}
	}
	return false
}

// registration reads a call. hasLocals says that it stands in a function, whose variables the probe cannot have.
func (f goFile) registration(call *ast.CallExpr, hasLocals bool) (r Registration) {
	r.Pkg, r.Spoke = f.pkg, f.kindOf(call.Args[0])
	var hub, spoke *model.Decl
	r.FromHub, hub, spoke = f.function(call.Args[1], hasLocals)
	if hub != nil && spoke != nil {
		r.Hub, r.Spoke = hub, spoke
	}
	r.ToHub, _, _ = f.function(call.Args[2], hasLocals)
	switch {
	case r.Hub == nil || r.ToHub.Pkg == nil:
		r.skipReason = "its converter functions are made at run time; declare each as a function of a package"
	case r.ToHub.Pkg.Name == "main" || r.FromHub.Pkg.Name == "main":
		r.skipReason = "its converter functions are in a package main, which no program can import; move them to another package"
	}
	return r
}

// function returns the converter function that an expression names, and the kinds from and to which it converts.
// All are zero if it is not known before the program runs.
func (f goFile) function(e ast.Expr, hasLocals bool) (function probe.Function, from, to *model.Decl) {
	if literal, ok := e.(*ast.FuncLit); ok && !hasLocals {
		from, to = f.parameters(literal.Type)
		return probe.Function{Pkg: f.pkg, At: f.rangeOf(literal)}, from, to
	}
	p, name := f.resolve(e)
	if p == nil {
		return function, nil, nil
	}
	for _, source := range p.Sources() {
		if !bytes.Contains(source.Text, []byte(name)) {
			continue
		}
		home := goFile{f.files, p, source}
		for _, decl := range f.files.Syntax(source).Decls {
			if d, ok := decl.(*ast.FuncDecl); ok && d.Recv == nil && d.Type.TypeParams == nil && d.Name.Name == name {
				from, to = home.parameters(d.Type)
				return probe.Function{Pkg: p, At: home.rangeOf(d.Name)}, from, to
			}
		}
	}
	return function, nil, nil
}

// parameters returns the kinds that follow the context in a signature.
func (f goFile) parameters(signature *ast.FuncType) (from, to *model.Decl) {
	if list := signature.Params.List; len(list) == 3 {
		return f.kindOf(list[1].Type), f.kindOf(list[2].Type)
	}
	return nil, nil
}

// kindOf returns the type T of the expressions *T, &T{} and new(T), or nil.
func (f goFile) kindOf(e ast.Expr) *model.Decl {
	switch e := e.(type) {
	case *ast.StarExpr:
		return f.kindOf(e.X)
	case *ast.UnaryExpr:
		return f.kindOf(e.X)
	case *ast.CompositeLit:
		return f.kindOf(e.Type)
	case *ast.CallExpr:
		if len(e.Args) == 1 {
			return f.kindOf(e.Args[0])
		}
	}
	if p, name := f.resolve(e); p != nil && p.Lookup(name) != nil {
		return p.Lookup(name).Named().Deref().Decl
	}
	return nil
}

// resolve returns the package and the name of "Name" or "pkg.Name". For any other expression the package is nil.
func (f goFile) resolve(e ast.Expr) (*model.Package, string) {
	if name, ok := e.(*ast.Ident); ok {
		return f.pkg, name.Name
	}
	selector, ok := e.(*ast.SelectorExpr)
	if !ok {
		return nil, ""
	}
	qualifier, ok := selector.X.(*ast.Ident)
	if !ok {
		return nil, ""
	}
	for _, spec := range f.files.Syntax(f.source).Imports {
		if spec.Name != nil && spec.Name.Name != qualifier.Name {
			continue
		}
		path, _ := strconv.Unquote(spec.Path.Value)
		if p, err := f.pkg.Import(path); err == nil && (spec.Name != nil || p.Name == qualifier.Name) {
			return p, selector.Sel.Name
		}
	}
	return nil, ""
}

func (f goFile) rangeOf(n ast.Node) diag.Range {
	tokens := f.files.Syntax(f.source).Tokens
	return diag.Range{Source: f.source, Start: tokens.Offset(n.Pos()), End: tokens.Offset(n.End())}
}

// methodOf names a converter function for a report.
func methodOf(f probe.Function) Method {
	if name := f.At.Text(); token.IsIdentifier(name) {
		return Method{name, f.At, f.ID()}
	}
	keyword := f.At
	keyword.End = keyword.Start + len("func")
	return Method{"the converter function", keyword, f.ID()}
}
