package diff

import (
	"iter"
	"slices"

	"github.com/crdwright/crdwright/internal/valuesearch"
)

// maxShrinks bounds the smaller objects that are tried, and maxShrunkBytes their sum, since an example may have ten thousand items.
const (
	maxShrinks     = 300
	maxShrunkBytes = 100_000
)

// shrink drops members and items from an example for as long as it shows the change.
func (a *attempt) shrink(e *example) {
	budget := min(maxShrinks, maxShrunkBytes/len(valuesearch.Encode(e.object)))
	step := func() bool {
		for _, part := range []*object{&e.object, &e.stored} {
			whole := *part
			for smaller := range reductions(whole) {
				if budget--; budget < 0 {
					break
				}
				if *part = smaller.(object); a.shows(e) {
					return true
				}
			}
			*part = whole
		}
		return false
	}
	for step() {
	}
}

// reductions yields the values that lack one member or item, the outer ones first. It leaves long lists and maps whole.
func reductions(value any) iter.Seq[any] {
	return func(yield func(any) bool) {
		o, _ := value.(object)
		list, _ := value.([]any)
		if len(o)+len(list) > maxEditedSize {
			return
		}
		keys := sortedKeys(o)
		for _, key := range keys {
			if !yield(valuesearch.Without(o, key)) {
				return
			}
		}
		for i := range list {
			if !yield(slices.Delete(slices.Clone(list), i, i+1)) {
				return
			}
		}
		for _, key := range keys {
			for smaller := range reductions(o[key]) {
				if !yield(valuesearch.With(o, key, smaller)) {
					return
				}
			}
		}
		for i, item := range list {
			for smaller := range reductions(item) {
				if !yield(slices.Replace(slices.Clone(list), i, i+1, smaller)) {
					return
				}
			}
		}
	}
}
