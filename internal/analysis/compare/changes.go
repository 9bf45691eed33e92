package compare

import (
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api/schema"
)

// Equality tells whether schemas differ in nothing but their documentation and the messages of their rules.
// It remembers them, and is not safe for concurrent use.
type Equality struct{ digests *schema.Digests }

// Equal reports whether the server treats all values alike under both schemas of a pair, by their keywords.
func (e *Equality) Equal(p Pair) bool {
	// A value that no schema describes keeps its null, unlike one whose schema only looks the same.
	if p.Old == p.New || p.Old.IsImplied() || p.New.IsImplied() {
		return p.Old == p.New
	}
	if e.digests == nil {
		e.digests = schema.NewDigests(func(n *schema.Node) {
			rules := n.Rules
			n.Docs, n.Extra, n.Rules = schema.Docs{}, nil, nil
			for _, r := range rules {
				n.Rules = append(n.Rules, schema.Rule{Rule: r.Rule, OptionalOldSelf: r.OptionalOldSelf})
			}
		})
	}
	return e.digests.Of(p.Old) == e.digests.Of(p.New)
}

// Constraints says which demands on a value itself have changed. Another layout of a rule, or order of an enum, is no change.
type Constraints struct {
	// Old and New are all those of each side.
	Old, New []prove.Constraint
}

// Constraints takes both schemas apart.
func (p Pair) Constraints() Constraints {
	return Constraints{prove.Constraints(p.Old), prove.Constraints(p.New)}
}

// Gained returns the constraints that only the new side has.
func (c Constraints) Gained() []prove.Constraint { return without(c.New, c.Old) }

// Lost returns the constraints that only the old side has.
func (c Constraints) Lost() []prove.Constraint { return without(c.Old, c.New) }

func without(constraints, others []prove.Constraint) []prove.Constraint {
	known := map[string]bool{}
	for _, c := range others {
		known[c.Key()] = true
	}
	return slices.DeleteFunc(slices.Clone(constraints), func(c prove.Constraint) bool { return known[c.Key()] })
}
