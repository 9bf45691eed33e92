package kube

import (
	"fmt"
	"sync"

	"k8s.io/client-go/util/jsonpath"
)

// A Selector is one step of a printer column's JSONPath.
type Selector struct {
	Kind SelectorKind
	// Name is set for SelectField.
	Name string
	// Operands are the paths that a filter reads in each item.
	Operands [][]Selector
}

// A SelectorKind says what a Selector selects.
type SelectorKind uint8

// The kinds of selectors.
const (
	SelectField SelectorKind = iota
	// SelectItems is an index, a slice or a filter.
	SelectItems
	// SelectAny is a wildcard, a union or a recursive descent, which may lead to values of several types.
	SelectAny
)

// ParseColumnPath reads a printer column's JSONPath with the parser that the server uses to print it.
// The result must not be changed.
func ParseColumnPath(path string) ([]Selector, error) {
	if known, ok := columnPaths.Load(path); ok {
		return known.([]Selector), nil
	}
	parsed, err := jsonpath.Parse("column", fmt.Sprintf("{%s}", path))
	if err != nil {
		return nil, err
	}
	steps := selectors(parsed.Root)
	columnPaths.Store(path, steps)
	return steps, nil
}

// columnPaths holds the paths that have been parsed. Kinds share most, and the parser compiles a regular expression for each filter.
var columnPaths sync.Map

func selectors(list *jsonpath.ListNode) (steps []Selector) {
	for _, n := range list.Nodes {
		switch n := n.(type) {
		case *jsonpath.ListNode:
			steps = append(steps, selectors(n)...)
		case *jsonpath.FieldNode:
			if n.Value != "" {
				steps = append(steps, Selector{Name: n.Value})
			}
		case *jsonpath.ArrayNode:
			steps = append(steps, Selector{Kind: SelectItems})
		case *jsonpath.FilterNode:
			steps = append(steps, Selector{Kind: SelectItems, Operands: [][]Selector{selectors(n.Left), selectors(n.Right)}})
		default:
			steps = append(steps, Selector{Kind: SelectAny})
		}
	}
	return steps
}
