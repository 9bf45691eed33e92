package example

import (
	"bytes"
	"encoding/json"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube"
)

// Values are JSON as the server holds it: nil, bool, int64, float64, string, []any and map[string]any.
// None is changed once it is made.
type object = map[string]any

// Encode returns a value as the server would send it.
func Encode(value any) string {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	// No value holds an infinity or a NaN.
	_ = e.Encode(value)
	return strings.TrimSuffix(b.String(), "\n")
}

// EveryKind returns small values of each JSON kind.
func EveryKind() []any {
	return []any{
		"a", int64(1), true, object{}, []any{}, "1", "", int64(0), int64(-1), 0.5, false,
		[]any{"a"}, []any{int64(1)}, []any{int64(-1)}, []any{object{}}, []any{nil},
		object{"a": "a"}, object{"a": int64(1)}, object{"a": object{}}, object{"1": nil},
	}
}

// KindOf returns the schema type of a value, or "null".
func KindOf(value any) string {
	switch value.(type) {
	case bool:
		return "boolean"
	case int64:
		return "integer"
	case float64:
		return "number"
	case string:
		return "string"
	case []any:
		return "array"
	case object:
		return "object"
	}
	return "null"
}

// Takes reports whether a schema is meant for values of a kind.
func Takes(n *schema.Node, kind string) bool {
	if n.IntOrString {
		return kind == "integer" || kind == "string"
	}
	t := n.Type
	return t == "" || t == kind || t == "number" && kind == "integer"
}

// random returns the source's own generator, so that its values do not depend on which other sources there are.
func (u *Source) random() *rand.Rand {
	h := fnv.New64()
	h.Write(u.Digest.Sum[:])
	return rand.New(rand.NewPCG(u.Seed, h.Sum64()))
}

// An admittedSet collects the distinct values that a source's schema admits.
type admittedSet struct {
	source *Source
	seen   map[string]bool
	kept   []any
}

func (v *admittedSet) offer(values ...any) {
	for _, value := range values {
		text := Encode(value)
		// The server drops or defaults a null unless the schema allows it.
		if v.seen[text] || value == nil && !v.source.Schema.Nullable {
			continue
		}
		v.seen[text] = true
		if kube.HoldsHugeQuantity(value) && kube.ParsesQuantities(v.source.Schema) {
			continue
		}
		if v.source.Validate(value).Admitted() {
			v.kept = append(v.kept, value)
		}
	}
}

// Admitted returns values that the source's own schema admits, the plainest first.
func (u *Source) Admitted() []any {
	if u.drawn {
		return u.admitted
	}
	v := &admittedSet{source: u, seen: map[string]bool{}}
	if u.Schema.Default != nil {
		v.offer(kube.Unstructured(*u.Schema.Default))
	}
	for _, member := range u.Schema.Enum {
		v.offer(kube.Unstructured(member))
	}
	if u.Schema.Example != nil {
		v.offer(kube.Unstructured(*u.Schema.Example))
	}
	switch {
	case len(u.Schema.Enum) > 0:
	case u.isContainer():
		v.offerContainers()
	default:
		if Takes(u.Schema, "integer") {
			v.offer(numbers(u)...)
		}
		if Takes(u.Schema, "string") {
			v.offerTexts()
		}
		if u.Schema.Type == "" && !u.Schema.IntOrString {
			v.offerUnknownKeys(object{})
		}
	}
	v.offer(EveryKind()...)
	v.offer(nil)
	u.admitted, u.drawn = v.kept, true
	return u.admitted
}

// numbers returns small numbers, and those about the schema's bounds and the ends of machine words.
// It has no large fractions: that servers before 1.36 take them for integers is a limit, not a finding.
func numbers(u *Source) []any {
	near := []float64{1, 0, 2, 3, -1, 10, 100}
	for _, bound := range []*float64{u.Schema.Minimum, u.Schema.Maximum} {
		if bound != nil {
			near = append(near, *bound, math.Floor(*bound)+1, math.Ceil(*bound)-1)
		}
	}
	if u.Schema.Minimum != nil && u.Schema.Maximum != nil {
		near = append(near, *u.Schema.Minimum/2+*u.Schema.Maximum/2)
	}
	near = append(near, u.words().numbers...)
	for _, bits := range []int{7, 8, 15, 16, 31, 32, 53, 63, 64, 128, 1023} {
		edge := math.Ldexp(1, bits)
		near = append(near, edge-1, edge, -edge, -edge-1)
	}
	if step := u.Schema.MultipleOf; step != nil && *step > 0 {
		for _, n := range slices.Clone(near) {
			near = append(near, math.Ceil(n / *step)**step, math.Floor(n / *step)**step)
		}
	}
	var values []any
	for _, n := range near {
		switch whole := n == math.Trunc(n); {
		case math.IsInf(n, 0):
		case whole && math.Abs(n) < 1<<63:
			values = append(values, int64(n))
		case whole || Takes(u.Schema, "number"):
			values = append(values, n)
		}
	}
	return append(values, int64(math.MaxInt64), int64(math.MinInt64), 1.5, -0.5, math.SmallestNonzeroFloat64)
}

// How many strings are drawn from each pattern, and how many are made by mutation, in a thorough search.
const (
	draws     = 400
	mutations = 1200
)

func (v *admittedSet) offerTexts() {
	u, r := v.source, v.source.random()
	// A few strings suffice as examples.
	enough := func() bool { return !u.Thorough && len(v.kept) >= 4 }
	var stock []string
	offer := func(text string) {
		if enough() {
			return
		}
		before := len(v.kept)
		v.offer(text)
		if least := u.Schema.MinLength; least != nil && text != "" && *least < 1<<20 {
			if last, _ := utf8.DecodeLastRuneInString(text); utf8.RuneCountInString(text) < int(*least) {
				v.offer(text + strings.Repeat(string(last), int(*least)-utf8.RuneCountInString(text)))
			}
		}
		if len(v.kept) > before {
			stock = append(stock, v.kept[len(v.kept)-1].(string))
		}
	}
	for _, text := range slices.Concat(u.Texts, u.words().texts, OrdinaryTexts) {
		offer(text)
	}
	for _, text := range u.words().patterns {
		// A rule's literal need not be a pattern.
		if pattern, err := syntax.Parse(text, syntax.Perl); err == nil {
			for round := 0; round < draws && !enough(); round++ {
				offer(draw(r, pattern, round))
			}
		}
	}
	if !u.Thorough || len(stock) == 0 {
		return
	}
	if most := u.Schema.MaxLength; most != nil && *most > 0 && *most < 1<<16 {
		offer(strings.Repeat("9", int(*most)))
	}
	plainest := stock[:min(len(stock), 16)]
	for range mutations {
		// Half of the mutations start from the plainest strings.
		offer(mutate(r, pick(r, pick(r, [][]string{plainest, stock}))))
	}
	for _, text := range plainest {
		magnified, _ := Magnify(text)
		offer(magnified)
	}
}
