package openapi

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/ranges"
)

// withRanges returns an API's one document with a minimum and a maximum on each built-in integer
// that has one. It keeps the document's own bounds, drops a default that the new ones exclude, and changes nothing else.
func withRanges(a *api.API) *Document {
	source := a.Documents[0]
	return &Document{Syntax: source.Syntax(), Root: edit(source.Value, source.SchemasPath, func(schemas jsonval.Value) jsonval.Value {
		return mapMembers(schemas, func(name string, written jsonval.Value) jsonval.Value { return rangeType(a.Types[name], written) })
	})}
}

// rangeType adds the ranges of a type's fields to the type as it is written.
func rangeType(t *api.Type, written jsonval.Value) jsonval.Value {
	// Such a schema is part of a CRD, where no built-in validation runs.
	if t.Schema.Origin.Type != "" {
		return written
	}
	return edit(written, []string{"properties"}, func(properties jsonval.Value) jsonval.Value {
		return mapMembers(properties, func(field string, property jsonval.Value) jsonval.Value {
			entry, found := ranges.Lookup(t.Name, field)
			if !found {
				return property
			}
			n := t.Schema.Property(field)
			return edit(withRange(n, property, entry.Range), []string{"items"}, func(items jsonval.Value) jsonval.Value { return withRange(n.Items, items, entry.Range) })
		})
	})
}

// withRange passes over an int-or-string, which generators would take for a number if it had bounds.
// An exclusive flag counts as a bound, since it would change the meaning of an added one.
func withRange(n *schema.Node, written jsonval.Value, r ranges.Range) jsonval.Value {
	if n == nil || n.Type != schema.Integer {
		return written
	}
	written.Members = slices.Clone(written.Members)
	added := schema.Node{Keywords: schema.Keywords{Default: n.Default}}
	if r.Min != nil && n.Minimum == nil && !n.ExclusiveMinimum && (n.Maximum == nil || float64(*r.Min) <= *n.Maximum) {
		written.Set("minimum", jsonval.Int(*r.Min))
		added.Minimum = new(float64(*r.Min))
	}
	if r.Max != nil && n.Maximum == nil && !n.ExclusiveMaximum && (n.Minimum == nil || float64(*r.Max) >= *n.Minimum) {
		written.Set("maximum", jsonval.Int(*r.Max))
		added.Maximum = new(float64(*r.Max))
	}
	if excludesDefault(&added) {
		written.Members = slices.DeleteFunc(written.Members, func(m jsonval.Member) bool { return m.Key == "default" })
	}
	return written
}

// edit returns a copy of v in which change has replaced the value at a path, if there is one.
func edit(v jsonval.Value, path []string, change func(jsonval.Value) jsonval.Value) jsonval.Value {
	if len(path) == 0 {
		return change(v)
	}
	if child, ok := v.Get(path[0]); ok {
		v.Members = slices.Clone(v.Members)
		v.Set(path[0], edit(child, path[1:], change))
	}
	return v
}

func mapMembers(v jsonval.Value, change func(key string, value jsonval.Value) jsonval.Value) jsonval.Value {
	v.Members = slices.Clone(v.Members)
	for i, m := range v.Members {
		v.Members[i].Value = change(m.Key, m.Value)
	}
	return v
}
