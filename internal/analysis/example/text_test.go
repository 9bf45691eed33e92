package example

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube"
)

func FuzzDrawMatches(f *testing.F) {
	for _, pattern := range []string{
		`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`, `^(0|(\d+(ms|s|m|h)){1,4})$`, `(?i)^get|put$`, `^[^\s/]{3,}\.\p{Greek}+$`, `^.{70}$`, `^((a*)*)*$`, ``,
	} {
		f.Add(pattern, uint64(1))
	}
	// Assertions in the middle, empty classes and surrogates can make a drawing miss.
	mayMiss := regexp.MustCompile(`(?s)([^[]|\\\[)\^|\$.|\\[bBAzx]|\[\^.*\\[SDW]|\{Cs\}`)
	f.Add(`^}\[^r`, uint64(0))
	f.Add(`[2\s0]A0\pC000000*`, uint64(124))
	f.Fuzz(func(t *testing.T, pattern string, seed uint64) {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return
		}
		parsed, _ := syntax.Parse(pattern, syntax.Perl)
		r := rand.New(rand.NewPCG(seed, 0))
		for round := range 100 {
			text := draw(r, parsed, round)
			if !re.MatchString(text) && !mayMiss.MatchString(pattern) {
				t.Fatalf("%q does not match", text)
			}
			if changed := mutate(r, text); !utf8.ValidString(changed) {
				t.Fatalf("%q became %q, which JSON cannot hold", text, changed)
			}
		}
	})
}

func TestDrawReachesEveryBranch(t *testing.T) {
	parsed, _ := syntax.Parse(`^(a|b[0-1]?|c{2,3})$`, syntax.Perl)
	r := rand.New(rand.NewPCG(1, 0))
	var got []string
	for round := range draws {
		got = append(got, draw(r, parsed, round))
	}
	slices.Sort(got)
	if diff := cmp.Diff([]string{"a", "b", "b0", "b1", "cc", "ccc"}, slices.Compact(got)); diff != "" {
		t.Error(diff)
	}
}

func TestMagnify(t *testing.T) {
	for text, want := range map[string]string{
		"1.5e-8915450": "1.5e-999999999", "1h2m": "1h999999999m", "1e4303882746": "1e999999999", "a": "a", "999999999": "999999999",
	} {
		if got, changed := Magnify(text); got != want || changed != (text != want) {
			t.Errorf("%q gives %q, %v; want %q", text, got, changed, want)
		}
	}
}

func TestEachFormatHasAnOrdinaryText(t *testing.T) {
	for _, format := range []string{
		"bsonobjectid", "uri", "email", "hostname", "ipv4", "ipv6", "cidr", "mac", "uuid", "uuid3", "uuid4", "uuid5", "isbn", "isbn10", "isbn13",
		"creditcard", "ssn", "hexcolor", "rgbcolor", "byte", "date", "duration", "date-time", "k8s-short-name", "k8s-long-name",
	} {
		part, err := kube.NewValueValidator(&schema.Node{Keywords: schema.Keywords{Type: schema.String, Format: format}})
		if err != nil {
			t.Fatal(err)
		}
		if part.Validate("\x00 ?").Admitted() {
			t.Errorf("the server does not know the format %s", format)
		}
		if !slices.ContainsFunc(OrdinaryTexts, func(text string) bool { return part.Validate(text).Admitted() }) {
			t.Errorf("no text has the format %s", format)
		}
	}
}

func TestVocabularyOfARule(t *testing.T) {
	v := &vocabulary{names: map[string]bool{}}
	v.addRule(`self.__namespace__ == 'a b' && self.x__dash__y.matches("^\\d+$") || self.z.matches(r'\w') && size(self.list) > 2`)
	for _, name := range []string{"namespace", "x-y", "z", "list"} {
		if !v.names[name] {
			t.Errorf("%s is not among the names", name)
		}
	}
	if diff := cmp.Diff([]any{[]string{"a b"}, []string{`^\d+$`, `\w`}, []float64{2, 3, 1}}, []any{v.texts, v.patterns, v.numbers}); diff != "" {
		t.Error(diff)
	}
}
