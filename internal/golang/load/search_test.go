package load

import (
	"go/build"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// joined returns some of the parts, in any order.
func joined(r *rand.Rand, parts ...string) string {
	var b strings.Builder
	for range r.IntN(8) {
		b.WriteString(parts[r.IntN(len(parts))])
	}
	return b.String()
}

func TestSearchesFindWhatPlainOnesFind(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for _, text := range []string{"a", "J", "aJ", "aJS", "aaJJ", "JaJ", "ayay"} {
		atEndOfWord := regexp.MustCompile(text + `($|[^\pL_])`)
		for range 2000 {
			source := joined(r, "a", "J", "aJ", "S", "ay", "é", "_", " ", "(")
			if got := index([]byte(source), text); got != strings.Index(source, text) {
				t.Fatalf("%q in %q: got the index %d", text, source, got)
			}
			if got := endsWordIn([]byte(source), text); got != atEndOfWord.MatchString(source) {
				t.Fatalf("%q at the end of a word in %q: got %v", text, source, got)
			}
		}
	}
}

func TestNoBuildConstraintIsMissed(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	var excluded, spared int
	for range 5000 {
		source := joined(r, "/*", "*/", "/*/", "\n", "// ", "\npackage a\n", "\n//go:build never\n", "\n// +build never\n\n") + "\npackage p\n"
		c := build.Default
		c.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(source)), nil }
		ok, err := c.MatchFile("", "a.go")
		switch isExcluded := !ok && err == nil; {
		case mayHaveConstraints([]byte(source)):
			if isExcluded {
				excluded++
			}
		case isExcluded:
			t.Fatalf("go/build excludes %q", source)
		default:
			spared++
		}
	}
	if excluded < 500 || spared < 500 {
		t.Errorf("%d files are excluded, and %d spared the reading", excluded, spared)
	}
}
