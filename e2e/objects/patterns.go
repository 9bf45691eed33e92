package objects

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// Patterns returns regular expressions of Go that other engines would misread or refuse, and texts to try them on.
func Patterns(random *rand.Rand, count int) (patterns, texts []string) {
	pieces := strings.Fields(`a k - _ & ~ / . ^ $ * + ? | ( ) (?: (?i) (?s) (?P<n> [ ] [^ { } {2} {,2} {01} {1,} 0-9 a-z \d \w \s \S \W \b \A \z \- \_ \. \] \\ \pL \PN \Q \E` +
		` \n \x{1F600} é 😀 [[:alpha:]] [a-z-_] [\w-.] [a&&b] [~~] [+--] [^\x00-\x{10FFFF}]`)
	for len(patterns) < count {
		var b strings.Builder
		for range 1 + random.IntN(6) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		if _, err := regexp.Compile(b.String()); err == nil {
			patterns = append(patterns, b.String())
		}
	}
	return patterns, []string{"", "a", "aa", "K", "\u212a", "-", "_", "&", "~", ",", "5", "٣", "a\n", "\r", "\v", "\u00a0", "\u2028", "é", "É", "😀", "a{,2}", "a{01}", "]", "\\", "a.k/"}
}

// PatternCRD returns the CRD of the kind Text, whose spec has a string for each pattern: p0, p1 and so on.
func PatternCRD(t testing.TB, patterns []string) string {
	t.Helper()
	properties := map[string]props{}
	for i, pattern := range patterns {
		properties[fmt.Sprint("p", i)] = props{Type: "string", Pattern: pattern}
	}
	spec := encode(t, props{Type: "object", Properties: properties})
	return `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "texts.example.com"},
"spec": {"group": "example.com", "scope": "Cluster", "names": {"kind": "Text", "plural": "texts"}, "versions": [
{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": ` + spec + `}}}}]}}`
}
