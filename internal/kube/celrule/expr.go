package celrule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	apiservercel "k8s.io/apiserver/pkg/cel"
)

// An Expr is a parsed rule or a part of one, without its spaces, parentheses and quotes. Macros are calls.
type Expr struct {
	Kind Kind
	// Text is a literal's value, a name, or an operator as cel-go calls it, such as "_&&_".
	Text string
	// Args are the operands. A method's receiver is the first.
	Args []*Expr
}

// A Kind is a kind of expression.
type Kind uint8

// The kinds.
const (
	Bool Kind = iota
	Int
	Double
	String
	Ident
	// Select has the JSON name of its field.
	Select
	Call
	List
	// Other is all else, such as null, bytes or a map.
	Other
)

var trees sync.Map

// Parse returns the tree of a rule, or nil if it does not parse. The result is shared.
func Parse(rule string) *Expr {
	once, _ := trees.LoadOrStore(rule, sync.OnceValue(func() *Expr {
		if tree, ok := parse(rule); ok {
			return convert(tree.Expr())
		}
		return nil
	}))
	return once.(func() *Expr)()
}

func convert(e ast.Expr) *Expr {
	all := func(kind Kind, text string, args ...ast.Expr) *Expr {
		converted := &Expr{Kind: kind, Text: text}
		for _, arg := range args {
			converted.Args = append(converted.Args, convert(arg))
		}
		return converted
	}
	switch e.Kind() {
	case ast.LiteralKind:
		return literal(e)
	case ast.IdentKind:
		return all(Ident, e.AsIdent())
	case ast.SelectKind:
		return all(Select, FieldName(e.AsSelect().FieldName()), e.AsSelect().Operand())
	case ast.CallKind:
		call := e.AsCall()
		if call.IsMemberFunction() {
			return all(Call, call.FunctionName(), append([]ast.Expr{call.Target()}, call.Args()...)...)
		}
		return all(Call, call.FunctionName(), call.Args()...)
	case ast.ListKind:
		if optional := e.AsList().OptionalIndices(); len(optional) > 0 {
			return all(Other, fmt.Sprint("list", optional), e.AsList().Elements()...)
		}
		return all(List, "", e.AsList().Elements()...)
	case ast.MapKind:
		m := all(Other, "map")
		for _, entry := range e.AsMap().Entries() {
			entry := entry.AsMapEntry()
			m.Args = append(m.Args, all(Other, fmt.Sprint("entry ", entry.IsOptional()), entry.Key(), entry.Value()))
		}
		return m
	default:
		s := all(Other, "struct "+e.AsStruct().TypeName())
		for _, field := range e.AsStruct().Fields() {
			field := field.AsStructField()
			s.Args = append(s.Args, all(Other, fmt.Sprint("field ", field.Name(), field.IsOptional()), field.Value()))
		}
		return s
	}
}

func literal(e ast.Expr) *Expr {
	switch v := e.AsLiteral().(type) {
	case types.Bool:
		return &Expr{Kind: Bool, Text: strconv.FormatBool(bool(v))}
	case types.Int:
		return &Expr{Kind: Int, Text: strconv.FormatInt(int64(v), 10)}
	case types.Double:
		return &Expr{Kind: Double, Text: strconv.FormatFloat(float64(v), 'g', -1, 64)}
	case types.String:
		return &Expr{Kind: String, Text: string(v)}
	default:
		return &Expr{Kind: Other, Text: fmt.Sprint(v.Type().TypeName(), " ", v.Value())}
	}
}

// FieldName returns the JSON name of a field. CEL writes "namespace" as __namespace__, and "a-b" as a__dash__b.
func FieldName(ident string) string {
	if name, ok := apiservercel.Unescape(ident); ok {
		return name
	}
	return ident
}

// Variables returns the names that a macro declares, as x in list.all(x, x > 0). They hold in the arguments that follow them.
func (e *Expr) Variables() []string {
	count := 0
	if e.Kind == Call {
		switch e.Text {
		case "all", "exists", "exists_one", "existsOne":
			count = len(e.Args) - 2
		case "map", "filter", "optMap", "optFlatMap", "sortBy":
			count = 1
		case "transformList", "transformMap", "transformMapEntry":
			count = 2
		}
	}
	if count < 1 || len(e.Args) < count+2 {
		return nil
	}
	var names []string
	for _, arg := range e.Args[1 : 1+count] {
		if arg.Kind != Ident {
			return nil
		}
		names = append(names, arg.Text)
	}
	return names
}

// Key returns a text that is equal for expressions that differ only in the names of their macros' variables.
// rename gives the text for each other name.
func (e *Expr) Key(rename func(string) string) string {
	var b strings.Builder
	e.writeKey(&b, nil, rename)
	return b.String()
}

func (e *Expr) writeKey(b *strings.Builder, bound []string, rename func(string) string) {
	if e.Kind == Ident {
		for i, name := range slices.Backward(bound) {
			if name == e.Text {
				fmt.Fprintf(b, "#%d", i)
				return
			}
		}
		b.WriteString(rename(e.Text))
		return
	}
	fmt.Fprintf(b, "%d%q(", e.Kind, e.Text)
	for i, arg := range e.Args {
		if i == 1 {
			bound = append(slices.Clip(bound), e.Variables()...)
		}
		arg.writeKey(b, bound, rename)
		b.WriteByte(',')
	}
	b.WriteByte(')')
}

// Uses reports whether an expression has a name that none of its macros declares.
func (e *Expr) Uses(name string) (found bool) {
	e.Key(func(free string) string {
		found = found || free == name
		return ""
	})
	return found
}
