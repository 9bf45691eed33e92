package prove

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// A kindSet is a set of JSON kinds.
type kindSet uint8

func (s kindSet) has(k jsonval.Kind) bool { return s&(1<<k) != 0 }

// kindsOf returns the kinds of a schema's values, null aside.
func kindsOf(n *schema.Node) kindSet {
	if n.IntOrString {
		return 1<<jsonval.Number | 1<<jsonval.String
	}
	switch n.Type {
	case schema.Boolean:
		return 1 << jsonval.Bool
	case schema.Integer, schema.Number:
		return 1 << jsonval.Number
	case schema.String:
		return 1 << jsonval.String
	case schema.Array:
		return 1 << jsonval.Array
	case schema.Object:
		return 1 << jsonval.Object
	}
	return 1<<jsonval.Bool | 1<<jsonval.Number | 1<<jsonval.String | 1<<jsonval.Array | 1<<jsonval.Object
}

// MayBe reports whether a schema's type has room for values of a kind.
func MayBe(n *schema.Node, k jsonval.Kind) bool { return kindsOf(n).has(k) }

// Holds reports whether one schema's type has room for all the values of another's.
func Holds(n, other *schema.Node) bool {
	return kindsOf(other)&^kindsOf(n) == 0 && (!isWhole(n) || isWhole(other) || !MayBe(other, jsonval.Number))
}

// isScalar reports whether each value of a schema is a boolean, a number or a string in CEL.
func isScalar(n *schema.Node) bool {
	return n != nil && !n.Nullable && celFormat(n) == "" && !MayBe(n, jsonval.Array) && !MayBe(n, jsonval.Object)
}

func isWhole(n *schema.Node) bool { return n.Type == schema.Integer || n.IntOrString }

// celFormat returns a string's format if that gives it another type in CEL.
func celFormat(n *schema.Node) string {
	if n.Type == schema.String && slices.Contains([]string{"byte", "date", "date-time", "duration"}, n.Format) {
		return n.Format
	}
	return ""
}

func sameCELType(a, b *schema.Node) bool {
	return a.Type == b.Type && a.IntOrString == b.IntOrString && celFormat(a) == celFormat(b)
}

// Retypes reports whether a rule reads a value that is still admitted, but has another type in CEL. The same rule may then have another result.
func Retypes(old, updated *schema.Node, rule string) bool {
	if old == nil || updated == nil || old == updated || old.IsImplied() || updated.IsImplied() {
		return false
	}
	if !sameCELType(old, updated) {
		return kindsOf(old)&^kindsOf(updated) == 0
	}
	for step, child := range old.Children() {
		if (step.Kind != schema.KeyStep || mayRead(rule, step.Name)) && Retypes(child, updated.Child(step), rule) {
			return true
		}
	}
	return false
}

// mayRead reports whether a rule selects a field of some name, for more than to ask whether it is there.
func mayRead(rule, name string) bool {
	if !slices.Contains(celrule.MentionsOf(rule).Fields, name) {
		return false
	}
	var reads func(e *celrule.Expr) bool
	reads = func(e *celrule.Expr) bool {
		if e.Kind == celrule.Call && e.Text == "has" && len(e.Args) == 1 && e.Args[0].Kind == celrule.Select {
			return reads(e.Args[0].Args[0])
		}
		return e.Kind == celrule.Select && e.Text == name || e.Kind == celrule.String && celrule.FieldName(e.Text) == name || slices.ContainsFunc(e.Args, reads)
	}
	return reads(celrule.Parse(rule))
}

// NewDefaults returns the fields that the server may now add to an object, and did not before.
func NewDefaults(old, updated *schema.Node) (names []string) {
	for _, p := range updated.Properties {
		if before := old.Property(p.Name); p.Schema.Default != nil && (before == nil || before.Default == nil && !old.Requires(p.Name)) {
			names = append(names, p.Name)
		}
	}
	return names
}
