package celrule

import (
	"slices"
	"strings"

	"github.com/google/cel-go/common/operators"
)

// IsTransition reports whether a rule reads the stored value.
func IsTransition(rule string) bool {
	// Most rules need no parsing.
	return strings.Contains(rule, "oldSelf") && Parse(rule) != nil && Parse(rule).Uses("oldSelf")
}

// Comparison returns PATH, as JSON names, if e compares self.PATH with oldSelf.PATH by an operator such as "_==_". The receiver may be nil.
func (e *Expr) Comparison(operator string) (path []string, ok bool) {
	if e == nil || e.Kind != Call || e.Text != operator {
		return nil, false
	}
	a, b := e.Args[0], e.Args[1]
	for ; a.Kind == Select && b.Kind == Select && a.Text == b.Text; a, b = a.Args[0], b.Args[0] {
		path = slices.Insert(path, 0, a.Text)
	}
	return path, a.Kind == Ident && b.Kind == Ident && (a.Text == "self" && b.Text == "oldSelf" || a.Text == "oldSelf" && b.Text == "self")
}

// Freezes reports whether e is self.PATH == oldSelf.PATH, or a conjunction that holds it. The receiver may be nil.
func (e *Expr) Freezes(path ...string) bool {
	if e != nil && e.Kind == Call && e.Text == operators.LogicalAnd {
		return slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Freezes(path...) })
	}
	compared, ok := e.Comparison(operators.Equals)
	return ok && slices.Equal(compared, path)
}

// Compared returns the paths of the values that e compares whole with their earlier state, anywhere within it. The receiver may be nil.
func (e *Expr) Compared() (paths [][]string) {
	for _, operator := range []string{operators.Equals, operators.NotEquals} {
		if path, ok := e.Comparison(operator); ok {
			return [][]string{path}
		}
	}
	for i := 0; e != nil && i < len(e.Args); i++ {
		paths = append(paths, e.Args[i].Compared()...)
	}
	return paths
}
