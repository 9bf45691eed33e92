package conversion

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api/schema"
)

// A leaf is a scalar of an object. keys lead to it, and path is that of its schema.
type leaf struct {
	keys  []string
	path  schema.Path
	value any
}

func isEmpty(value any) bool {
	o, isObject := value.(object)
	list, isList := value.([]any)
	return value == nil || value == "" || isObject && len(o) == 0 || isList && len(list) == 0
}

// isMarker reports whether a schema is that of a struct without fields, which says something by being there.
func isMarker(n *schema.Node) bool {
	return n != nil && n.Type == schema.Object && len(n.Properties) == 0 &&
		n.AdditionalProperties == nil && n.AllowsAdditional == nil && !n.PreserveUnknownFields
}

// present is the value of a leaf whose schema isMarker. Its JSON is {}.
type present struct{}

// leavesOf returns the scalars of an object by their keys. It leaves out the object's type and metadata, and the fields that are
// empty, since Go does not keep those apart from missing ones. With byKey, it sorts the lists whose order means nothing.
func leavesOf(o object, root *schema.Node, byKey bool) map[string]leaf {
	all := map[string]leaf{}
	var visit func(value any, n *schema.Node, keys []string, path schema.Path)
	visit = func(value any, n *schema.Node, keys []string, path schema.Path) {
		down := func(child any, key string, step schema.Step) {
			below, at := n.Lookup(schema.Path{step}), path
			// What lies below the schema's end counts for the field above.
			if below != nil {
				at = path.With(step)
			}
			visit(child, below, append(slices.Clip(keys), key), at)
		}
		switch v := value.(type) {
		case object:
			if len(v) == 0 && isMarker(n) {
				all[strings.Join(keys, "\x00")] = leaf{keys, path, present{}}
			}
			for key, member := range v {
				if n.Property(key) != nil {
					down(member, key, schema.Key(key))
				} else {
					down(member, key, schema.Step{Kind: schema.ValuesStep})
				}
			}
		case []any:
			if byKey && n != nil && (n.ListType == "set" || n.ListType == "map") {
				v = sorted(v, n.ListMapKeys)
			}
			for i, item := range v {
				down(item, strconv.Itoa(i), schema.Step{Kind: schema.ItemsStep})
			}
		default:
			isElement := n != nil && path[len(path)-1].Kind != schema.KeyStep
			if !isEmpty(v) || v == "" && isElement {
				all[strings.Join(keys, "\x00")] = leaf{keys, path, v}
			}
		}
	}
	for key, member := range o {
		if key != "apiVersion" && key != "kind" && key != "metadata" {
			visit(member, root.Property(key), []string{key}, schema.Path{schema.Key(key)})
		}
	}
	return all
}

func sorted(items []any, keys []string) []any {
	identity := func(item any) string {
		if o, ok := item.(object); ok && len(keys) > 0 {
			var values []any
			for _, key := range keys {
				values = append(values, o[key])
			}
			item = values
		}
		return example.Encode(item)
	}
	return slices.SortedStableFunc(slices.Values(items), func(a, b any) int { return strings.Compare(identity(a), identity(b)) })
}

// A difference is a leaf before and after. One of the values may be nil.
type difference struct {
	leaf
	after any
}

// differences compares two objects of a schema, in the order of their keys.
func differences(before, after object, root *schema.Node, byKey bool) (ds []difference) {
	old, now := leavesOf(before, root, byKey), leavesOf(after, root, byKey)
	both := maps.Clone(now)
	maps.Copy(both, old)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if old[key].value != now[key].value {
			ds = append(ds, difference{leaf{both[key].keys, both[key].path, old[key].value}, now[key].value})
		}
	}
	return ds
}

// valueAt returns the scalar at some keys, or nil.
func valueAt(value any, keys []string) any {
	for _, key := range keys {
		list, _ := value.([]any)
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(list) {
			value = list[i]
		} else {
			o, _ := value.(object)
			value = o[key]
		}
	}
	switch value.(type) {
	case object, []any:
		return nil
	}
	return value
}

// edited returns a value with another at some keys, or without that one if it is nil.
func edited(value any, keys []string, to any) any {
	if len(keys) == 0 {
		return to
	}
	if list, ok := value.([]any); ok {
		i, _ := strconv.Atoi(keys[0])
		if item := edited(list[i], keys[1:], to); item != nil {
			return slices.Replace(slices.Clone(list), i, i+1, item)
		}
		return slices.Delete(slices.Clone(list), i, i+1)
	}
	o, _ := value.(object)
	if member := edited(o[keys[0]], keys[1:], to); member != nil {
		return example.With(o, keys[0], member)
	}
	return example.Without(o, keys[0])
}
