// Package compare holds two schemas side by side. It is the one place that says what has changed between two releases,
// for diff and for the reference, and whether the versions of a kind fit together, for crd, lint, verify and diff.
package compare

import (
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A Pair is two schemas of one value. Either may be nil, if its side prunes the value.
type Pair struct{ Old, New *schema.Node }

// Both reports whether the values on both sides may be of a JSON kind.
func (p Pair) Both(k jsonval.Kind) bool { return prove.MayBe(p.Old, k) && prove.MayBe(p.New, k) }

// A Trail is a path, with the pairs of schemas from the root to its end. The embedded Pair is the last of them.
type Trail struct {
	Pair
	Path schema.Path
	// Above holds the pair before each step of the path.
	Above []Pair
}

// Root returns the trail that starts at the schemas of two whole objects.
func Root(old, updated *schema.Node) Trail {
	return Trail{Pair: Pair{old.AsResource(true), updated.AsResource(true)}}
}

// Child returns the trail after one more step.
func (t Trail) Child(step schema.Step) Trail {
	return t.To(step, Pair{t.Old.Child(step), t.New.Child(step)})
}

// To is Child for a caller that has chosen the schemas at the step.
func (t Trail) To(step schema.Step, p Pair) Trail {
	return Trail{p, t.Path.With(step), append(slices.Clip(t.Above), t.Pair)}
}

// Parent returns the trail without its last step.
func (t Trail) Parent() Trail {
	n := len(t.Path) - 1
	return Trail{t.Above[n], t.Path[:n], t.Above[:n]}
}

// Pairs returns all pairs, from the root to the end.
func (t Trail) Pairs() []Pair { return append(slices.Clip(t.Above), t.Pair) }

// ToField returns the trail up to its last property, without the steps into the lists and maps of that.
func (t Trail) ToField() Trail {
	for len(t.Path) > 0 && t.Path[len(t.Path)-1].Kind != schema.KeyStep {
		t = t.Parent()
	}
	return t
}

// WasRequired reports whether the trail ends at a field that the old schema requires.
func (t Trail) WasRequired() bool {
	last := len(t.Path) - 1
	return last >= 0 && t.Path[last].Kind == schema.KeyStep && t.Above[last].Old.Requires(t.Path[last].Name)
}

// Steps returns those that lead to the values inside, where both sides have room for any.
func (p Pair) Steps() (steps []schema.Step) {
	if p.Both(jsonval.Object) {
		names := slices.Concat(p.Old.PropertyNames(), p.New.PropertyNames())
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			steps = append(steps, schema.Key(name))
		}
		steps = append(steps, schema.Step{Kind: schema.ValuesStep})
	}
	if p.Both(jsonval.Array) {
		steps = append(steps, schema.Step{Kind: schema.ItemsStep})
	}
	return steps
}
