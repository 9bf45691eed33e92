package example

import (
	"cmp"
	"maps"
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
)

// maxFill bounds what minItems and minProperties can make us build.
const maxFill = 1000

// maxLeastSize bounds the number of values in the smallest one that a schema admits, which nested bounds multiply.
const maxLeastSize = 20_000

// isTooLarge reports whether even the smallest value that the source admits is too large to build.
func (u *Source) isTooLarge() bool { return u.LeastSize() > maxLeastSize }

// LeastSize is that of the source's schema.
func (u *Source) LeastSize() float64 {
	if u.size == 0 {
		u.size = LeastSize(u.Schema)
	}
	return u.size
}

// LeastSize counts the values in the smallest one that a schema admits. The schema may be nil.
func LeastSize(n *schema.Node) (size float64) {
	if n == nil {
		return 0
	}
	for _, name := range n.Required {
		size += LeastSize(n.Property(name))
	}
	if least := cmp.Or(n.MinItems, n.MinProperties); least != nil && *least > 0 {
		size += float64(*least) * LeastSize(n.Element())
	}
	return 1 + size
}

// With returns a copy of an object with a member set.
func With(o object, key string, value any) object {
	changed := make(object, len(o)+1)
	maps.Copy(changed, o)
	changed[key] = value
	return changed
}

// Without returns a copy of an object that lacks a member.
func Without(o object, key string) object {
	changed := maps.Clone(o)
	delete(changed, key)
	return changed
}

// Examples returns a few values that can stand for a source. It prefers those that are admitted, and it always has one.
func (u *Source) Examples() []any {
	if u.exemplified {
		return u.examples
	}
	values := slices.DeleteFunc(slices.Clone(u.Admitted()), func(v any) bool { return !Takes(u.Schema, KindOf(v)) || v == nil })
	values = values[:min(len(values), 64)]
	if u.Prefer != nil && len(values) > 0 {
		values = u.Prefer(values)
	}
	if len(values) == 0 {
		values = []any{u.least(0)}
	}
	u.examples, u.exemplified = values[:min(len(values), max(4, len(u.Schema.Enum)))], true
	return u.examples
}

// Example returns the nth of a series of values for a source, which differ where they can.
func (u *Source) Example(n int) any {
	if n > 0 && u.Schema.Type == "object" && len(u.Schema.Required) > 0 {
		value, _ := u.Repair(u.least(n), nil)
		return value
	}
	examples := u.Examples()
	return examples[n%len(examples)]
}

// least returns a container with just what the keywords require, made of the nth examples. Its rules may refuse it.
func (u *Source) least(n int) any {
	if u.Schema.Type == "array" {
		list := []any{}
		for i := 0; u.Items != nil && u.Schema.MinItems != nil && !u.isTooLarge() && i < int(min(*u.Schema.MinItems, maxFill)); i++ {
			list = append(list, u.element().Child.Example(n+i))
		}
		return list
	}
	o := object{}
	switch {
	case u.Resource != nil:
		o = object{"apiVersion": u.Resource.GroupVersion.String(), "kind": u.Resource.Kind, "metadata": object{"name": u.objectName()}}
	case u.Schema.EmbeddedResource:
		o = object{"apiVersion": "v1", "kind": "Example"}
	}
	for _, e := range u.Edges {
		if e.Kind == schema.KeyStep && u.Schema.Requires(e.Name) {
			o[e.Name] = e.Child.Example(n)
		}
	}
	for _, name := range u.Schema.Required {
		if e := u.element(); o[name] == nil && e != nil {
			o[name] = e.Child.Example(n)
		} else if o[name] == nil {
			o[name] = object{}
		}
	}
	if u.Schema.MinProperties == nil || u.isTooLarge() {
		return o
	}
	// A property without a type comes last: it admits values that its Go type may not decode.
	isTyped := func(e *Edge) bool { return e.Child.Schema.Type != "" }
	edges := slices.DeleteFunc(slices.Clone(u.Edges), func(e *Edge) bool { return !isTyped(e) })
	edges = append(edges, slices.DeleteFunc(slices.Clone(u.Edges), isTyped)...)
	for i := 0; len(o) < int(min(*u.Schema.MinProperties, maxFill)); i++ {
		switch e := u.element(); {
		case e != nil:
			o[e.Name+Encode(int64(i))] = e.Child.Example(n)
		case i < len(edges):
			o[edges[i].Name] = edges[i].Child.Example(n)
		case u.isOpen():
			o["a"+Encode(int64(i))] = "a"
		default:
			return o
		}
	}
	return o
}

// objectName returns a name that the schema of a whole object admits.
func (u *Source) objectName() any {
	if metadata := u.Properties["metadata"]; metadata != nil && metadata.Properties["name"] != nil {
		if name := metadata.Properties["name"]; !name.Validate("example").Admitted() {
			return (&Source{ValueValidator: name, Seed: u.Seed}).Example(0)
		}
	}
	return "example"
}

// Put returns the parent with a child in the edge's place.
func (e *Edge) Put(parent, child any) any {
	if e.Kind == schema.ItemsStep {
		list, _ := parent.([]any)
		return append([]any{child}, list[min(1, len(list)):]...)
	}
	o, _ := parent.(object)
	return With(o, e.Name, child)
}

// Get returns the child in the edge's place.
func (e *Edge) Get(parent any) (child any, ok bool) {
	if list, _ := parent.([]any); e.Kind == schema.ItemsStep && len(list) > 0 {
		return list[0], true
	}
	o, _ := parent.(object)
	child, ok = o[e.Name]
	return child, ok
}

// offerContainers offers objects or lists. What they hold is searched in sources of its own.
func (v *admittedSet) offerContainers() {
	u := v.source
	if u.isTooLarge() {
		return
	}
	base, _ := u.Repair(u.least(0), nil)
	v.offer(base)
	holding := func(parent any, e *Edge, n int) any {
		value, _ := u.Repair(e.Put(parent, e.Child.Example(n)), []*Edge{e})
		return value
	}
	element := u.element()
	if element != nil {
		v.offer(holding(base, element, 0))
	}
	if u.Combine {
		for i, e := range u.Edges {
			one := holding(base, e, 0)
			v.offer(one)
			for _, other := range u.Edges[i+1 : min(len(u.Edges), i+8)] {
				v.offer(other.Put(one, other.Child.Example(0)))
			}
		}
		for list := []any{}; u.Items != nil && len(list) < 5; {
			list = append(slices.Clip(list), element.Child.Example(len(list)))
			v.offer(list)
		}
	}
	o, isObject := base.(object)
	switch {
	case !isObject || !u.isOpen():
	case element == nil || u.HasFields:
		v.offerUnknownKeys(o)
	case u.VaryKeys:
		for _, key := range slices.Concat(OrdinaryTexts, numerals, u.words().texts) {
			v.offer(With(o, key, element.Child.Example(0)))
		}
	}
}

// offerUnknownKeys offers values of every kind under keys that the schema does not know.
func (v *admittedSet) offerUnknownKeys(base object) {
	for _, key := range append([]string{"a"}, v.source.UnknownKeys...) {
		for _, value := range EveryKind()[:5] {
			v.offer(With(base, key, value))
		}
	}
}
