package example

import (
	"maps"

	"github.com/crdwright/crdwright/internal/api/schema"
)

// A Route leads from a source to a value within it.
type Route []*Edge

// Path returns the route as a path in the schema.
func (r Route) Path() (path schema.Path) {
	for _, e := range r {
		path = append(path, schema.Step{Kind: e.Kind})
		if e.Kind == schema.KeyStep {
			path[len(path)-1].Name = e.Name
		}
	}
	return path
}

// Get returns the value at the end of the route.
func (r Route) Get(in any) (value any, ok bool) {
	value, ok = in, true
	for i := 0; ok && i < len(r); i++ {
		value, ok = r[i].Get(value)
	}
	return value, ok
}

// Put returns a value with another at the end of the route. It validates nothing.
func (r Route) Put(in, value any) any {
	if len(r) == 0 {
		return value
	}
	child, _ := r[0].Get(in)
	return r[0].Put(in, r[1:].Put(child, value))
}

// Embed returns a small value that the source admits, with a given value at the end of a route.
// The route may go on where the schema ends, by edges that have no child.
func (u *Source) Embed(r Route, value any) (whole any, ok bool) {
	if len(r) == 0 {
		return value, true
	}
	if r[0].Child == nil {
		return r.Put(u.Example(0), value), true
	}
	value, ok = r[0].Child.Embed(r[1:], value)
	if !ok {
		return nil, false
	}
	// The value may take the place of a field that only fills the example up to its minProperties.
	if base, isObject := u.Example(0).(object); isObject && u.Schema.MinProperties != nil && u.Resource == nil {
		base = maps.Clone(base)
		maps.DeleteFunc(base, func(key string, _ any) bool { return !u.Schema.Requires(key) })
		if least := r[0].Put(base, value); u.Validate(least).Admitted() {
			return least, true
		}
	}
	return u.Repair(r[0].Put(u.Example(0), value), r)
}
