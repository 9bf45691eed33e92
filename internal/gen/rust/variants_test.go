package rust

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestVariantNames(t *testing.T) {
	for values, want := range map[string]string{
		"steady blink":                       "Steady Blink",
		"replace Replace REPLACE":            "ReplaceLowercase Replace REPLACE",
		"round-robin round_robin roundRobin": "RoundMinusRobin RoundUnderscoreRobin RoundRobinCamelCase",
		"Other other":                        "OtherLiteral OtherLowercase",
		"self Self":                          "SelfLowercase SelfPascalCase",
		"+1 -1 1":                            "Plus1 Minus1 N1Literal",
		"a-b A-B":                            "AMinusBLowercase AMinusBUppercase",
	} {
		names, _ := variantNames(strings.Fields(values), nil)
		var got []string
		for value := range strings.FieldsSeq(values) {
			got = append(got, names[value])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", values, got, want)
		}
	}
}

// TestVariantsKeepTheirValues adds values one by one. A name may pass only to the value that is spelt so, and that is reported.
func TestVariantsKeepTheirValues(t *testing.T) {
	pieces := []string{"a", "A", "b", "B", "-", "_", ".", " ", "1", "é", "Other", "self"}
	for seed := range uint64(200) {
		random, before := rand.New(rand.NewPCG(seed, 1)), map[string]string{}
		var values []string
		for range 25 {
			value := ""
			for range random.IntN(4) {
				value += pieces[random.IntN(len(pieces))]
			}
			if !slices.Contains(values, value) {
				values = append(values, value)
			}
			names, contested := variantNames(values, nil)
			random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
			if again, _ := variantNames(values, nil); !maps.Equal(names, again) {
				t.Fatalf("seed %d: the order matters: %q and %q", seed, names, again)
			}
			now := map[string]string{otherVariant: "any other"}
			for value, name := range names {
				old, existed := before[name]
				if _, twice := now[name]; twice || existed && old != value && (name != value || !slices.Contains(contested, old)) {
					t.Fatalf("seed %d: %s stood for %q, and stands for %q in %q", seed, name, old, value, names)
				}
				now[name] = value
			}
			before = now
		}
	}
}
