package celrule

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMentions(t *testing.T) {
	for rule, want := range map[string]Mentions{
		`self.size > 3 && self.mode != 'self.fake'`:        {Fields: []string{"size", "mode"}, Strings: []string{"self.fake"}, Numbers: []float64{3}},
		`self.?a__dash__b.orValue("") == r'\d' // self.x`:  {Fields: []string{"a-b"}, Strings: []string{"", `\d`}},
		`has(self.__namespace__) || 1.5 < double(2u)`:      {Fields: []string{"namespace"}, Numbers: []float64{1.5, 2}},
		`self.all(x, x.matches('^a$') || matches(x, "b"))`: {Patterns: []string{"^a$", "b"}},
		`self.broken(`: {},
	} {
		if diff := cmp.Diff(&want, MentionsOf(rule)); diff != "" {
			t.Errorf("%s:\n%s", rule, diff)
		}
	}
}

func TestAsSizeTest(t *testing.T) {
	for rule, want := range map[string]string{
		`self.name != ''`:               "size(self.name) > 0",
		`has(self.a) && '' == self.a.b`: "size(self.a.b) == 0",
		`self.name != "''"`:             "",
		`self != `:                      "",
	} {
		if got, ok := AsSizeTest(rule); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, %v; want %q", rule, got, ok, want)
		}
	}
}
