// Package celrule reads CEL validation rules with cel-go's parser. It neither checks nor evaluates them.
package celrule

import (
	"cmp"
	"sync"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/parser"
)

// Mentions are the names and the literals in a rule, in the order of its text.
type Mentions struct {
	// Fields are the properties that the rule selects, by their JSON names.
	Fields []string
	// Patterns are the literals given to matches, and Strings all others.
	Strings, Patterns []string
	Numbers           []float64
}

// Macros stay unexpanded, so that the tree holds only what the author wrote.
var newParser = sync.OnceValues(func() (*parser.Parser, error) {
	return parser.NewParser(parser.EnableOptionalSyntax(true), parser.EnableIdentEscapeSyntax(true))
})

func parse(rule string) (*ast.AST, bool) {
	p, err := newParser()
	if err != nil {
		return nil, false
	}
	tree, errs := p.Parse(common.NewTextSource(rule))
	return tree, len(errs.GetErrors()) == 0
}

// mentions holds a func() *Mentions for each rule, since the versions and kinds of an API repeat theirs.
var mentions sync.Map

// MentionsOf returns what a rule mentions, which is nothing if it does not parse. The result is shared.
func MentionsOf(rule string) *Mentions {
	if once, ok := mentions.Load(rule); ok {
		return once.(func() *Mentions)()
	}
	once, _ := mentions.LoadOrStore(rule, sync.OnceValue(func() *Mentions {
		m := &Mentions{}
		if tree, ok := parse(rule); ok {
			m.collect(tree.Expr())
		}
		return m
	}))
	return once.(func() *Mentions)()
}

func (m *Mentions) collect(root ast.Expr) {
	// A call is visited before its arguments, and claims those that are no plain strings.
	lists := map[int64]*[]string{}
	ast.PreOrderVisit(root, ast.NewExprVisitor(func(e ast.Expr) {
		switch e.Kind() {
		case ast.SelectKind:
			m.Fields = append(m.Fields, e.AsSelect().FieldName())
		case ast.CallKind:
			switch call := e.AsCall(); {
			case len(call.Args()) == 0:
			case call.FunctionName() == operators.OptSelect:
				lists[call.Args()[1].ID()] = &m.Fields
			case call.FunctionName() == "matches":
				lists[call.Args()[len(call.Args())-1].ID()] = &m.Patterns
			}
		case ast.LiteralKind:
			switch v := e.AsLiteral().(type) {
			case types.String:
				list := cmp.Or(lists[e.ID()], &m.Strings)
				*list = append(*list, string(v))
			case types.Int:
				m.Numbers = append(m.Numbers, float64(v))
			case types.Uint:
				m.Numbers = append(m.Numbers, float64(v))
			case types.Double:
				m.Numbers = append(m.Numbers, float64(v))
			}
		}
	}))
	for i, field := range m.Fields {
		m.Fields[i] = FieldName(field)
	}
}

// AsSizeTest rewrites a rule's first comparison with the empty string as a test of size, as in "size(self.a) > 0".
// It reports false if there is none.
func AsSizeTest(rule string) (test string, ok bool) {
	tree, parsed := parse(rule)
	if !parsed {
		return "", false
	}
	tests := map[string]string{operators.NotEquals: " > 0", operators.Equals: " == 0"}
	ast.PreOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if ok || e.Kind() != ast.CallKind || tests[e.AsCall().FunctionName()] == "" {
			return
		}
		args := e.AsCall().Args()
		for i, arg := range args {
			if arg.Kind() != ast.LiteralKind || arg.AsLiteral() != types.String("") {
				continue
			}
			if operand, err := parser.Unparse(args[1-i], tree.SourceInfo()); err == nil {
				test, ok = "size("+operand+")"+tests[e.AsCall().FunctionName()], true
			}
		}
	}))
	return test, ok
}
