package reference

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// transition returns the tree of a rule that the server evaluates only on an update, or nil for any other.
func transition(r schema.Rule) *celrule.Expr {
	// Most rules need no parsing. With optionalOldSelf, a rule also runs on creation.
	if !strings.Contains(r.Rule, "oldSelf") || r.OptionalOldSelf != nil && *r.OptionalOldSelf {
		return nil
	}
	if e := celrule.Parse(r.Rule); e != nil && e.Uses("oldSelf") {
		return e
	}
	return nil
}

// isImmutable reports whether one of a schema's rules forbids any change of the value at a path below it.
func isImmutable(rules []schema.Rule, path ...string) bool {
	return slices.ContainsFunc(rules, func(r schema.Rule) bool {
		e := transition(r)
		return e != nil && equatesOldAndNew(e, path)
	})
}

// equatesOldAndNew reports whether e is self.PATH == oldSelf.PATH, or a conjunction that holds it.
func equatesOldAndNew(e *celrule.Expr, path []string) bool {
	switch {
	case e.Kind == celrule.Call && e.Text == "_&&_":
		return slices.ContainsFunc(e.Args, func(arg *celrule.Expr) bool { return equatesOldAndNew(arg, path) })
	case e.Kind == celrule.Call && e.Text == "_==_":
		left, right := variableAbove(e.Args[0], path), variableAbove(e.Args[1], path)
		return left == "self" && right == "oldSelf" || left == "oldSelf" && right == "self"
	}
	return false
}

// variableAbove returns NAME if e is NAME.PATH, and else "".
func variableAbove(e *celrule.Expr, path []string) string {
	for _, name := range slices.Backward(path) {
		if e.Kind != celrule.Select || e.Text != name {
			return ""
		}
		e = e.Args[0]
	}
	if e.Kind != celrule.Ident {
		return ""
	}
	return e.Text
}
