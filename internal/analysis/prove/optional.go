package prove

import (
	"slices"
	"strconv"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// A request says whether the value in question replaces a stored one.
// A rule with optionalOldSelf is two ordinary rules, one for each case, and is proved as those.
type request uint8

const (
	anyRequest request = iota
	// firstValue is a create, or an update that adds the value.
	firstValue
	laterValue
)

// forRequest returns a rule with optionalOldSelf as an ordinary rule for one kind of request, or nil if it has no such form.
// From "!oldSelf.hasValue() || self == oldSelf.value()" it makes "!true || self == oldSelf" for a later value.
func forRequest(e *celrule.Expr, r request) *celrule.Expr {
	if e == nil || r == anyRequest || isOldSelf(e) || slices.Contains(e.Variables(), "oldSelf") {
		return nil
	}
	unwraps := e.Kind == celrule.Call && (len(e.Args) == 1 && (e.Text == "hasValue" || e.Text == "value") || len(e.Args) == 2 && e.Text == "orValue")
	if unwraps && startsAtOldSelf(e.Args[0]) {
		return unwrapped(e, r)
	}
	rewritten := &celrule.Expr{Kind: e.Kind, Text: e.Text}
	for _, arg := range e.Args {
		rewritten.Args = append(rewritten.Args, forRequest(arg, r))
	}
	if slices.Contains(rewritten.Args, nil) {
		return nil
	}
	return rewritten
}

// survivesOptional reports whether a rule finds in an optional oldSelf the same value as in a plain one.
// Kubernetes 1.34 takes the schema off a list or an object there, so that self == oldSelf.value() can fail although nothing has changed.
func survivesOptional(n *schema.Node) bool {
	survives := equalsExactly(n) && n.AllowsAdditional == nil
	n.Walk(func(path schema.Path, below *schema.Node) bool {
		if len(path) > 0 {
			step := path[len(path)-1]
			escaped, _ := celrule.Escape(step.Name)
			keepsName := step.Kind != schema.KeyStep || escaped == step.Name
			survives = survives && keepsName && celFormat(below) == "" && below.Type != schema.Number && below.AllowsAdditional == nil
		}
		return survives
	})
	return survives
}

func isOldSelf(e *celrule.Expr) bool { return e.Kind == celrule.Ident && e.Text == "oldSelf" }

// startsAtOldSelf reports whether an expression is an optional that is empty when oldSelf is, such as oldSelf.?a.b.
func startsAtOldSelf(e *celrule.Expr) bool {
	if e.Kind == celrule.Select || e.Kind == celrule.Call && e.Text == "_?._" {
		return startsAtOldSelf(e.Args[0]) && e.Args[0].Text != "optMap"
	}
	return isOldSelf(e) || e.Text == "optMap" && e.Variables() != nil && isOldSelf(e.Args[0]) && !e.Args[2].Uses("oldSelf")
}

// unwrapped rewrites a call of hasValue, value or orValue on an optional that starts at oldSelf.
func unwrapped(e *celrule.Expr, r request) *celrule.Expr {
	optional := e.Args[0]
	switch {
	case e.Text == "hasValue" && (r == firstValue || isOldSelf(optional)):
		return &celrule.Expr{Kind: celrule.Bool, Text: strconv.FormatBool(r == laterValue)}
	case r == firstValue && e.Text == "orValue":
		return forRequest(e.Args[1], r)
	case r == firstValue:
		return &celrule.Expr{Kind: celrule.Other, Text: "error"}
	case isOldSelf(optional):
		return optional
	case optional.Kind == celrule.Call && optional.Text == "optMap" && e.Text != "hasValue":
		return substitute(optional.Args[2], optional.Args[1].Text, optional.Args[0])
	}
	// Only a chain whose first step is "?." means the same for an optional and for its value.
	first := optional
	for !isOldSelf(first.Args[0]) {
		first = first.Args[0]
	}
	args := []*celrule.Expr{optional}
	if e.Text == "orValue" {
		args = append(args, forRequest(e.Args[1], r))
	}
	if first.Kind != celrule.Call || first.Text != "_?._" || slices.Contains(args, nil) {
		return nil
	}
	return &celrule.Expr{Kind: celrule.Call, Text: e.Text, Args: args}
}

// substitute returns an expression with another in place of a variable.
func substitute(e *celrule.Expr, name string, with *celrule.Expr) *celrule.Expr {
	if e.Kind == celrule.Ident && e.Text == name {
		return with
	}
	rewritten := &celrule.Expr{Kind: e.Kind, Text: e.Text, Args: slices.Clone(e.Args)}
	isShadowed := slices.Contains(e.Variables(), name)
	for i, arg := range e.Args {
		if i == 0 || !isShadowed {
			rewritten.Args[i] = substitute(arg, name, with)
		}
	}
	return rewritten
}
