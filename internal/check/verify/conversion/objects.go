package conversion

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/kube"
)

// An object is JSON as the server holds it. None is changed once it is made.
type object = map[string]any

// A side is one version, with the source of its objects.
type side struct {
	Version
	source *example.Source
	newest *kube.ValueValidator
	// method converts from this version to the other.
	method Method
	isHub  bool
}

// maxRoutes bounds the fields of one version that are tried.
const maxRoutes = 5000

// routes returns the route to each leaf of a source, up to one more than maxRoutes.
func routes(from *example.Source, above example.Route, all []example.Route) []example.Route {
	if len(from.Edges) == 0 && len(above) > 0 {
		return append(all, above)
	}
	for _, e := range from.Edges {
		if len(all) <= maxRoutes {
			all = routes(e.Child, append(slices.Clip(above), e), all)
		}
	}
	return all
}

// samples returns values for a leaf: a plain one, each member of an enum, and false and 0, which are easily taken for "not set".
func samples(leaf *example.Source) (values []any) {
	const mostMembers = 8
	all := leaf.Admitted()
	if len(leaf.Schema.Enum) > 0 {
		return all[:min(len(all), mostMembers)]
	}
	if isMarker(leaf.Schema) {
		return []any{object{}}
	}
	if others := unlike(leaf, nil); len(others) > 0 {
		values = others[:1]
	}
	for _, zero := range []any{false, int64(0)} {
		if leaf.Schema.Type != "" && slices.Contains(all, zero) {
			values = append(values, zero)
		}
	}
	return values
}

// unlike returns a leaf's examples that are not empty, and are neither its default nor a given value.
func unlike(leaf *example.Source, value any) []any {
	isUseless := func(v any) bool {
		text := example.Encode(v)
		isDefault := value == nil && leaf.Schema.Default != nil && text == leaf.Schema.Default.String()
		isZero := value == nil && (v == false || v == int64(0))
		return isDefault || isZero || text == example.Encode(value) || isEmpty(v) || !example.Takes(leaf.Schema, example.KindOf(v))
	}
	// The examples come first, since Go decodes them.
	if values := slices.DeleteFunc(slices.Clone(leaf.Examples()), isUseless); len(values) > 0 {
		return values
	}
	return slices.DeleteFunc(slices.Clone(leaf.Admitted()), isUseless)
}

// created adds to an object the metadata that the server gives it.
func created(o object) object {
	metadata, _ := o["metadata"].(object)
	return example.With(o, "metadata", merge(metadata, object{
		"uid": "01234567-89ab-4def-8123-456789abcdef", "resourceVersion": "1", "generation": int64(1), "creationTimestamp": "2024-01-02T03:04:05Z",
	}))
}

// whole gives an object the namespace that a stored one has.
func (s *side) whole(value any) object {
	o, _ := value.(object)
	metadata, _ := o["metadata"].(object)
	if s.Kind.Scope == api.Namespaced {
		o = example.With(o, "metadata", example.With(metadata, "namespace", "default"))
	}
	return o
}

// alone returns the least object that the version admits with a value at the end of a route.
func (s *side) alone(r example.Route, value any) (object, bool) {
	whole, ok := s.source.Embed(r, value)
	if !ok {
		return nil, false
	}
	return s.whole(whole), true
}

// full returns a value with every field that fits beside the others, in a random order, but for those at the paths to avoid.
func full(from *example.Source, above example.Route, avoid map[string]bool, r *rand.Rand) any {
	if len(from.Edges) == 0 {
		if values := unlike(from, nil); len(values) > 0 {
			return values[r.IntN(min(len(values), 2))]
		}
		return from.Example(0)
	}
	value := from.Example(0)
	for _, i := range r.Perm(len(from.Edges)) {
		e := from.Edges[i]
		below := append(slices.Clip(above), e)
		if avoid[below.Path().String()] {
			continue
		}
		tries := []any{e.Put(value, full(e.Child, below, avoid, r))}
		if list, ok := tries[0].([]any); ok && len(above) < 4 {
			// A conversion may mix up the items of a list.
			tries = []any{append(slices.Clip(list), full(e.Child, below, avoid, r)), list}
		}
		if n := slices.IndexFunc(tries, func(v any) bool { return from.Validate(v).Admitted() }); n >= 0 {
			value = tries[n]
		}
	}
	return value
}

// merge returns a value with the fields of both. Of lists it merges the first items, and of scalars it takes b's.
func merge(a, b any) any {
	switch b := b.(type) {
	case object:
		o, _ := a.(object)
		merged := object{}
		maps.Copy(merged, o)
		for key, member := range b {
			merged[key] = merge(o[key], member)
		}
		return merged
	case []any:
		if list, _ := a.([]any); len(list) > 0 && len(b) > 0 {
			return append([]any{merge(list[0], b[0])}, b[1:]...)
		}
	}
	return b
}
