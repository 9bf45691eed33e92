package diff

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube"
)

// candidates yields values for the end of the trail, the likeliest first.
func (a *attempt) candidates() iter.Seq[any] {
	source := a.source
	switch {
	case a.values != nil:
		return slices.Values(a.values)
	case a.duplicate:
		return slices.Values(a.duplicates())
	case a.pruned == nil && a.constraint == nil:
		return slices.Values([]any{realize(source, &prove.PartialValue{Size: -1}, nil)})
	}
	partial, steering := a.answer.Candidate, a.trail.Old
	if a.pruned != nil {
		partial = &prove.PartialValue{Size: -1, Fields: map[string]*prove.PartialValue{a.prunedKey(): {Size: -1}}}
	} else {
		steering = a.constraint.Schema
	}
	return func(yield func(any) bool) {
		start := []any{realize(source, partial, nil)}
		if a.answer.Stored != nil {
			start = slices.Insert(start, 0, realize(source, a.answer.Stored, nil))
		}
		for _, value := range start {
			if !yield(value) {
				return
			}
		}
		if source == nil {
			slices.Values(example.EveryKind())(yield)
			return
		}
		if text, ok := start[len(start)-1].(string); ok {
			start = append(start, stretched(source.Examples(), utf8.RuneCountInString(text))...)
		} else if partial.Size > maxEditedSize {
			// No small edit gets there from elsewhere, and each edit of this one would take as long to check.
			return
		}
		steered := source.Steered(steering)
		steered.Around(slices.Concat(start, source.Examples(), steered.Admitted()))(yield)
	}
}

// stretched pads strings to a length, since the prover knows nothing of the formats that they have.
func stretched(examples []any, length int) (texts []any) {
	for _, example := range examples {
		text, _ := example.(string)
		if more := length - utf8.RuneCountInString(text); text != "" && more > 0 {
			texts = append(texts, text+strings.Repeat("a", more), strings.Repeat("a", more)+text, strings.Repeat("0", more)+text, text+strings.Repeat("a", more+3-(length+3)%4))
			if before, after, ok := strings.Cut(text, "."); ok {
				texts = append(texts, before+"."+strings.Repeat("0", more)+after)
			}
		}
	}
	return texts
}

// duplicates returns lists that hold an item twice, or two items that differ in nothing but one field that is no new key.
func (a *attempt) duplicates() (lists []any) {
	edge := a.source.Edge(schema.Step{Kind: schema.ItemsStep})
	if edge == nil {
		return nil
	}
	base, _ := a.source.Example(0).([]any)
	rest, items := base[min(len(base), 2):], edge.Child
	for _, item := range items.Examples() {
		lists = append(lists, append([]any{item, item}, rest...))
	}
	for _, e := range items.Edges {
		if e.Kind == schema.KeyStep && !slices.Contains(a.trail.New.ListMapKeys, e.Name) {
			values := e.Child.Series(2, nil)
			lists = append(lists, append([]any{e.Put(items.Example(0), values[0]), e.Put(items.Example(0), values[1])}, rest...))
		}
	}
	return lists
}

// The most items or members of a list or a map in an example, and in one that is edited further.
const (
	maxSize       = 100_001
	maxEditedSize = 64
)

// maxValues bounds all the values in such a list, of which a request could hardly hold more.
const maxValues = 5 * maxSize

// realize returns a value that follows a partial value, and elsewhere is like base or else like the source's example. The source may be nil.
func realize(source *example.Source, partial *prove.PartialValue, base any) any {
	if partial.Scalar != nil {
		return kube.Unstructured(*partial.Scalar)
	}
	if base == nil && source != nil {
		base = source.Example(0)
	}
	if list, ok := base.([]any); ok {
		return realizeList(source, partial, list)
	}
	o, isObject := base.(object)
	if !isObject && len(partial.Fields) == 0 && base == nil {
		return "a"
	} else if !isObject && len(partial.Fields) == 0 {
		return base
	}
	o = maps.Collect(maps.All(o))
	for _, name := range sortedKeys(partial.Fields) {
		if field := partial.Fields[name]; field == nil {
			delete(o, name)
		} else {
			o[name] = realize(childOf(source, schema.Key(name)), field, o[name])
		}
	}
	for i, element := range partial.Elements {
		o[entryKey(i)] = realize(childOf(source, schema.Step{Kind: schema.ValuesStep}), element, nil)
	}
	if source != nil && partial.Size <= maxSize {
		fill(o, source, partial)
	}
	return o
}

func childOf(source *example.Source, step schema.Step) *example.Source {
	if e := source.Edge(step); e != nil {
		return e.Child
	}
	return nil
}

func entryKey(i int) string {
	if i == 0 {
		return "a"
	}
	return "a" + strconv.Itoa(i)
}

// fill adds members to an object until it has the partial value's size.
func fill(o object, source *example.Source, partial *prove.PartialValue) {
	for _, e := range source.Edges {
		_, isGiven := partial.Fields[e.Name]
		if int64(len(o)) < partial.Size && e.Kind == schema.KeyStep && !isGiven && o[e.Name] == nil {
			o[e.Name] = e.Child.Example(0)
		}
	}
	if source.Schema.Child(schema.Step{Kind: schema.ValuesStep}) == nil {
		return
	}
	for i := 0; int64(len(o)) < partial.Size; i++ {
		if o[entryKey(i)] == nil {
			o[entryKey(i)] = realize(childOf(source, schema.Step{Kind: schema.ValuesStep}), &prove.PartialValue{Size: -1}, nil)
		}
	}
}

func realizeList(source *example.Source, partial *prove.PartialValue, base []any) []any {
	items := childOf(source, schema.Step{Kind: schema.ItemsStep})
	size := int(partial.Size)
	if partial.Size < 0 || partial.Size > maxSize {
		size = len(base)
	}
	if items == nil || float64(size)*items.LeastSize() > maxValues {
		return base
	}
	list := append([]any{}, items.Series(max(size, len(partial.Elements)), source.Schema.ListMapKeys)...)
	for i, element := range partial.Elements {
		list[i] = realize(items, element, list[i])
	}
	return list
}
