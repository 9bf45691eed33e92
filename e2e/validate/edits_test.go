package validate

// This file changes one field of a built-in object at a time, guided by the server's own OpenAPI document.

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// A class is a kind of change.
type class string

const (
	classSample  class = "sample"
	classCase    class = "case"
	classRemoval class = "removal"
	classInteger class = "integer"
	classValue   class = "any value"
	classEnum    class = "enum"
	className    class = "name"
	classRepeat  class = "repeat"
	classRelated class = "related field"
)

// An edit is a sample with one change.
type edit struct {
	object object
	class  class
	// sample, path and value say what has changed, and field is the type and the name of that field.
	sample, path, value, field string
	refusal                    error
}

func (e edit) String() string { return fmt.Sprintf("%s with %s=%.200s", e.sample, e.path, e.value) }

func nameOf(o object) string { return fmt.Sprint(o["kind"], "/", o["metadata"].(object)["name"]) }

// removed stands for the absence of a field.
const removed = "(removed)"

func newEdit(class class, sample object, path []string, value any) edit {
	o := runtime.DeepCopyJSON(sample)
	var parent any = o
	for _, key := range path[:len(path)-1] {
		if i, err := strconv.Atoi(key); err == nil {
			parent = parent.([]any)[i]
		} else {
			parent = parent.(object)[key]
		}
	}
	parent.(object)[path[len(path)-1]] = value
	if value == removed {
		delete(parent.(object), path[len(path)-1])
	}
	return edit{object: o, class: class, sample: nameOf(sample), path: strings.Join(path, "."), value: string(must(json.Marshal(value)))}
}

// A site is a field that a value inside a sample has, or could have.
type site struct {
	sample object
	path   []string
	// field is the name of the type and of the field.
	field  string
	schema *definition
	value  any
	isSet  bool
}

func (s site) edit(class class, value any) edit {
	e := newEdit(class, s.sample, s.path, value)
	e.field = s.field
	return e
}

// sites leaves out the fields that choose the address of the request.
func (c *cluster) sites(samples []object) (all []site) {
	var visit func(sample object, path []string, v any, d *definition)
	visit = func(sample object, path []string, v any, d *definition) {
		if items, ok := v.([]any); ok && d.Items != nil {
			for i, item := range items {
				visit(sample, append(slices.Clip(path), strconv.Itoa(i)), item, d.Items)
			}
		}
		name := strings.TrimPrefix(d.Ref, "#/definitions/")
		members, ok := v.(object)
		if !ok || name == "" {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(c.definitions[name].Properties)) {
			s := site{sample: sample, path: append(slices.Clip(path), key), field: name + "." + key,
				schema: c.definitions[name].Properties[key]}
			s.value, s.isSet = members[key]
			if !slices.Contains([]string{"apiVersion", "kind", "metadata.namespace"}, strings.Join(s.path, ".")) {
				all = append(all, s)
				visit(sample, s.path, s.value, s.schema)
			}
		}
	}
	for _, sample := range samples {
		visit(sample, nil, sample, &definition{Ref: c.types[kindOf(sample)]})
	}
	return all
}

var (
	someIntegers = []any{
		int64(-1 << 63), int64(-1<<31 - 1), int64(-1 << 31), int64(-1), int64(0), int64(1), int64(2), int64(31), int64(101), int64(256),
		int64(512), int64(599), int64(3601), int64(65535), int64(65536), int64(86401), int64(1e9 + 1), int64(1<<31 - 1), int64(1 << 31),
		int64(1<<32 + 1), int64(1<<63 - 1),
	}
	someNames = []string{
		"", "a", "webApp", "my_name", "a.b", "a-", "-a", "a--b", "3a", "8080", "a b", " a", "a/b", "a/b/c", "example.com/a", "a:b",
		"a=b", "*",
		"*.a", ".", "..", "../a", "/a", "/a/../b", "é", "10.0.0.1", "127.0.0.1", "10.0.0.0/8", "::1", "0", "-1", "0%", "50%", "150%",
		"100m",
		"prometheus-metrics", "system-a", strings.Repeat("x", 53), strings.Repeat("x", 64), strings.Repeat("x", 254),
	}
)

// exhaustiveEdits returns each sample, and samples without one field or with one of someIntegers in an integer.
func (c *cluster) exhaustiveEdits(samples []object) (edits []edit) {
	for _, sample := range samples {
		edits = append(edits, edit{object: sample, class: classSample, sample: nameOf(sample)})
	}
	// A field is tried once at each place, however many samples have it there.
	seen := map[string]bool{}
	for _, s := range c.sites(samples) {
		place := s.field + " in " + s.path[max(len(s.path)-2, 0)]
		if !s.isSet || seen[place] {
			continue
		}
		seen[place], edits = true, append(edits, s.edit(classRemoval, removed))
		if _, ok := s.value.(int64); ok {
			for _, n := range someIntegers {
				edits = append(edits, s.edit(classInteger, n))
			}
		}
	}
	return edits
}

// A mutation makes the changes of one class.
type mutation struct {
	class class
	fits  func(site) bool
	value func(site) any
}

// randomEdits returns up to count different changes of each class.
func (c *cluster) randomEdits(samples []object, count int) (edits []edit) {
	r, sites, seen := rand.New(rand.NewPCG(*seed, 2)), c.sites(samples), map[string]bool{}
	for _, m := range mutations(r, sites) {
		fitting := slices.DeleteFunc(slices.Clone(sites), func(s site) bool { return !m.fits(s) })
		for range count {
			s := pick(r, fitting)
			e := s.edit(m.class, m.value(s))
			if key := kindOf(s.sample) + e.String(); !seen[key] {
				seen[key], edits = true, append(edits, e)
			}
		}
	}
	return edits
}

func mutations(r *rand.Rand, sites []site) []mutation {
	// elsewhere holds the values that each field has in any sample.
	elsewhere := map[string][]any{}
	for _, s := range sites {
		if items, isList := s.value.([]any); s.isSet && (!isList || len(items) > 0) {
			elsewhere[s.field] = append(elsewhere[s.field], s.value)
		}
	}
	enumOf := func(s site) []any {
		if s.schema.Items != nil {
			return s.schema.Items.Enum
		}
		return s.schema.Enum
	}
	isSet := func(s site) bool { return s.isSet }
	isAny := func(site) bool { return true }
	return []mutation{
		{classValue, isAny, func(site) any {
			return pick(r, pick(r, [][]any{someStrings, someNumbers, someIntegers, someOthers,
				{object{"a": 1.5}, object{"a": nil}, []any{int64(-1)}}}))
		}},
		{classValue, isSet, func(s site) any {
			holder := mutant(r, object{"value": s.value}, 1+r.IntN(2), "value")
			return holder["value"]
		}},
		{classEnum, func(s site) bool { return enumOf(s) != nil || isWord(s.value) }, func(s site) any {
			words := slices.DeleteFunc(slices.Concat(enumOf(s), elsewhere[s.field]), func(v any) bool { _, ok := v.(string); return !ok })
			word := pick(r, words).(string)
			word = pick(r, []string{word, word, word, word, strings.ToLower(word), word + "s", ""})
			if s.schema.Items != nil {
				items, _ := s.value.([]any)
				return append(slices.Clone(items[:r.IntN(len(items)+1)]), word)
			}
			return word
		}},
		{className, func(s site) bool { return holdsText(s.value) }, func(s site) any { return renamed(r, s.value) }},
		{className, func(s site) bool { return s.schema.Type == "string" }, func(site) any { return pick(r, someNames) }},
		{classRepeat, func(s site) bool { items, _ := s.value.([]any); return len(items) > 0 }, func(s site) any {
			items := s.value.([]any)
			item := runtime.DeepCopyJSONValue(pick(r, pick(r, []any{items, pick(r, elsewhere[s.field])}).([]any)))
			// A copy under another name may still repeat a port or a path.
			if members, ok := item.(object); ok && members["name"] != nil && r.IntN(2) == 0 {
				members["name"] = "copy"
			}
			return append(slices.Clone(items), item)
		}},
		{classRelated, func(s site) bool { return elsewhere[s.field] != nil }, func(s site) any { return pick(r, elsewhere[s.field]) }},
		{classRelated, func(s site) bool { return s.isSet && elsewhere[s.field] != nil }, func(s site) any {
			return pick(r, []any{removed, emptied(s), pick(r, elsewhere[s.field])})
		}},
		{classRelated, func(s site) bool { return s.schema.Type != "string" && !s.isSet }, emptied},
	}
}

// isWord reports whether a value looks like a constant. OpenAPI lacks the enum of many.
func isWord(v any) bool {
	text, _ := v.(string)
	return len(text) > 1 && 'A' <= text[0] && text[0] <= 'Z'
}

// emptied returns the least value of a field's type, or the opposite of a boolean.
func emptied(s site) any {
	if s.schema.Type == "boolean" {
		return s.value != true
	}
	return map[string]any{"string": "", "integer": int64(0), "array": []any{}, "object": object{}, "": object{}}[s.schema.Type]
}

// holdsText reports whether a value is a string, or a list or a map of scalars.
func holdsText(v any) bool {
	isNested := func(v any) bool {
		_, isObject := v.(object)
		_, isList := v.([]any)
		return isObject || isList
	}
	switch v := v.(type) {
	case []any:
		return len(v) > 0 && !slices.ContainsFunc(v, isNested)
	case object:
		return len(v) > 0 && !slices.ContainsFunc(slices.Collect(maps.Values(v)), isNested)
	}
	_, isText := v.(string)
	return isText
}

// renamed puts one of someNames in place of a string, an item, a key or a member's value.
func renamed(r *rand.Rand, v any) any {
	name := pick(r, someNames)
	switch v := runtime.DeepCopyJSONValue(v).(type) {
	case []any:
		v[r.IntN(len(v))] = name
		return v
	case object:
		key := pick(r, slices.Sorted(maps.Keys(v)))
		if r.IntN(2) == 0 {
			v[name] = v[key]
		} else {
			v[key] = name
		}
		return v
	}
	return name
}
