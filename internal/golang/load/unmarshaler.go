package load

// This file recognises the unmarshalers whose every error is that of one call of json.Unmarshal, as in
//
//	func (w *Widget) UnmarshalJSON(data []byte) error {
//		type plain Widget
//		return json.Unmarshal(data, (*plain)(w))
//	}
//
// Such a method decodes exactly what the target of the call does. One that returns only nil decodes anything.

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/crdwright/crdwright/internal/golang/model"
)

func isUnmarshaler(fn *ast.FuncDecl) bool {
	return fn.Recv != nil && (fn.Name.Name == "UnmarshalJSON" || fn.Name.Name == "UnmarshalText")
}

// An unmarshaler is the body of one, taken apart.
type unmarshaler struct {
	typeScope
	receiver, data string
	// values holds what is assigned to each variable, and varTypes the types that they are declared with.
	values   map[string][]ast.Expr
	varTypes map[string]ast.Expr
	// localTypes are the right sides of the type declarations in the body.
	localTypes map[string]ast.Expr
	returns    []*ast.ReturnStmt
	calls      []*ast.CallExpr
	panics     bool
}

// delegateOf returns the Delegate of a method, or nil.
func (s typeScope) delegateOf(fn *ast.FuncDecl) func(*model.Type) *model.Type {
	if !isUnmarshaler(fn) || fn.Body == nil || len(fn.Type.Params.List) != 1 {
		return nil
	}
	u := &unmarshaler{
		typeScope: s, receiver: firstName(fn.Recv.List[0]), data: firstName(fn.Type.Params.List[0]),
		values: map[string][]ast.Expr{}, varTypes: map[string]ast.Expr{}, localTypes: map[string]ast.Expr{},
	}
	ast.Inspect(fn.Body, u.visit)
	switch {
	case u.panics || len(u.values[u.data]) > 0 || len(u.returns) == 0:
		return nil
	case !slices.ContainsFunc(u.returns, func(r *ast.ReturnStmt) bool { return len(r.Results) != 1 || !isIdent(r.Results[0], "nil") }):
		return func(*model.Type) *model.Type { return &model.Type{Kind: model.Interface, Name: "any"} }
	case fn.Name.Name == "UnmarshalText" || len(u.calls) != 1 || slices.ContainsFunc(u.returns, u.failsOtherwise):
		return nil
	}
	return func(receiver *model.Type) *model.Type { return u.pointee(u.calls[0].Args[1], receiver, 0) }
}

func firstName(f *ast.Field) string {
	if len(f.Names) == 0 {
		return ""
	}
	return f.Names[0].Name
}

func isIdent(e ast.Expr, name string) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return ok && id.Name == name
}

func (u *unmarshaler) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.ReturnStmt:
		u.returns = append(u.returns, n)
	case *ast.TypeSpec:
		if !n.Assign.IsValid() {
			u.localTypes[n.Name.Name] = n.Type
		}
	case *ast.ValueSpec:
		for i, name := range n.Names {
			if n.Type != nil {
				u.varTypes[name.Name] = n.Type
			}
			if len(n.Values) > 0 {
				u.values[name.Name] = append(u.values[name.Name], n.Values[min(i, len(n.Values)-1)])
			}
		}
	case *ast.AssignStmt:
		for i, left := range n.Lhs {
			if name, ok := left.(*ast.Ident); ok {
				u.values[name.Name] = append(u.values[name.Name], n.Rhs[min(i, len(n.Rhs)-1)])
			}
		}
	case *ast.CallExpr:
		u.panics = u.panics || isIdent(n.Fun, "panic")
		if u.isJSONUnmarshal(n.Fun) && len(n.Args) == 2 && isIdent(n.Args[0], u.data) {
			u.calls = append(u.calls, n)
		}
	}
	return true
}

func (u *unmarshaler) isJSONUnmarshal(fn ast.Expr) bool {
	selector, ok := fn.(*ast.SelectorExpr)
	return ok && selector.Sel.Name == "Unmarshal" && slices.ContainsFunc(u.file.parsed().imports, func(spec importSpec) bool {
		isJSON := spec.path == "encoding/json" || spec.path == "k8s.io/apimachinery/pkg/util/json"
		return isJSON && (isIdent(selector.X, spec.name) || spec.name == "" && isIdent(selector.X, "json"))
	})
}

// failsOtherwise reports whether a statement may return an error that is not the call's own, wrapped or not.
func (u *unmarshaler) failsOtherwise(r *ast.ReturnStmt) bool {
	isOfCall := func(e ast.Expr) bool {
		if name, ok := e.(*ast.Ident); ok {
			return len(u.values[name.Name]) == 1 && u.values[name.Name][0] == u.calls[0]
		}
		return e == u.calls[0]
	}
	if len(r.Results) != 1 {
		return true
	}
	wrapper, isCall := r.Results[0].(*ast.CallExpr)
	return !isIdent(r.Results[0], "nil") && !isOfCall(r.Results[0]) && (!isCall || !slices.ContainsFunc(wrapper.Args, isOfCall))
}

// maxIndirection is how many variables are followed to find the type of one.
const maxIndirection = 4

// pointee returns the type to which an expression points, or nil.
func (u *unmarshaler) pointee(e ast.Expr, receiver *model.Type, depth int) *model.Type {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return u.typeOfValue(e.X, receiver, depth)
		}
	case *ast.CallExpr:
		if star, ok := ast.Unparen(e.Fun).(*ast.StarExpr); ok {
			return u.resolve(star.X, receiver)
		} else if isIdent(e.Fun, "new") && len(e.Args) == 1 {
			return u.resolve(e.Args[0], receiver)
		}
	case *ast.Ident:
		if values := u.values[e.Name]; len(values) == 1 && depth < maxIndirection {
			return u.pointee(values[0], receiver, depth+1)
		}
	}
	return nil
}

func (u *unmarshaler) typeOfValue(e ast.Expr, receiver *model.Type, depth int) *model.Type {
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		return u.resolve(e.Type, receiver)
	case *ast.CallExpr:
		return u.resolve(e.Fun, receiver)
	case *ast.SelectorExpr:
		for _, f := range receiver.Underlying().Fields {
			if isIdent(e.X, u.receiver) && f.Name == e.Sel.Name {
				return f.Type()
			}
		}
	case *ast.Ident:
		if declared := u.varTypes[e.Name]; declared != nil {
			return u.resolve(declared, receiver)
		} else if values := u.values[e.Name]; len(values) == 1 && depth < maxIndirection {
			return u.typeOfValue(values[0], receiver, depth+1)
		}
	}
	return nil
}

// resolve returns a type that the body names, or nil. One that is declared as the receiver's type is that one's underlying type.
func (u *unmarshaler) resolve(e ast.Expr, receiver *model.Type) *model.Type {
	name, _, _ := splitName(e)
	local := u.localTypes[name]
	if local != nil {
		e = local
	}
	switch t := u.typeOf(e); {
	case t.Underlying().Kind == model.Invalid:
		return nil
	case t.Underlying().At == receiver.Underlying().At && (local != nil || t.Codec().Any() == nil):
		return receiver.Underlying()
	case local != nil:
		return t.Underlying()
	default:
		return t
	}
}
