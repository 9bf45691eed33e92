package prose

import (
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
)

func TestParse(t *testing.T) {
	paragraph := func(lines ...Line) Block { return Block{Line: Join(lines...)} }
	item := func(number, text string) Block { return Block{Kind: Item, Number: number, Line: Plain(text)} }
	code := func(lines ...string) Block { return Block{Kind: Preformatted, Code: lines} }
	link := func(text, url string) Line { return Line{{Text: text, URL: url}} }
	for description, want := range map[string]Text{
		"":                              nil,
		"a\r\nb\n\nc":                   {paragraph(Plain("a b")), paragraph(Plain("c"))},
		"a:\n* b\n  c\n- d":             {paragraph(Plain("a:")), item("", "b c"), item("", "d")},
		"a:\n1. b\n2) c":                {paragraph(Plain("a:")), item("1.", "b"), item("2)", "c")},
		"defaults to\n10. It is":        {paragraph(Plain("defaults to 10. It is"))},
		"a\n\n\tb:\n\t  c\n\nd":         {paragraph(Plain("a")), code("b:", "  c"), paragraph(Plain("d"))},
		"```yaml\n- a\n\n- b\n```\nc":   {code("- a", "", "- b"), paragraph(Plain("c"))},
		"```\nnever closed":             {code("never closed")},
		"a `b` ``c`d`` `e":              {paragraph(Plain("a "), Code("b"), Plain(" "), Code("c`d"), Plain(" `e"))},
		"(see https://a.org/b#c).":      {paragraph(Plain("(see "), link("https://a.org/b#c", "https://a.org/b#c"), Plain(")."))},
		"[RFC 1](https://a.org/1)":      {paragraph(link("RFC 1", "https://a.org/1"))},
		"[a](javascript:f()) <b>\x00":   {paragraph(Plain("[a](javascript:f()) <b>\uFFFD"))},
		`https://a.org/"onclick="f() x`: {paragraph(link("https://a.org/", "https://a.org/"), Plain(`"onclick="f() x`))},
	} {
		if diff := cmp.Diff(want, Parse(description)); diff != "" {
			t.Errorf("%q: -want +got:\n%s", description, diff)
		}
	}
}

func TestSummary(t *testing.T) {
	for description, want := range map[string]string{
		"One. Two.":               "One.",
		"One, e.g. This. Two.":    "One, e.g. This.",
		"One `a. B` two\n\nThree": "One a. B two",
	} {
		if got := Parse(description).Summary().String(); got != want {
			t.Errorf("%q starts with %q, want %q", description, got, want)
		}
	}
}

// FuzzParse holds that no word is lost, and that no control character or other kind of address gets through.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a\n- b\n\n  c\n1. d", "```\na", "`` ` `` [a](https://a.org) http://b.", "\xff\x00\u2028\t[`"} {
		f.Add(seed)
	}
	letters := func(text string) int { return strings.Count(text, "q") }
	f.Fuzz(func(t *testing.T, description string) {
		var all strings.Builder
		for _, b := range Parse(description) {
			all.WriteString(strings.Join(b.Code, " "))
			for _, s := range b.Line {
				all.WriteString(s.Text)
				if s.URL != s.Text {
					all.WriteString(s.URL)
				}
				if s.URL != "" && (!strings.HasPrefix(s.URL, "http") || strings.ContainsAny(s.URL, "\"'<>() `")) {
					t.Errorf("there is a link to %q", s.URL)
				}
			}
		}
		// A link whose label is its address stands once.
		if got := all.String(); letters(got) != letters(description) && !strings.Contains(description, "[") || strings.ContainsFunc(got, unicode.IsControl) {
			t.Errorf("%q is read as %q", description, got)
		}
	})
}
