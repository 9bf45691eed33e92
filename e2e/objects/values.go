package objects

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

type object = map[string]any

type maker struct {
	*rand.Rand
	style Style
	// matching holds the texts that match each pattern.
	matching map[string][]string
}

func pick[T any](m *maker, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m *maker) resource(s *props, o Object) object {
	content := m.object(s, true)
	meta := object{"name": "a"}
	if o.Stored {
		meta["uid"] = uid
	}
	if m.style == Edges && m.IntN(25) == 0 {
		maps.Copy(meta, pick(m,
			object{"name": "A_"}, object{"name": nil}, object{"name": nil, "generateName": "a-"}, object{"namespace": "a.b"}, object{"label": object{}},
			object{"labels": object{"a": 1}}, object{"labels": object{"a b": "c"}}, object{"labels": object{"a.b/c": "-"}}, object{"creationTimestamp": nil}))
	}
	content["apiVersion"], content["kind"], content["metadata"] = o.Group+"/"+o.Version, o.Kind, meta
	return content
}

// value returns the least that a schema needs. With deep set, it also goes down one random path, and ends that in the maker's style.
func (m *maker) value(s *props, deep bool) any {
	odd := deep && m.style == Edges
	switch {
	case odd && m.IntN(40) == 0:
		// By a fault of its own, the server admits a list where a string has a format.
		wrong := []any{nil, nil, nil, "a", 1, 1.5, true, object{}, []any{}}
		if s.Format != "" {
			wrong = wrong[:len(wrong)-1]
		}
		return pick(m, wrong...)
	case len(s.Enum) > 0 && (!odd || m.IntN(4) > 0):
		return json.RawMessage(pick(m, s.Enum...).Raw)
	case s.XIntOrString && m.IntN(2) == 0, s.Type == "integer":
		return m.integer(s, odd)
	case s.XIntOrString, s.Type == "string":
		return m.text(s, odd)
	case s.Type == "number":
		return float64(m.integer(s, odd)) + pick(m, 0, 0, 0.5)
	case s.Type == "boolean":
		return m.IntN(2) == 0
	case s.Type == "array":
		items := make([]any, m.count(s.MinItems, s.MaxItems, deep))
		for i := range items {
			items[i] = m.value(elementOf(s), deep && i == 0)
		}
		return items
	}
	return m.object(s, deep)
}

func (m *maker) count(least, most *int64, deep bool) int64 {
	n := *cmp.Or(least, new(int64))
	if deep && m.style == Edges && m.IntN(8) == 0 {
		limit := min(*cmp.Or(most, new(int64(2))), 70)
		return pick(m, max(n-1, 0), n, limit, limit+1)
	} else if deep {
		return max(n, 1)
	}
	return n
}

func (m *maker) object(s *props, deep bool) object {
	o, odd := object{}, deep && m.style == Edges
	if element := elementOf(s); element != nil {
		for i := range m.count(s.MinProperties, s.MaxProperties, deep) {
			o[fmt.Sprint("k", i)] = m.value(element, deep && i == 0)
		}
		return o
	}
	for _, name := range s.Required {
		if p := s.Properties[name]; m.style == Plain || m.IntN(2) == 0 || p.Default == nil && (!odd || m.IntN(40) > 0) {
			o[name] = m.value(&p, false)
		}
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Properties)), func(name string) bool {
		return s.Properties["spec"].Type != "" && (name == "apiVersion" || name == "kind" || name == "metadata" && len(s.Properties[name].Properties) == 0)
	})
	if len(names) > 0 && (deep || s.MinProperties != nil && len(o) == 0) {
		name := pick(m, names...)
		o[name] = m.value(new(s.Properties[name]), deep)
	}
	if s.XEmbeddedResource {
		o["apiVersion"], o["kind"], o["metadata"] = "v1", "Pod", object{"name": "a"}
		if odd && m.IntN(3) == 0 {
			maps.Copy(o, pick(m, object{"kind": nil}, object{"metadata": object{"nome": "a"}}, object{"metadata": nil}))
		}
	}
	if odd && m.IntN(40) == 0 || deep && s.XPreserveUnknownFields != nil {
		o["unknown"] = object{"a": []any{1, nil}}
	}
	return o
}

func (m *maker) integer(s *props, odd bool) int64 {
	// Beyond this, the float of a bound does not tell its neighbours apart.
	const exact = 1 << 52
	least, most := int64(max(*cmp.Or(s.Minimum, new(-1.0)), -exact)), int64(min(*cmp.Or(s.Maximum, new(math.Inf(1))), exact))
	if odd {
		return pick(m, least-1, least, most, most+1, 0, math.MinInt32, math.MaxInt32, math.MaxInt32+1, 3_000_000_000, math.MinInt64, math.MaxInt64)
	}
	return min(max(least+1, 1), most)
}

var (
	plainTexts = strings.Fields(`a ab 1 A Ab 1s 1h 1Gi 50% /a a/b example.com a.example.com/b https://example.com v1 v1.2.3 True GET 192.0.2.1 a:1 10MB 1.5 a=b`)
	oddTexts   = []string{"", " ", "a\n", "\r", "é", "😀", "-", "a_b", "A.", "1e3", "٣", "a\u00a0b", "<b>\"\\"}
	// The first of each format is plain.
	formats = map[string][]string{
		"date-time": {
			"2026-01-02T03:04:05Z", "2026-01-02T03:04:05.123456Z", "2026-01-01T00:00:00.1234567891Z", "9999-12-31T23:59:59Z", "9999-12-31T23:59:59.999999-23:59",
			"0000-01-01T00:00:00+01:00", "0001-01-01T00:00:00Z", "2024-02-29t12:00:00z", "2026-02-29T12:00:00Z", "2026-01-02",
		},
		"byte": {"//8=", "aGk=", "aGl=", "aR==", "+/+/", "", "aGk", "a-_="},
		"date": {"2026-01-02", "2026-02-30"},
		"ipv4": {"192.0.2.1", "192.0.2.256", "::1"},
		"uuid": {"01234567-89ab-4def-8123-456789abcdef", "0123456789AB4DEF8123456789ABCDEF", "0123"},
		// JSON Schema lacks these, so they have no invalid value.
		"duration": {"1h", "90s"}, "uri": {"https://example.com"}, "hostname": {"example.com"}, "cidr": {"192.0.2.0/24"},
	}
)

func (m *maker) text(s *props, odd bool) string {
	if texts := formats[s.Format]; texts != nil && odd {
		return pick(m, texts...)
	} else if texts != nil {
		return texts[0]
	}
	least := *cmp.Or(s.MinLength, new(int64))
	if most := min(*cmp.Or(s.MaxLength, new(int64(9))), 5000); odd && m.IntN(3) == 0 {
		return strings.Repeat(pick(m, "a", "a", "1", "😀"), int(pick(m, max(least-1, 0), least, most, most+1)))
	} else if odd && m.IntN(2) == 0 {
		return pick(m, slices.Concat(oddTexts, plainTexts)...)
	}
	texts, known := m.matching[s.Pattern]
	if !known {
		pattern := regexp.MustCompile(s.Pattern)
		texts = slices.DeleteFunc(slices.Clone(plainTexts), func(text string) bool { return !pattern.MatchString(text) })
		m.matching[s.Pattern] = texts
	}
	if len(texts) == 0 || least > 1 {
		return strings.Repeat("a", int(least))
	}
	return pick(m, texts...)
}
