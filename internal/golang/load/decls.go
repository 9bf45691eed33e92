package load

import (
	"go/ast"
	"go/token"
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// declarations are the types and the package markers of one file.
type declarations struct {
	decls          []*model.Decl
	specs          []*ast.TypeSpec
	types          map[string]*model.Decl
	packageMarkers marker.Set
}

func (f *file) declare() *declarations {
	tree := f.parsed()
	d := &declarations{types: map[string]*model.Decl{}}
	toPackage := func(groups []*ast.CommentGroup) {
		for _, g := range groups {
			d.packageMarkers = f.appendMarkers(d.packageMarkers, g, marker.Above)
		}
	}
	c := cursor{f, tree.FileStart}
	for _, decl := range tree.Decls {
		doc, trailing := commentsOf(decl)
		free := c.advance(decl, doc, trailing)
		group, _ := decl.(*ast.GenDecl)
		if !isTypeDecl(decl) || group.Lparen.IsValid() {
			toPackage(free)
			if isTypeDecl(decl) {
				d.addGroup(f, group)
			}
			continue
		}
		// What appears before the package clause is the package's, even if a type comes next.
		header := len(f.between(tree.FileStart, tree.Package))
		if len(free) > 0 && free[0].Pos() < tree.Package {
			toPackage(free[:header])
			free = free[header:]
		}
		toPackage(free[:max(len(free)-1, 0)])
		notes := f.notes(free, doc, trailing)
		notes.Markers = slices.DeleteFunc(notes.Markers, func(m *marker.Marker) bool {
			def := m.Unconditional().Def
			forPackage := m.Placement == marker.Above && def != nil && def.Scope&(marker.OnPackage|marker.OnType) == marker.OnPackage
			if forPackage {
				d.packageMarkers = append(d.packageMarkers, m)
			}
			return forPackage
		})
		d.add(f, group.Specs[0], notes)
	}
	toPackage(f.between(c.end, tree.FileEnd))
	return d
}

func isTypeDecl(decl ast.Decl) bool {
	group, ok := decl.(*ast.GenDecl)
	return ok && group.Tok == token.TYPE && len(group.Specs) > 0
}

func commentsOf(n ast.Node) (doc, trailing *ast.CommentGroup) {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return n.Doc, nil
	case *ast.GenDecl:
		if !n.Lparen.IsValid() && len(n.Specs) == 1 {
			_, trailing = commentsOf(n.Specs[0])
		}
		return n.Doc, trailing
	case *ast.TypeSpec:
		return n.Doc, n.Comment
	case *ast.ValueSpec:
		return n.Doc, n.Comment
	case *ast.ImportSpec:
		return n.Doc, n.Comment
	}
	return nil, nil
}

func (d *declarations) addGroup(f *file, group *ast.GenDecl) {
	c := cursor{f, group.Lparen}
	for _, spec := range group.Specs {
		doc, trailing := commentsOf(spec)
		d.add(f, spec, f.notes(c.advance(spec, doc, trailing), doc, trailing))
	}
}

func (d *declarations) add(f *file, node ast.Spec, notes model.Notes) {
	spec, ok := node.(*ast.TypeSpec)
	if !ok || spec.Name.Name == "_" {
		return
	}
	decl := &model.Decl{Pkg: f.pkg.model, Name: spec.Name.Name, At: f.at(spec.Name), Notes: notes, Alias: spec.Assign.IsValid()}
	_, decl.IsStruct = spec.Type.(*ast.StructType)
	if spec.TypeParams != nil {
		for _, field := range spec.TypeParams.List {
			for _, name := range field.Names {
				decl.Params = append(decl.Params, name.Name)
			}
		}
	}
	decl.Type = sync.OnceValue(func() *model.Type {
		// The parser drops what it cannot read, so a type from a broken file may lack fields.
		if problems := f.parsed().problems; len(problems) > 0 {
			return model.Broken(problems[0])
		}
		return typeScope{f, decl, decl.Params}.typeOf(spec.Type)
	})
	d.decls, d.specs, d.types[decl.Name] = append(d.decls, decl), append(d.specs, spec), decl
}

// methods returns the file's methods with a name.
func (f *file) methods(name string) []*model.Method {
	var methods []*model.Method
	for _, decl := range f.parsed().Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Name.Name != name || fn.Recv == nil || len(fn.Recv.List) != 1 {
			continue
		}
		receiver, pointer, args := splitName(fn.Recv.List[0].Type)
		s := typeScope{file: f, owner: &model.Decl{Pkg: f.pkg.model, Name: receiver}}
		for _, arg := range args {
			param, _, _ := splitName(arg)
			s.params = append(s.params, param)
		}
		m := s.method(fn.Name, fn.Type)
		m.Receiver, m.Pointer, m.Hidden = receiver, pointer, f.hidden
		m.Delegate = s.delegateOf(fn)
		methods = append(methods, m)
	}
	return methods
}

// splitName takes apart a receiver or an embedded field: "*pkg.Name[Args]".
func splitName(e ast.Expr) (name string, pointer bool, args []ast.Expr) {
	for {
		switch x := e.(type) {
		case *ast.Ident:
			return x.Name, pointer, args
		case *ast.SelectorExpr:
			e = x.Sel
		case *ast.ParenExpr:
			e = x.X
		case *ast.StarExpr:
			e, pointer = x.X, true
		case *ast.IndexExpr:
			e, args = x.X, []ast.Expr{x.Index}
		case *ast.IndexListExpr:
			e, args = x.X, x.Indices
		default:
			return "", pointer, args
		}
	}
}
