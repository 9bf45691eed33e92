package celrule

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	apiservercel "k8s.io/apiserver/pkg/cel"
)

// Escape returns the name by which a rule selects a property, and false if no rule can.
func Escape(property string) (string, bool) { return apiservercel.Escape(property) }

// A KeyTest is what a rule asks of every key of a map, as far as literals say so.
type KeyTest struct {
	// Patterns must all match. Members, unless it is nil, lists the only keys.
	Patterns, Members []string
}

// KeyTestOf reads a rule of the form "self.all(k, ...)", alone or as an operand of &&. It reports false for any other.
func KeyTestOf(rule string) (test KeyTest, ok bool) {
	tree, parsed := parse(rule)
	if !parsed {
		return test, false
	}
	for _, e := range conjuncts(tree.Expr()) {
		all := e.AsCall()
		if all.FunctionName() != operators.All || all.Target().AsIdent() != "self" || len(all.Args()) < 2 {
			continue
		}
		key, body := all.Args()[0].AsIdent(), all.Args()[len(all.Args())-1]
		ast.PreOrderVisit(body, ast.NewExprVisitor(func(e ast.Expr) { ok = ok || e.AsIdent() == key }))
		for _, condition := range conjuncts(body) {
			switch call := condition.AsCall(); {
			case call.FunctionName() == "matches" && call.Target().AsIdent() == key:
				test.Patterns = append(test.Patterns, literals(call.Args())...)
			case call.FunctionName() == operators.In && call.Args()[0].AsIdent() == key && call.Args()[1].Kind() == ast.ListKind:
				test.Members = literals(call.Args()[1].AsList().Elements())
			}
		}
	}
	return test, ok
}

func conjuncts(e ast.Expr) []ast.Expr {
	if call := e.AsCall(); call.FunctionName() == operators.LogicalAnd {
		return slices.Concat(conjuncts(call.Args()[0]), conjuncts(call.Args()[1]))
	}
	return []ast.Expr{e}
}

// literals returns the strings that the expressions are, or nil if one is anything else.
func literals(all []ast.Expr) (texts []string) {
	for _, e := range all {
		text, ok := e.AsLiteral().(types.String)
		if !ok {
			return nil
		}
		texts = append(texts, string(text))
	}
	return texts
}

// ReadsElements reports whether a rule may look at the elements of self, and not only at how many there are.
func ReadsElements(rule string) bool {
	tree, parsed := parse(rule)
	if !parsed {
		return false
	}
	uses := 0
	ast.PreOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		call := e.AsCall()
		if e.AsIdent() == "self" {
			uses++
		} else if call.FunctionName() == "size" && (call.Target().AsIdent() == "self" || len(call.Args()) == 1 && call.Args()[0].AsIdent() == "self") {
			uses--
		}
	}))
	return uses > 0
}
