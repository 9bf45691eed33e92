package schema

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// With returns a copy of an object's schema, with a property added or replaced.
func (n *Node) With(name string, property *Node) *Node {
	with := *n
	with.Properties = slices.Clone(n.Properties)
	if i, found := n.findProperty(name); found {
		with.Properties[i].Schema = property
	} else {
		i, _ = slices.BinarySearchFunc(n.Properties, name, compareProperty)
		with.Properties = slices.Insert(with.Properties, i, Property{name, property})
	}
	return &with
}

// WithConstant returns a copy of an object's schema, which requires a property to be one string.
func (n *Node) WithConstant(name, value string) *Node {
	constant := Keywords{Type: String, Docs: cmp.Or(n.Property(name), &Node{}).Docs, Enum: []jsonval.Value{jsonval.Str(value)}}
	with := n.With(name, &Node{Keywords: constant})
	if !n.Requires(name) {
		with.Required = append(slices.Clip(n.Required), name)
	}
	return with
}

// MapChildren returns a schema with the same keywords, and what replace makes of each property, the items and the values of a map.
func (n *Node) MapChildren(replace func(*Node) *Node) *Node {
	mapped := &Node{Keywords: n.Keywords}
	for step, child := range n.Children() {
		switch step.Kind {
		case ItemsStep:
			mapped.Items = replace(child)
		case ValuesStep:
			mapped.AdditionalProperties = replace(child)
		default:
			mapped.Properties = append(mapped.Properties, Property{step.Name, replace(child)})
		}
	}
	return mapped
}

// WithoutRule returns a copy of a schema in which the schema at a path lacks the CEL rule with a text. The path must exist.
func (n *Node) WithoutRule(path Path, rule string) *Node {
	if len(path) > 0 && path[0].Kind == KeyStep {
		return n.With(path[0].Name, n.Property(path[0].Name).WithoutRule(path[1:], rule))
	}
	without := *n
	switch {
	case len(path) == 0:
		without.Rules = slices.DeleteFunc(slices.Clone(n.Rules), func(r Rule) bool { return r.Rule == rule })
	case path[0].Kind == ValuesStep:
		without.AdditionalProperties = n.AdditionalProperties.WithoutRule(path[1:], rule)
	default:
		without.Items = n.Items.WithoutRule(path[1:], rule)
	}
	return &without
}
