package example

import (
	"iter"
	"slices"
	"strconv"

	"github.com/crdwright/crdwright/internal/api/schema"
)

// Around yields the values at the start, and then ever more distant edits of them. The schema need not admit them.
func (u *Source) Around(start []any) iter.Seq[any] {
	return func(yield func(any) bool) {
		var queue []any
		seen := map[string]bool{}
		offer := func(values []any) bool {
			for _, value := range values {
				if text := Encode(value); !seen[text] {
					seen[text], queue = true, append(queue, value)
					if !yield(value) {
						return false
					}
				}
			}
			return true
		}
		for more, round := offer(start), 0; more && len(queue) > 0; round++ {
			from := queue[0]
			queue = queue[1:]
			edited := u.edits(from, nil, nil, 0)
			if round == 0 {
				edited = append(edited, u.withOtherTexts(from, u.words(), 0)...)
			}
			if list, _ := from.([]any); mayGrow(list, u.words()) {
				edited = append(edited, append(slices.Clip(list), list[0]))
			}
			more = offer(edited)
		}
	}
}

// withOtherTexts returns the values that have a string of some common notation in one place that the words mention.
func (u *Source) withOtherTexts(value any, words *vocabulary, depth int) (values []any) {
	if !u.isContainer() {
		v := &admittedSet{source: u, seen: map[string]bool{}}
		for _, text := range slices.Concat(words.texts, OrdinaryTexts) {
			v.offer(text)
		}
		return v.kept
	}
	for _, e := range u.Edges {
		if depth > 3 || e.Kind == schema.KeyStep && !words.names[e.Name] {
			continue
		}
		child, present := e.Get(value)
		if !present {
			child = e.Child.Example(0)
		}
		for _, other := range e.Child.withOtherTexts(child, words, depth+1) {
			values = append(values, e.Put(value, other))
		}
	}
	return values
}

// Series returns n values for the items of a list. They differ if the schema has that many, in the keys if there are any.
func (u *Source) Series(n int, keys []string) []any {
	var values []any
	if u.isContainer() {
		values = u.containerSeries(n, keys)
	} else {
		values = u.scalarSeries(n)
	}
	for i := 0; len(values) < n; i++ {
		values = append(values, u.Example(i))
	}
	return values[:n]
}

func (u *Source) scalarSeries(n int) []any {
	v := &admittedSet{source: u, seen: map[string]bool{}}
	v.offer(u.Examples()...)
	for _, example := range u.Examples() {
		// A numbering that the schema keeps refusing is given up.
		for i, misses := 1, 0; len(v.kept) < n && misses < 64; i++ {
			before := len(v.kept)
			switch example := example.(type) {
			case int64:
				v.offer(example + int64(i))
			case string:
				v.offer(example + strconv.Itoa(i))
				if len(v.kept) == before {
					v.offer(example + letters(i))
				}
			}
			if len(v.kept) == before {
				misses++
			}
		}
	}
	if len(v.kept) < n {
		v.offer(slices.DeleteFunc(slices.Clone(u.Steered(u.Schema).Admitted()), func(value any) bool { return !Takes(u.Schema, KindOf(value)) })...)
	}
	return v.kept
}

// letters writes a number in base 26, with the digits a to z.
func letters(n int) (text string) {
	for ; n > 0; n /= 26 {
		text = string(rune('a'+n%26)) + text
	}
	return text
}

// containerSeries varies one field: a key, or else a required one.
func (u *Source) containerSeries(n int, keys []string) (longest []any) {
	if len(keys) == 0 {
		keys = u.Schema.Required
	}
	for _, key := range keys {
		e := u.Edge(schema.Key(key))
		if e == nil || e.Child.isContainer() || len(longest) >= n {
			continue
		}
		var values []any
		for _, value := range e.Child.scalarSeries(n) {
			values = append(values, e.Put(u.Example(0), value))
		}
		if len(values) > len(longest) {
			longest = values
		}
	}
	return longest
}
