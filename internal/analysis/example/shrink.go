package example

import (
	"iter"
	"maps"
	"slices"
)

const (
	// maxShrinks bounds the smaller objects that are tried.
	maxShrinks = 1000
	// maxReduced is the size beyond which a list or a map is left whole.
	maxReduced = 200
)

// Shrink drops members and items from an object for as long as a test holds.
func Shrink(o object, holds func(object) bool) object {
	// Each pass goes on where the last drop succeeded, since those before it have failed.
	skip := 0
	for budget := maxShrinks; budget > 0; {
		n, shrunk := 0, false
		for smaller := range Reductions(o) {
			n++
			if n <= skip {
				continue
			}
			budget--
			if holds(smaller.(object)) {
				o, skip, shrunk = smaller.(object), n-1, true
			}
			if shrunk || budget == 0 {
				break
			}
		}
		if !shrunk {
			break
		}
	}
	return o
}

// Reductions yields the values that lack one member or item, the outer ones first. It leaves long lists and maps whole.
func Reductions(value any) iter.Seq[any] {
	return func(yield func(any) bool) {
		o, _ := value.(object)
		list, _ := value.([]any)
		if len(o)+len(list) > maxReduced {
			return
		}
		keys := slices.Sorted(maps.Keys(o))
		for _, key := range keys {
			if !yield(Without(o, key)) {
				return
			}
		}
		for i := range list {
			if !yield(slices.Delete(slices.Clone(list), i, i+1)) {
				return
			}
		}
		for _, key := range keys {
			for smaller := range Reductions(o[key]) {
				if !yield(With(o, key, smaller)) {
					return
				}
			}
		}
		for i, item := range list {
			for smaller := range Reductions(item) {
				if !yield(slices.Replace(slices.Clone(list), i, i+1, smaller)) {
					return
				}
			}
		}
	}
}
