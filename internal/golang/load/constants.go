package load

import (
	"go/ast"
	"go/constant"
	"go/token"
	"sync/atomic"

	"github.com/crdwright/crdwright/internal/golang/model"
)

// Limits that keep a cyclic or enormous constant from taking all time or memory.
const (
	maxConstantDepth = 200
	maxConstantBytes = 1 << 20
	maxConstantBits  = 4096
)

type constantDecl struct {
	*model.Const
	file *file
	// typ and expr may be those of an earlier line, which this one repeats.
	typ, expr ast.Expr
	iota      int
	value     atomic.Pointer[constant.Value]
	typed     atomic.Pointer[*model.Type]
}

func (f *file) declareConstants() []*constantDecl {
	var consts []*constantDecl
	for _, decl := range f.parsed().Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok != token.CONST {
			continue
		}
		c := cursor{f, group.Pos()}
		source := &ast.ValueSpec{}
		for iota, node := range group.Specs {
			spec, ok := node.(*ast.ValueSpec)
			if !ok {
				continue
			}
			if len(spec.Values) > 0 {
				source = spec
			}
			doc := spec.Doc
			free := c.advance(spec, doc, spec.Comment)
			if !group.Lparen.IsValid() {
				doc = group.Doc
			}
			notes := f.notes(free, doc, spec.Comment)
			for i, name := range spec.Names[:min(len(spec.Names), len(source.Values))] {
				_, literal := source.Values[i].(*ast.BasicLit)
				k := &constantDecl{file: f, typ: source.Type, expr: source.Values[i], iota: iota}
				k.Const = &model.Const{
					Pkg: f.pkg.model, Name: name.Name, At: f.at(name), Notes: notes, Literal: literal && spec.Type != nil,
					Type:  func() *model.Type { return k.typeAt(0) },
					Value: func() constant.Value { return k.valueAt(0) },
				}
				consts = append(consts, k)
			}
		}
	}
	return consts
}

func (p *pkg) lookupConstant(name string) *constantDecl { return p.constsByName()[name] }

// typeAt returns the stated type, or that which the value takes from a conversion or a typed constant.
func (c *constantDecl) typeAt(depth int) *model.Type {
	if t := c.typed.Load(); t != nil {
		return *t
	}
	s := typeScope{file: c.file, owner: &model.Decl{Pkg: c.Pkg, Name: c.Name}}
	var t *model.Type
	if c.typ != nil {
		t = s.typeOf(c.typ)
	} else if depth < maxConstantDepth {
		t = s.typeOfValue(c.expr, depth+1)
	}
	c.typed.Store(&t)
	return t
}

func (s typeScope) typeOfValue(e ast.Expr, depth int) *model.Type {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return s.typeOfValue(e.X, depth)
	case *ast.UnaryExpr:
		return s.typeOfValue(e.X, depth)
	case *ast.BinaryExpr:
		if e.Op.Precedence() == token.EQL.Precedence() {
			return nil
		}
		if t := s.typeOfValue(e.X, depth); t != nil || e.Op == token.SHL || e.Op == token.SHR {
			return t
		}
		return s.typeOfValue(e.Y, depth)
	case *ast.CallExpr:
		if name, _, _ := splitName(e.Fun); name == "len" {
			return &model.Type{Kind: model.Basic, Name: "int", At: s.at(e)}
		}
		if t := s.typeOf(e.Fun); t.Kind != model.Invalid {
			return t
		}
	case *ast.Ident, *ast.SelectorExpr:
		if other, _, _ := resolve(s.file, e, (*pkg).lookupConstant); other != nil {
			return other.typeAt(depth)
		}
	}
	return nil
}

func (c *constantDecl) valueAt(depth int) constant.Value {
	if v := c.value.Load(); v != nil {
		return *v
	}
	v := c.file.evaluate(c.expr, c.iota, depth+1)
	c.value.Store(&v)
	return v
}

// evaluate works out a constant expression, or returns an unknown value.
func (f *file) evaluate(e ast.Expr, iota, depth int) constant.Value {
	if depth > maxConstantDepth {
		return constant.MakeUnknown()
	}
	switch e := e.(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(e.Value, e.Kind, 0)
	case *ast.ParenExpr:
		return f.evaluate(e.X, iota, depth)
	case *ast.UnaryExpr:
		if e.Op == token.SUB || e.Op == token.ADD {
			return operate(constant.MakeInt64(0), e.Op, f.evaluate(e.X, iota, depth))
		}
	case *ast.BinaryExpr:
		if x := f.evaluate(e.X, iota, depth); x.Kind() != constant.Unknown {
			return operate(x, e.Op, f.evaluate(e.Y, iota, depth))
		}
	case *ast.CallExpr:
		if len(e.Args) == 1 {
			return f.call(e.Fun, f.evaluate(e.Args[0], iota, depth))
		}
	default:
		if c, _, _ := resolve(f, e, (*pkg).lookupConstant); c != nil {
			return c.valueAt(depth)
		}
		switch name := f.at(e).Text(); name {
		case "iota":
			return constant.MakeInt64(int64(iota))
		case "true", "false":
			return constant.MakeBool(name == "true")
		}
	}
	return constant.MakeUnknown()
}

// call evaluates len of a string, or a conversion that leaves the value as it is.
func (f *file) call(fun ast.Expr, arg constant.Value) constant.Value {
	name, _, _ := splitName(fun)
	if name == "len" && arg.Kind() == constant.String {
		return constant.MakeInt64(int64(len(constant.StringVal(arg))))
	}
	// A declaration's own right side is not asked for here: it may be what is being resolved.
	decl, _, _ := resolve(f, fun, (*pkg).Lookup)
	if decl != nil || isPredeclared(name) && (name == "string") == (arg.Kind() == constant.String) {
		return arg
	}
	return constant.MakeUnknown()
}

func operate(x constant.Value, op token.Token, y constant.Value) constant.Value {
	numeric := func(v constant.Value) bool { return v.Kind() == constant.Int || v.Kind() == constant.Float }
	integers := x.Kind() == constant.Int && y.Kind() == constant.Int
	if integers && max(constant.BitLen(x), constant.BitLen(y)) > maxConstantBits {
		return constant.MakeUnknown()
	}
	switch op {
	case token.ADD, token.SUB, token.MUL:
		if numeric(x) && numeric(y) {
			return constant.BinaryOp(x, op, y)
		}
		if op == token.ADD && x.Kind() == constant.String && y.Kind() == constant.String && len(constant.StringVal(x)) < maxConstantBytes {
			return constant.MakeString(constant.StringVal(x) + constant.StringVal(y))
		}
	case token.QUO, token.REM:
		if integers && op == token.QUO {
			op = token.QUO_ASSIGN
		}
		if numeric(x) && numeric(y) && constant.Sign(y) != 0 && (integers || op == token.QUO) {
			return constant.BinaryOp(x, op, y)
		}
	case token.AND, token.OR, token.XOR, token.AND_NOT:
		if integers {
			return constant.BinaryOp(x, op, y)
		}
	case token.SHL, token.SHR:
		if integers {
			if n, exact := constant.Uint64Val(y); exact && n <= maxConstantBits {
				return constant.Shift(x, op, uint(n))
			}
		}
	}
	return constant.MakeUnknown()
}
