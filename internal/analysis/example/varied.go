package example

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/crdwright/crdwright/internal/api/schema"
)

// awkwardTexts change when code folds their case, trims, splits, escapes or parses them.
var awkwardTexts = []string{
	"25%", "aB", " a ", "a  b", "a,b", "a=b", "a:b", "/a/b/", "a.b-c_d", "a;b|c@d#e?f&g+h%i*", "a\nb\n", `"a\b"`, "é漢", "007",
}

// awkwardNotations are the fractions, signs and ends of durations, quantities, times, addresses and base64.
var awkwardNotations = []string{
	"1s", "1.5s", "1ms", "1ns", "-1s", "1h2m3s", "2562047h",
	"1", "100m", "1n", "-1", "1536Mi", "1000000001", "8E",
	"2024-01-02T03:04:05Z", "2024-01-02T03:04:05.123456+01:00", "1969-12-31T23:59:59.000000Z", "9999-12-31T23:59:59.000000Z",
	"2001:db8::1", "192.0.2.1/24", "/wD+", "https://user@example.com:8443/a%2Fb/?c=d#e",
}

// The sizes of Varied's longest values, where the schema allows more, and its budget for the strings of a pattern.
const (
	longText        = 300
	longestText     = 1 << 15
	longScalarList  = 130
	longObjectList  = 33
	mostEnumMembers = 64
	variedDraws     = 24
	variedMutations = 48
)

// Varied returns a few admitted values of the kinds that code tends to lose, the plainest first: the ends of a range, fractions,
// both forms of an int-or-string, text with case, spaces and separators, and lists that are out of order, repetitive or long.
// For a list or a map they vary the container, and not what lies deeper in it. A struct has none.
func (u *Source) Varied() []any {
	if u.isVaried {
		return u.varied
	}
	var values []any
	switch element := u.element(); {
	case len(u.Schema.Enum) > 0:
		values = u.usable(u.Admitted()[:min(len(u.Admitted()), mostEnumMembers)]...)
	case element != nil && element.Kind == schema.ItemsStep:
		values = u.usable(u.variedLists(element.Child)...)
	case element != nil:
		values = u.usable(u.variedMaps(element)...)
	case u.Schema.PreserveUnknownFields && !u.Schema.IntOrString:
		base, _ := u.Example(0).(object)
		values = u.usable(With(base, "A b", object{"c": []any{"b", "a", int64(1<<53 + 1), 0.1, false}}), "aB", int64(1<<53+1), []any{"b", "a"})
	case !u.isContainer():
		values = slices.Concat(u.variedTexts(), u.variedNumbers())
	}
	u.varied, u.isVaried = values, true
	return values
}

// usable returns the distinct values that the schema admits and the caller can decode.
func (u *Source) usable(values ...any) []any {
	v := &admittedSet{source: u, seen: map[string]bool{}}
	v.offer(values...)
	if u.Decodable == nil || len(v.kept) == 0 {
		return v.kept
	}
	return u.Decodable(v.kept)
}

// variedNumbers returns a few small numbers, and the least and the greatest of those that the search for all values has.
func (u *Source) variedNumbers() []any {
	if !Takes(u.Schema, "integer") {
		return nil
	}
	values := []any{int64(2), int64(-1), 0.5, 0.1, int64(1001), int64(1 << 32), int64(1<<53 + 1)}
	size := func(value any) float64 {
		if n, ok := value.(int64); ok {
			return float64(n)
		}
		return value.(float64)
	}
	if all := u.usable(numbers(u)...); len(all) > 0 {
		slices.SortStableFunc(all, func(a, b any) int { return cmp.Compare(size(a), size(b)) })
		values = append(values, all[len(all)/2], all[len(all)-1], all[0])
	}
	return u.usable(values...)
}

func (u *Source) variedTexts() []any {
	if !Takes(u.Schema, "string") {
		return nil
	}
	values := u.usable(u.padded(awkwardTexts)...)
	// A schema or a decoder that refuses some text wants a notation.
	if len(values) < len(awkwardTexts) {
		values = append(u.usable(u.padded(awkwardNotations)...), values...)
		values = append(values, withNewCharacters(values, u.usable(u.drawnTexts()...))...)
	}
	values = append(values, u.usable(u.padded(slices.Concat(u.Texts, u.words().texts))...)...)
	length := int64(longText)
	if most := u.Schema.MaxLength; most != nil {
		length = min(*most, longestText)
	}
	return append(values, u.usable(strings.Repeat("a", int(max(length, 0))))...)
}

// padded returns texts as values that are no shorter than the schema's minLength. Each keeps its first and last character.
func (u *Source) padded(texts []string) (values []any) {
	for _, text := range texts {
		runes := []rune(text)
		if least := u.Schema.MinLength; least != nil && len(runes) > 0 && int64(len(runes)) < *least && *least <= longestText {
			text = string(runes[:1]) + strings.Repeat("a", int(*least)-len(runes)) + string(runes[1:])
		}
		values = append(values, text)
	}
	return values
}

// drawnTexts is a short run of the thorough search for strings: samples of formats, draws from patterns, and mutations.
func (u *Source) drawnTexts() []any {
	r, texts := u.random(), slices.Clone(OrdinaryTexts)
	for _, text := range u.words().patterns {
		if pattern, err := syntax.Parse(text, syntax.Perl); err == nil {
			for round := range variedDraws {
				texts = append(texts, draw(r, pattern, round))
			}
		}
	}
	// A mutation of a notation that has a decoder may stall that, as a huge exponent does.
	if !u.IsParsed {
		plain := slices.DeleteFunc(slices.Clone(u.Admitted()), func(v any) bool { return KindOf(v) != "string" })
		for i := 0; i < variedMutations && len(plain) > 0; i++ {
			texts = append(texts, mutate(r, pick(r, plain).(string)))
		}
	}
	slices.SortStableFunc(texts, func(a, b string) int { return len(a) - len(b) })
	return u.padded(texts)
}

// withNewCharacters returns each candidate that has a class of character, or a sign, which no string before it has.
func withNewCharacters(known, candidates []any) (chosen []any) {
	seen := map[rune]bool{}
	for i, value := range slices.Concat(known, candidates) {
		before := len(seen)
		for _, c := range value.(string) {
			switch {
			case c > unicode.MaxASCII:
				c = 'é'
			case unicode.IsUpper(c):
				c = 'A'
			case unicode.IsLower(c):
				c = 'a'
			case unicode.IsDigit(c):
				c = '0'
			}
			seen[c] = true
		}
		if i >= len(known) && len(seen) > before {
			chosen = append(chosen, value)
		}
	}
	return chosen
}

func (u *Source) variedLists(item *Source) []any {
	items := item.ascending(3, u.Schema.ListMapKeys)
	lists := [][]any{{items[1], items[0]}, {items[0], items[1]}, {items[0], items[0]}, {items[1], items[0], items[2]}}
	if item.Schema.Type == schema.String {
		lists = append(lists, []any{"", items[0]})
	}
	length := int64(longScalarList)
	if item.isContainer() {
		length = longObjectList
	}
	if least := u.Schema.MinItems; least != nil {
		length = max(length, min(*least, maxFill))
	}
	if most := u.Schema.MaxItems; most != nil {
		length = min(length, *most)
	}
	if length > 3 {
		long := item.Series(int(length), u.Schema.ListMapKeys)
		slices.Reverse(long)
		lists = append(lists, long)
	}
	values := make([]any, len(lists))
	for i, list := range lists {
		values[i] = list
	}
	return values
}

// ascending returns n items for a list, in order. Objects are in that order by each scalar field that they can all have.
func (u *Source) ascending(n int, keys []string) []any {
	items := u.Series(n, keys)
	slices.SortStableFunc(items, func(a, b any) int {
		return cmp.Or(len(Encode(a))-len(Encode(b)), strings.Compare(Encode(a), Encode(b)))
	})
	for _, e := range u.Edges {
		if e.Kind != schema.KeyStep || e.Child.isContainer() {
			continue
		}
		changed := e.Child.ascending(n, nil)
		for i := range changed {
			changed[i] = e.Put(items[i], changed[i])
		}
		if len(u.usable(changed...)) == n {
			items = changed
		}
	}
	return items
}

func (u *Source) variedMaps(element *Edge) []any {
	series := element.Child.Series(3, nil)
	values := []any{object{"1": series[1], "2": series[0], "3": series[2]}, object{"a": series[0], "A": series[1]}}
	// One map has all keys, in case the schema admits any. The others have a key each of the commonest notations.
	all := object{}
	for _, key := range awkwardTexts {
		all[key] = series[0]
	}
	values = append(values, object{"aB": series[0]}, object{"example.com/a-b_c": series[0]}, all)
	if element.Child.Schema.Type == schema.String {
		values = append(values, object{element.Name: ""})
	}
	return values
}
