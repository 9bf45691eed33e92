package schema

import (
	"cmp"
	"iter"
)

// Children yields the schemas of the values directly inside n's: its properties, its items and its map values.
func (n *Node) Children() iter.Seq2[Step, *Node] {
	return func(yield func(Step, *Node) bool) {
		for _, p := range n.Properties {
			if !yield(Key(p.Name), p.Schema) {
				return
			}
		}
		if n.Items != nil && !yield(Step{Kind: ItemsStep}, n.Items) {
			return
		}
		if n.AdditionalProperties != nil {
			yield(Step{Kind: ValuesStep}, n.AdditionalProperties)
		}
	}
}

// Walk visits n and all that it holds, parents first, and skips what is below a node for which visit returns false.
// A junctor has the path of its parent. A shared node is visited once for each path, and references are not followed.
// The path is valid only during the call.
func (n *Node) Walk(visit func(Path, *Node) bool) { n.walk(nil, visit) }

func (n *Node) walk(path Path, visit func(Path, *Node) bool) {
	if n == nil || !visit(path, n) {
		return
	}
	for _, junctor := range n.Junctors() {
		junctor.walk(path, visit)
	}
	for step, child := range n.Children() {
		child.walk(append(path, step), visit)
	}
}

// Lookup returns the schema of the values at a path, or nil. A key that is no property leads to the element.
func (n *Node) Lookup(path Path) *Node {
	for _, s := range path {
		switch {
		case n == nil:
		case s.Kind == KeyStep:
			n = cmp.Or(n.Property(s.Name), n.Element())
		case s.Kind == ValuesStep:
			n = n.AdditionalProperties
		default:
			n = n.Items
		}
	}
	return n
}
