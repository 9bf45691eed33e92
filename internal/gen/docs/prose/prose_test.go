package prose

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"
)

func paragraph(lines ...Line) Block { return Block{Line: Join(lines...)} }
func plain(text string) Block       { return paragraph(Plain(text)) }
func code(lines ...string) Block    { return Block{Kind: Preformatted, Code: lines} }
func bullets(items ...Text) Block   { return Block{Kind: List, Items: items} }

func numbers(start int, items ...Text) Block {
	return Block{Kind: List, Ordered: true, Start: start, Items: items}
}

func TestBlocks(t *testing.T) {
	a, b, c, d := plain("a"), plain("b"), plain("c"), plain("d")
	table := Block{Kind: Table, Rows: [][]Line{{Plain("a"), Plain("b")}, {Code("c|d"), nil}}}
	for description, want := range map[string]Text{
		"":                                nil,
		"a\r\nb\r\n\r\nc":                 {plain("a b"), c},
		"a\n   b":                         {plain("a b")},
		"a \\\nb":                         {plain(`a \ b`)},
		"a:\n* b\n  c\n- d":               {plain("a:"), bullets(Text{plain("b c")}, Text{d})},
		"a:\n\t- b\n\t- c\n\nd":           {plain("a:"), bullets(Text{b}, Text{c}), d},
		"* a\n* b\n    * c\n      d\n* d": {bullets(Text{a}, Text{b, bullets(Text{plain("c d")})}, Text{d})},
		"1. a\n  • b\n\n   c\n2) d":       {numbers(1, Text{a, bullets(Text{b}), c}, Text{d})},
		"a\n\n2. b":                       {a, numbers(2, Text{b})},
		"defaults to\n10. It is\n1. It\n+ b\n> 0": {plain("defaults to 10. It is 1. It + b > 0")},
		"*":                                      {plain("*")},
		"a\n\n\tb:\n\t  c\n\nd":                  {a, code("b:", "  c"), d},
		"Config:\n  set:\n  - name: a\nd":        {plain("Config:"), code("set:", "- name: a"), d},
		"As in:\n  - name: a\n    value: b":      {plain("As in:"), code("- name: a", "  value: b")},
		"- a:\n    b":                            {bullets(Text{plain("a: b")})},
		"- a:\n    b: c\n    d: e\n- d":          {bullets(Text{plain("a:"), code("b: c", "d: e")}, Text{d})},
		"```yaml\n- a\n\n- b\n```\nc":            {code("- a", "", "- b"), c},
		"a\n```promql\nup{a=~\"b\"}\n```\nc":     {a, code(`up{a=~"b"}`), c},
		"~~~html\n<b>\n```\n~~~\nc":              {code("<b>", "```"), c},
		"As in: ```yaml\na: b\n```\nc":           {plain("As in:"), code("a: b"), c},
		"```\nnever closed":                      {code("never closed")},
		"a\n\n# b\n\n# c\nd":                     {a, paragraph(Line{{Text: "b", Strong: true}}), plain("# c d")},
		"c\n| a | b |\n|---|--|\n| `c\\|d` |\nd": {c, table, d},
	} {
		if diff := cmp.Diff(want, Parse(description)); diff != "" {
			t.Errorf("%q: -want +got:\n%s", description, diff)
		}
	}
}

func TestSpans(t *testing.T) {
	bare := func(url string) Line { return Link(url, url) }
	for description, want := range map[string]Line{
		"a `b` ``c`d`` `e":              Join(Plain("a "), Code("b"), Plain(" "), Code("c`d"), Plain(" `e")),
		"**Note:** _a_, *`b`*":          {{Text: "Note:", Strong: true}, {Text: " "}, {Text: "a", Emphasis: true}, {Text: ", "}, {Text: "b", Code: true, Emphasis: true}},
		"(see https://a.org/b#c).":      Join(Plain("(see "), bare("https://a.org/b#c"), Plain(").")),
		"<https://a.org/_b_>":           bare("https://a.org/_b_"),
		"https://a.org/Größe。b":         Join(Link("https://a.org/Größe", "https://a.org/Gr%C3%B6%C3%9Fe"), Plain("。b")),
		"(https://a.org/b_(c)?d[]=e)":   Join(Plain("("), Link("https://a.org/b_(c)?d[]=e", "https://a.org/b_%28c%29?d%5B%5D=e"), Plain(")")),
		"https://a.{b}.org/<c>.":        Join(Code("https://a.{b}.org/<c>"), Plain(".")),
		"これは**重要**です":                   {{Text: "これは"}, {Text: "重要", Strong: true}, {Text: "です"}},
		"http://host:port":              Code("http://host:port"),
		"[x] [RFC\n1](https://a.org/1)": Join(Plain("[x] "), Link("RFC 1", "https://a.org/1")),
		"[a](https://a.org/(ö))":        Link("a", "https://a.org/%28%C3%B6%29"),
		"a\x00":                         Plain("a\uFFFD"),
		`https://a.org/"onclick="f() x`: Join(bare("https://a.org/"), Plain(`"onclick="f() x`)),
	} {
		if diff := cmp.Diff(Text{paragraph(want)}, Parse(description)); diff != "" {
			t.Errorf("%q: -want +got:\n%s", description, diff)
		}
	}
}

func TestWhatOnlyLooksLikeMarkupStaysText(t *testing.T) {
	for _, text := range []string{
		`"*" or "*"`, "*.example.com and foo.*", "2*3*4", "1.*.*-a-*.*.*.", "*a/*b",
		"0 * * * *", "*/5 and */10", "__name__ and __address__", "_http._tcp",
		`^[a-z]([-a-z0-9]*[a-z0-9])?(\.[a-z]*)*$`, `\* \\ &amp; &#60;`, "[a](javascript:f()) <b>a</b> <a@b.c>", "[a]: b",
		"a  b\u3000c", "---",
	} {
		if diff := cmp.Diff(Text{plain(text)}, Parse(text)); diff != "" {
			t.Errorf("%q: -want +got:\n%s", text, diff)
		}
	}
}

func TestIsRightToLeft(t *testing.T) {
	for text, want := range map[string]bool{"Name הוא שם `a b c d`": true, "هذا Kubernetes": true, "The word שלום": false, "Größe": false} {
		if got := ParseLine(text).IsRightToLeft(); got != want {
			t.Errorf("%q is right to left: %t", text, got)
		}
	}
}

func TestRepetitionIsCheap(t *testing.T) {
	for _, piece := range []string{"- ", "[", "[a](http://", "*a ", "a* ", "http://a(", "|a\n|-\n", "```a\n", "  a\n", "`a``"} {
		start := time.Now()
		if Parse(strings.Repeat(piece, 10000)); time.Since(start) > 20*time.Second {
			t.Errorf("%q takes %v", piece, time.Since(start))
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

func spansOf(t Text) (l Line) {
	for _, b := range t {
		l = append(append(l, b.Line...), Span{Text: strings.Join(b.Code, " ")})
		for _, item := range b.Items {
			l = append(l, spansOf(item)...)
		}
		for _, row := range b.Rows {
			l = append(l, Join(row...)...)
		}
	}
	return l
}

// checkParse holds that no word is lost, that no control character or other kind of address gets through,
// and that a description without markup reads as the Markdown parser would read it.
func checkParse(t *testing.T, description string) {
	l := spansOf(Parse(description))
	for _, s := range l {
		if s.URL != "" && (!strings.HasPrefix(strings.ToLower(s.URL), "http") || strings.ContainsAny(s.URL, "\"'<>()[]{}|$ `")) {
			t.Errorf("%q has a link to %q", description, s.URL)
		}
	}
	// The target of a link, the language of a fence and a cell beyond the last column are not shown.
	mayHide := strings.Contains(description, "](http") || strings.Contains(description, "](<http") ||
		strings.Contains(description, "```") || strings.Contains(description, "~~~") ||
		strings.Contains(description, "-") && strings.Contains(description, "|")
	got := l.String()
	if strings.Count(got, "q") != strings.Count(description, "q") && !mayHide || strings.ContainsFunc(got, unicode.IsControl) {
		t.Errorf("%q is read as %q", description, got)
	}
	if text := Printable(description); !hasMarkup(text) {
		if diff := cmp.Diff(parseMarkdown(text), paragraphs(text)); diff != "" {
			t.Errorf("%q: -Markdown +paragraphs:\n%s", description, diff)
		}
	}
	ParseLine(description)
}

func TestRandomDescriptions(t *testing.T) {
	pieces := []string{
		"q", "q", "q:", ": ```", " ", "  ", "\n", "\n", "\n\n", "\t", "- ", "* ", "+ ", "1. ", "2) ", "100. ",
		"*", "**", "_", "`", "```", "~~~",
		"[", "]", "(", ")", "](http://q", "http://q", "|", "\n|-|\n", `\`, "# ", "<", ">", "ö", "\u3000", "\r",
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var b strings.Builder
		for range r.IntN(12) {
			b.WriteString(pieces[r.IntN(len(pieces))])
		}
		checkParse(t, b.String())
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a\n- b\n\n  c\n1. d", "```\na", "`` ` `` [a](https://a.org) http://b.", "\xff\x00\u2028\t[`"} {
		f.Add(seed)
	}
	f.Fuzz(checkParse)
}
