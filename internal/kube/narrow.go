package kube

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// Narrow returns the part of a root schema that bears on some objects, and the number of its CEL rules. It compiles
// far sooner than the whole. If the server takes the CRD, both give the same verdict on any object that
// adds no rule to the part and has no field that is unknown to it.
//
// It keeps what is required or defaulted, what the objects hold, and, without their own rules, the fields that a rule may mention.
func Narrow(root *schema.Node, objects ...jsonval.Value) (narrowed *schema.Node, rules int) {
	var w narrower
	return w.narrow(root, true, objects, ""), w.rules
}

type narrower struct{ rules int }

// narrow takes the values that a schema has in the objects, and the text of the rules above it. reached is set if it may have a value.
func (w *narrower) narrow(n *schema.Node, reached bool, values []jsonval.Value, above string) *schema.Node {
	c := *n
	c.Docs, c.Properties = schema.Docs{Example: n.Example}, nil
	if n.Default != nil {
		// The server holds a default against the rules when it takes the CRD, but not the defaults within it.
		reached = reached && (values != nil || !isComplete(*n.Default, n))
		values = append(slices.Clip(values), *n.Default)
	}
	if !reached {
		c.Rules = nil
	}
	w.rules += len(c.Rules)
	above += textOf(c.Rules)
	isPositive := func(count *int64) bool { return count != nil && *count > 0 }
	keepsAll := reached && isPositive(n.MinProperties) || n.PreserveUnknownFields || n.EmbeddedResource
	for i, p := range n.Properties {
		// An object that is not reached must still be able to have its least size.
		fills := n.MinProperties != nil && int64(i) < *n.MinProperties
		var held []jsonval.Value
		for _, v := range values {
			if member, ok := v.Get(p.Name); ok {
				held = append(held, member)
			}
		}
		always := n.Requires(p.Name) || p.Schema.Default != nil
		switch {
		case len(n.Junctors()) > 0:
			// A junctor may name fields at any depth, which must then be known.
			p.Schema.Walk(func(_ schema.Path, below *schema.Node) bool {
				w.rules += len(below.Rules)
				return true
			})
		case always || keepsAll || fills || held != nil || mayMention(above, p.Name):
			p.Schema = w.narrow(p.Schema, reached && (always || held != nil), held, above)
		default:
			continue
		}
		c.Properties = append(c.Properties, p)
	}
	var elements []jsonval.Value
	for _, v := range values {
		elements = append(elements, v.Items...)
		for _, m := range v.Members {
			elements = append(elements, m.Value)
		}
	}
	if n.Items != nil {
		c.Items = w.narrow(n.Items, reached && (elements != nil || isPositive(n.MinItems)), elements, above)
	}
	if n.AdditionalProperties != nil {
		c.AdditionalProperties = w.narrow(n.AdditionalProperties, reached && (elements != nil || isPositive(n.MinProperties)), elements, above)
	}
	return &c
}

// isComplete reports whether defaulting leaves a value as it is.
func isComplete(v jsonval.Value, n *schema.Node) bool {
	if n == nil || v.Kind == jsonval.Null {
		return n == nil
	}
	for _, p := range n.Properties {
		if _, has := v.Get(p.Name); !has && p.Schema.Default != nil {
			return false
		}
	}
	return !slices.ContainsFunc(v.Items, func(item jsonval.Value) bool { return !isComplete(item, n.Items) }) &&
		!slices.ContainsFunc(v.Members, func(m jsonval.Member) bool { return !isComplete(m.Value, n.Lookup(schema.Path{schema.Key(m.Key)})) })
}
