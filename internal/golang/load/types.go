package load

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A typeScope resolves the type expressions of one declaration.
type typeScope struct {
	*file
	owner  *model.Decl
	params []string
}

func (s typeScope) typeOf(e ast.Expr) *model.Type {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return s.typeOf(e.X)
	case *ast.Ident, *ast.SelectorExpr:
		return s.instance(e, e, nil)
	case *ast.IndexExpr:
		return s.instance(e, e.X, []ast.Expr{e.Index})
	case *ast.IndexListExpr:
		return s.instance(e, e.X, e.Indices)
	}
	return s.literal(e)
}

func (s typeScope) literal(e ast.Expr) *model.Type {
	t := &model.Type{At: s.at(e)}
	switch e := e.(type) {
	case *ast.StarExpr:
		t.Kind, t.Elem = model.Pointer, s.typeOf(e.X)
	case *ast.Ellipsis:
		t.Kind, t.Elem = model.Slice, s.typeOf(e.Elt)
	case *ast.ArrayType:
		t.Kind, t.Elem = model.Slice, s.typeOf(e.Elt)
		if e.Len != nil {
			t.Kind, t.Len = model.Array, s.length(e.Len)
		}
	case *ast.MapType:
		t.Kind, t.Key, t.Elem = model.Map, s.typeOf(e.Key), s.typeOf(e.Value)
	case *ast.ChanType:
		t.Kind, t.Elem = model.Chan, s.typeOf(e.Value)
	case *ast.FuncType:
		t.Kind = model.Func
	case *ast.StructType:
		t.Kind, t.Fields = model.Struct, s.fields(e)
	case *ast.InterfaceType:
		t.Kind = model.Interface
		for _, part := range e.Methods.List {
			if fn, ok := part.Type.(*ast.FuncType); ok && len(part.Names) == 1 {
				t.Methods = append(t.Methods, s.method(part.Names[0], fn))
			} else {
				t.Embeds = append(t.Embeds, s.typeOf(part.Type))
			}
		}
	default:
		return model.Broken(diag.Errorf(t.At, "badtype", "%s is not a type", t.At.Text()))
	}
	return t
}

func (s typeScope) length(e ast.Expr) int64 {
	if v := constant.ToInt(s.evaluate(e, 0, 0)); v.Kind() == constant.Int {
		if n, exact := constant.Int64Val(v); exact && n >= 0 {
			return n
		}
	}
	return -1
}

// instance resolves a name with its type arguments.
func (s typeScope) instance(whole, name ast.Expr, args []ast.Expr) *model.Type {
	t := s.named(name)
	if t.Kind == model.Invalid {
		return t
	}
	t.At = s.at(whole)
	want := 0
	if t.Decl != nil {
		want = len(t.Decl.Params)
	}
	if len(args) != want {
		return model.Broken(diag.Errorf(t.At, "badtype", "%s takes %d type arguments, and is given %d", s.at(name).Text(), want, len(args)))
	}
	for _, arg := range args {
		t.Args = append(t.Args, s.typeOf(arg))
	}
	return t
}

func (s typeScope) named(e ast.Expr) *model.Type {
	at := s.at(e)
	name, _, _ := splitName(e)
	_, bare := e.(*ast.Ident)
	if bare && slices.Contains(s.params, name) {
		return &model.Type{Kind: model.Param, Name: name}
	}
	decl, in, problem := resolve(s.file, e, (*pkg).Lookup)
	if decl != nil {
		return &model.Type{Kind: model.Named, Decl: decl}
	}
	if object, ok := types.Universe.Lookup(name).(*types.TypeName); ok && bare {
		if _, basic := object.Type().(*types.Basic); basic {
			return &model.Type{Kind: model.Basic, Name: name}
		}
		return &model.Type{Kind: model.Interface, Name: name}
	}
	if problem != nil {
		return model.Broken(*problem)
	}
	var names []string
	for _, d := range in.Decls() {
		names = append(names, d.Name)
	}
	unknown := diag.Errorf(at, "badtype", "package %s declares no type %s", in.location.Path, name).
		WithHint("declare it, or pass --load-build-tags if a build constraint hides its file")
	if near, _ := diag.Nearest(name, names, 2); near != "" {
		unknown = unknown.WithHint("did you mean %s?", near)
	}
	return model.Broken(unknown)
}

func (s typeScope) lazyType(e ast.Expr) func() *model.Type {
	return sync.OnceValue(func() *model.Type { return s.typeOf(e) })
}

func (s typeScope) fields(e *ast.StructType) []*model.Field {
	fields := make([]*model.Field, 0, len(e.Fields.List))
	for i, notes := range s.fieldNotes(e) {
		node := e.Fields.List[i]
		field := model.Field{Owner: s.owner, Notes: notes, Type: s.lazyType(node.Type)}
		if node.Tag != nil {
			field.Tag, _ = strconv.Unquote(node.Tag.Value)
			field.TagAt, field.JSON = s.at(node.Tag), model.ParseTag(field.Tag)
		}
		if len(node.Names) == 0 {
			field.Name, _, _ = splitName(node.Type)
			field.Embedded, field.At = true, s.at(node.Type)
			fields = append(fields, new(field))
		}
		for _, name := range node.Names {
			field.Name, field.At = name.Name, s.at(name)
			fields = append(fields, new(field))
		}
	}
	return fields
}

func (s typeScope) method(name *ast.Ident, fn *ast.FuncType) *model.Method {
	list := func(fields *ast.FieldList) (each []func() *model.Type) {
		if fields == nil {
			return nil
		}
		for _, field := range fields.List {
			for range max(len(field.Names), 1) {
				each = append(each, s.lazyType(field.Type))
			}
		}
		return each
	}
	return &model.Method{Name: name.Name, At: s.at(name), Params: list(fn.Params), Results: list(fn.Results)}
}

func isPredeclared(name string) bool {
	_, ok := types.Universe.Lookup(name).(*types.TypeName)
	return ok
}
