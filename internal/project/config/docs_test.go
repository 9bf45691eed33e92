package config

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestMatchesAgreesWithRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	draw := func(alphabet string) string {
		text := make([]byte, r.IntN(6))
		for i := range text {
			text[i] = alphabet[r.IntN(len(alphabet))]
		}
		return string(text)
	}
	for range 5000 {
		pattern, name := draw("a.**"), draw("aab.")
		want := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(name)
		if got := (Text{Value: pattern}).Matches(name); got != want {
			t.Fatalf("%q matches %q: %t, want %t", pattern, name, got, want)
		}
	}
}
