package manifest

import (
	"slices"
	"strconv"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// mergeKeys are the fields by which Kubernetes most often tells the items of a list apart.
var mergeKeys = []string{"name", "containerPort", "mountPath", "port", "type", "key"}

// Follow translates a path in a merged object into the path in one of its parts, such as a patch, whose
// lists may hold other items in another order. It returns the value there, or false and as much of the path as exists.
func Follow(merged, part jsonval.Value, path []string) (keys []string, v jsonval.Value, found bool) {
	for _, step := range path {
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(merged.Items) {
			merged = merged.Items[index]
			index = counterpart(merged, index, part.Items)
			if index < 0 {
				return keys, part, false
			}
			keys, part = append(keys, strconv.Itoa(index)), part.Items[index]
			continue
		}
		child, ok := part.Get(step)
		if !ok {
			return keys, part, false
		}
		keys, part, merged = append(keys, step), child, merged.Lookup(step)
	}
	return keys, part, true
}

// counterpart returns the index of an item in another list, or -1.
func counterpart(item jsonval.Value, index int, items []jsonval.Value) int {
	same := item.Equal
	if i := slices.IndexFunc(mergeKeys, func(key string) bool { return item.Lookup(key).Text != "" }); i >= 0 {
		same = func(other jsonval.Value) bool { return other.Lookup(mergeKeys[i]).Equal(item.Lookup(mergeKeys[i])) }
	}
	if index < len(items) && same(items[index]) {
		return index
	}
	if i := slices.IndexFunc(items, same); i >= 0 || index >= len(items) || item.Lookup("name").Text != "" {
		return i
	}
	return index
}
