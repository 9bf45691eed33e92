package openapi

import (
	"slices"

	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/ranges"
)

// WithRanges returns the document with a minimum and a maximum on each built-in integer
// that has one. It keeps the document's own bounds, and changes nothing else.
func (d *Document) WithRanges() *Document {
	ranged := *d
	ranged.Root = edit(d.Root, d.schemasPath(), func(schemas jsonval.Value) jsonval.Value {
		return mapMembers(schemas, rangeDefinition)
	})
	return &ranged
}

func rangeDefinition(name string, definition jsonval.Value) jsonval.Value {
	// Such a schema is part of a CRD, where no built-in validation runs.
	if _, fromGo := definition.Get(GoType); fromGo {
		return definition
	}
	return edit(definition, []string{"properties"}, func(properties jsonval.Value) jsonval.Value {
		return mapMembers(properties, func(field string, property jsonval.Value) jsonval.Value {
			entry, _ := ranges.Lookup(name, field)
			bound := func(v jsonval.Value) jsonval.Value { return withRange(v, entry.Range) }
			return edit(bound(property), []string{"items"}, bound)
		})
	})
}

// withRange passes over an int-or-string, which generators would take for a number if it had bounds.
func withRange(schema jsonval.Value, r ranges.Range) jsonval.Value {
	if t, _ := schema.Get("type"); t.Text != jsonschema.Integer {
		return schema
	}
	least, hasLeast := ownBound(schema, "minimum", "exclusiveMinimum")
	most, hasMost := ownBound(schema, "maximum", "exclusiveMaximum")
	schema.Members = slices.Clone(schema.Members)
	if r.Min != nil && !hasLeast && (!hasMost || float64(*r.Min) <= most) {
		schema.Set("minimum", jsonval.Int(*r.Min))
	}
	if r.Max != nil && !hasMost && (!hasLeast || float64(*r.Max) >= least) {
		schema.Set("maximum", jsonval.Int(*r.Max))
	}
	return schema
}

// ownBound also counts an exclusive keyword, which is a bound in OpenAPI 3.1 and would change the meaning of an added one before.
func ownBound(schema jsonval.Value, inclusive, exclusive string) (float64, bool) {
	if v, ok := schema.Get(inclusive); ok {
		return v.Float64(), true
	}
	v, _ := schema.Get(exclusive)
	return v.Float64(), v.Kind == jsonval.Number || v.IsTrue()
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
