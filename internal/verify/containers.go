package verify

import (
	"maps"
	"slices"

	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/schema"
	"github.com/crdwright/crdwright/internal/verify/probe"
)

// maxFill bounds what minItems and minProperties can make us build.
const maxFill = 1000

func with(o object, key string, value any) object {
	changed := make(object, len(o)+1)
	maps.Copy(changed, o)
	changed[key] = value
	return changed
}

func without(o object, key string) object {
	changed := maps.Clone(o)
	delete(changed, key)
	return changed
}

// examples returns a few values that can stand for a unit. It prefers those that are admitted and
// decode, so that they do not hide a finding beside them, and it always has one.
func (s *search) examples(u *unit) []any {
	if u.exemplified {
		return u.examples
	}
	values := slices.DeleteFunc(slices.Clone(s.admitted(u)), func(v any) bool { return !u.takes(kindOf(v)) || v == nil })
	values = values[:min(len(values), 64)]
	if u.typ != nil && len(values) > 0 {
		results := s.try(u.probe, u.target, values, false)
		var decoded []any
		for i, r := range results {
			if r.End == probe.Decoded {
				decoded = append(decoded, values[i])
			}
		}
		if len(decoded) > 0 {
			values, u.examplesDecode = decoded, true
		}
	}
	if len(values) == 0 {
		values = []any{s.least(u, 0)}
	}
	u.examples, u.exemplified = values[:min(len(values), max(4, len(u.Schema.Enum)))], true
	return u.examples
}

// example returns the nth of a series of values for a unit, which differ where they can.
func (s *search) example(u *unit, n int) any {
	if n > 0 && u.Schema.Type == "object" && len(u.Schema.Required) > 0 {
		value, _ := s.repair(u, s.least(u, n), nil)
		return value
	}
	examples := s.examples(u)
	return examples[n%len(examples)]
}

// least returns a container with just what the keywords require, made of the nth examples. Its rules may refuse it.
func (s *search) least(u *unit, n int) any {
	if u.Schema.Type == "array" {
		list := []any{}
		for i := 0; u.Items != nil && u.Schema.MinItems != nil && i < int(min(*u.Schema.MinItems, maxFill)); i++ {
			list = append(list, s.example(u.element().child, n+i))
		}
		return list
	}
	o := object{}
	switch {
	case u.kind != nil:
		o = object{"apiVersion": u.kind.GroupVersion.String(), "kind": u.kind.Kind, "metadata": object{"name": s.objectName(u)}}
	case u.Schema.EmbeddedResource:
		o = object{"apiVersion": "v1", "kind": "Example"}
	}
	for _, e := range u.edges {
		if e.slot == schema.KeyStep && u.Schema.Requires(e.key) {
			o[e.key] = s.example(e.child, n)
		}
	}
	for _, name := range u.Schema.Required {
		if e := u.element(); o[name] == nil && e != nil {
			o[name] = s.example(e.child, n)
		} else if o[name] == nil {
			o[name] = object{}
		}
	}
	if u.Schema.MinProperties == nil {
		return o
	}
	for i := 0; len(o) < int(min(*u.Schema.MinProperties, maxFill)); i++ {
		switch e := u.element(); {
		case e != nil:
			o[e.key+encode(int64(i))] = s.example(e.child, n)
		case i < len(u.edges):
			o[u.edges[i].key] = s.example(u.edges[i].child, n)
		case u.isOpen():
			o["a"+encode(int64(i))] = "a"
		default:
			return o
		}
	}
	return o
}

// objectName returns a name that the schema of a whole object admits.
func (s *search) objectName(root *unit) any {
	if metadata := root.Properties["metadata"]; metadata != nil && metadata.Properties["name"] != nil {
		if name := metadata.Properties["name"]; !name.Validate("example").Admitted() {
			return s.example(&unit{ValueValidator: name}, 0)
		}
	}
	return "example"
}

// put returns the parent with a child in the edge's place.
func (e *edge) put(parent, child any) any {
	if e.slot == schema.ItemsStep {
		list, _ := parent.([]any)
		return append([]any{child}, list[min(1, len(list)):]...)
	}
	o, _ := parent.(object)
	return with(o, e.key, child)
}

// get returns the child in the edge's place.
func (e *edge) get(parent any) (child any, ok bool) {
	if list, _ := parent.([]any); e.slot == schema.ItemsStep && len(list) > 0 {
		return list[0], true
	}
	o, _ := parent.(object)
	child, ok = o[e.key]
	return child, ok
}

// offerContainers offers objects or lists. What they hold is searched in units of its own.
func (s *search) offerContainers(v *admittedSet) {
	u := v.unit
	base, _ := s.repair(u, s.least(u, 0), nil)
	v.offer(base)
	holding := func(parent any, e *edge, n int) any {
		value, _ := s.repair(u, e.put(parent, s.example(e.child, n)), []*edge{e})
		return value
	}
	element := u.element()
	if element != nil {
		v.offer(holding(base, element, 0))
	}
	if u.codec.Any() != nil || u.reader != nil {
		// An unmarshaler may mind which fields come together, or how many items there are.
		for i, e := range u.edges {
			one := holding(base, e, 0)
			v.offer(one)
			for _, other := range u.edges[i+1 : min(len(u.edges), i+8)] {
				v.offer(other.put(one, s.example(other.child, 0)))
			}
		}
		for list := []any{}; u.Items != nil && len(list) < 5; {
			list = append(slices.Clip(list), s.example(element.child, len(list)))
			v.offer(list)
		}
	}
	o, isObject := base.(object)
	switch {
	case !isObject || !u.isOpen():
	case element == nil || u.is(model.Struct):
		s.offerUnknownKeys(v, o)
	case !u.is(model.Map) || u.unmarshals() || u.reader != nil || !isPlainKey(u.underlying().Key):
		for _, key := range slices.Concat(ordinaryTexts, numerals, u.words().texts) {
			v.offer(with(o, key, s.example(element.child, 0)))
		}
	}
}

func isPlainKey(t *model.Type) bool {
	return t.BasicName() == "string" && t.Codec().UnmarshalText == nil
}

// offerUnknownKeys offers values of every kind under the keys that Go knows and the schema does not.
func (s *search) offerUnknownKeys(v *admittedSet, base object) {
	u := v.unit
	keys := []string{"a"}
	for _, m := range u.members() {
		if u.Properties[m.Key] == nil && !u.isServerManaged(m.Key) {
			keys = append(keys, m.Key)
		}
	}
	for _, key := range keys {
		for _, value := range everyKind()[:5] {
			v.offer(with(base, key, value))
		}
	}
}
