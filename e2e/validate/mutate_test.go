package validate

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

type object = map[string]any

// A slot is a place in an object that holds a value.
type slot struct {
	value  any
	set    func(any)
	remove func()
}

func slotsOf(s slot) []slot {
	slots := []slot{s}
	switch v := s.value.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			slots = append(slots, slotsOf(slot{v[key], func(to any) { v[key] = to }, func() { delete(v, key) }})...)
		}
	case []any:
		for i := range v {
			slots = append(slots, slotsOf(slot{v[i], func(to any) { v[i] = to }, func() { s.set(slices.Delete(slices.Clone(v), i, i+1)) }})...)
		}
	}
	return slots
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

var (
	someStrings = []any{
		"", "a", "b", "web", "Web", "a_b", "a.b/c", "/", "/a//b", "é", "yes", "10", "50%", "1d", "90s", "1e1.5", "2Gi", "Always", "Exact",
		"2026-01-02T03:04:05Z", "2026-01-02t03:04:05z", "2026-02-30", "10.0.0.1", "10.0.0.256", "YQ==", "*.example.com", strings.Repeat("x", 64),
	}
	someNumbers = []any{
		int64(0), int64(1), int64(2), int64(3), int64(-1), int64(10), int64(11), int64(128), int64(65536), int64(1<<31 - 1), int64(1 << 31),
		int64(1<<63 - 1), 0.5, 2.0, 1.0000000001, 1e18, 1e39,
	}
	someOthers = []any{nil, nil, true, false, []any{}, []any{"a"}, []any{nil}, object{}, object{"name": "a"}}
)

// mutant returns a copy of an object with some changes below the given keys, most of them near to what is valid.
func mutant(r *rand.Rand, original object, changes int, keys ...string) object {
	o := runtime.DeepCopyJSON(original)
	for range changes {
		var slots []slot
		for _, key := range keys {
			if v, ok := o[key]; ok {
				slots = append(slots, slotsOf(slot{v, func(to any) { o[key] = to }, func() { delete(o, key) }})...)
			}
		}
		if len(slots) > 0 {
			change(r, pick(r, slots))
		}
	}
	return o
}

func change(r *rand.Rand, s slot) {
	anything := runtime.DeepCopyJSONValue(pick(r, pick(r, [][]any{someStrings, someNumbers, someOthers, someOthers})))
	switch r.IntN(5) {
	case 0:
		s.remove()
		return
	case 1:
		s.set(anything)
		return
	}
	switch v := s.value.(type) {
	case string:
		s.set(pick(r, someStrings))
	case int64, float64:
		s.set(pick(r, someNumbers))
	case bool:
		s.set(!v)
	case object:
		v[pick(r, []string{"extra", "a.b", "Bad Key", "path", "name"})] = anything
	case []any:
		if len(v) > 0 {
			s.set(append(v, runtime.DeepCopyJSONValue(pick(r, v))))
		}
	}
}
