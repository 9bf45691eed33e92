package manifest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	sigsyaml "sigs.k8s.io/yaml"
)

// outline returns each document as JSON, and each problem with its position and name.
func outline(text string, o Options) []string {
	var got []string
	for d, problem := range Read("f", iotest.HalfReader(strings.NewReader(text)), o) {
		if problem != nil {
			got = append(got, fmt.Sprint(problem.Range, " ", problem.Name))
			continue
		}
		got = append(got, d.Value.String())
		for _, w := range d.Warnings {
			got = append(got, fmt.Sprint(w.Range, " ", w.Name))
		}
	}
	return got
}

var streams = []struct {
	name, text string
	want       []string
}{
	{"empty documents", "# c\n---\n---\n\n# c\n--- # c\nb: 1.50\na: x\n...\n---\nnull\n--- {c: 1}\n---", []string{`{"b":1.50,"a":"x"}`, `{"c":1}`}},
	{"lone CR", "# c\ra: 1\r", []string{`{"a":1}`}},
	{"indented", "  a:\n        - 1\n  b: |\n    ---\n", []string{`{"a":[1],"b":"---\n"}`}},
	{"JSON stream", "{\"a\":1e3}{\"b\":\"\\u00e9\\/\\\\\"}\n\t{\n\t\"c\": [true, null, {}]\n}\n---\nd: 1\n", []string{`{"a":1e3}`, `{"b":"é/\\"}`, `{"c":[true,null,{}]}`, `{"d":1}`}},
	{"flow", "{a: 1}\n---\n{\"a\": yes}", []string{`{"a":1}`, `{"a":true}`}},
	{"List", "apiVersion: v1\nitems:\n# c\n- a: 1\n  b:\n  - 2\n\n# c\n-\n  a: 2\nkind: List\n---\nz: 1\n", []string{`{"a":1,"b":[2]}`, `{"a":2}`, `{"z":1}`}},
	{"indented List", "kind: List\nitems:\n    - a: 1\n    - items: [{a: 2}]\n---\nitems: []\n---\nitems:\nkind: List\n", []string{`{"a":1}`, `{"a":2}`}},
	{"anchors in a List", "items:\n- a: 0\n- a: &x 1\n- a: 2\n- a: *x\n---\nk: &k 3\nitems:\n- a: *k\n", []string{`{"a":0}`, `{"a":1}`, `{"a":2}`, `{"a":1}`, `{"a":3}`}},
	{"JSON List", "{\"items\": [{\"a\":1},\n {\"a\":2}], \"kind\":\"List\"} {\"items\":[]}", []string{`{"a":1}`, `{"a":2}`}},
	{"duplicates", "a: 1\nb: 2\na: 3\n---\n{\"a\":1,\"a\":2}", []string{`{"a":3,"b":2}`, "f:3:1 duplicatekey", `{"a":2}`, "f:5:8 duplicatekey"}},
	{"bad indentation", "a: 1\n---\na:\n  b:\n    c: 1\n   d: 2\n---\nb: 1\n", []string{`{"a":1}`, "f:6:4 syntax", `{"b":1}`}},
	{"less than the first line", "  a: 1\nb: 2\n", []string{"f:2:1 syntax"}},
	{"tab", "a:\n  b: 1\n\tc: 2\n", []string{"f:3:1 syntax"}},
	{"open quote", "a: 1\nb: \"x\nc: 1\n", []string{"f:2:1 syntax"}},
	{"colon in a value", "a: 1\nb:\n  c: d: e\n", []string{"f:3:3 syntax"}},
	{"unknown anchor", "a: 1\nb: *x\n", []string{"f:2:1 syntax"}},
	{"template", "a: {{ .x }}\n", []string{"f:1:5 syntax"}},
	{"infinity", "a: .inf\n", []string{"f:1:4 syntax"}},
	{"bad item", "items:\n- a: 1\n- a: b: c\n- a: 3\n", []string{`{"a":1}`, "f:3:1 syntax", `{"a":3}`}},
	{"bad JSON", "{\n \"a\": 1\n \"b\": 2\n}", []string{"f:3:2 syntax"}},
	{"cut JSON List", "{\"items\":[{\"a\":1},\n{\"a\":", []string{`{"a":1}`, "f:2:6 syntax"}},
	{"alias to itself", "a: &a [*a]\n", []string{"f:1:8 limit"}},
}

func TestRead(t *testing.T) {
	for _, c := range streams {
		for form, text := range map[string]string{"plain": c.text, "CRLF and BOM": bom + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			if diff := cmp.Diff(c.want, outline(text, Options{})); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", c.name, form, diff)
			}
		}
	}
	if got := outline("\xff\xfea\x00:\x00 \x001\x00", Options{}); !cmp.Equal(got, []string{`{"a":1}`}) {
		t.Errorf("UTF-16 gives %q", got)
	}
}

func TestLimits(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := range 40 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	long, dense := strings.Repeat("x", 3000), strings.Repeat("0,", 301)
	for name, text := range map[string]string{
		"aliases":      laughs,
		"aliased text": "a: &a " + long[:900] + "\nb: [*a, *a, *a]",
		"deep YAML":    "a: " + strings.Repeat("[", 200) + strings.Repeat("]", 200),
		"deep JSON":    strings.Repeat(`{"a":`, 200),
		"large YAML":   "a: " + long,
		"large JSON":   `{"a":"` + long + `"}`,
		"dense JSON":   `{"a":"\"\\","items":{},"b":[` + dense + `0]}`,
		"dense item":   `{"items":[[` + dense + `0]]}`,
		"dense tail":   `{"b":[` + dense[:400] + `0],"items":[],"a":[` + dense[:400] + `0]}`,
		"dense flow":   `{a: [` + dense + `]}`,
		"dense YAML":   "a:\n" + strings.Repeat("-\n", 301),
		"many lines":   "a: 1" + strings.Repeat("\n", 601),
		"large item":   "items:\n- a: " + long,
	} {
		if got := outline(text, Options{Limits: Limits{MaxBytes: 2000, MaxValues: 300, MaxDepth: 100, MaxAliased: 1000}}); len(got) != 1 || !strings.HasSuffix(got[0], NameLimit) {
			t.Errorf("%s gives %.80q", name, got)
		}
	}
	if got := outline(`{"a":"`+dense+`"}`, Options{Limits: Limits{MaxValues: 2}}); len(got) != 1 || !strings.Contains(got[0], dense) {
		t.Errorf("the commas of a string count as values: %.80q", got)
	}
	for _, list := range []string{"items:\n" + strings.Repeat("- a: 1\n", 1000), `{"items":[` + strings.Repeat(`{"a":1},`, 999) + `{"a":1}]}`} {
		if got := outline(list, Options{Limits: Limits{MaxBytes: 100, MaxValues: 5}}); len(got) != 1000 || got[999] != `{"a":1}` {
			t.Errorf("a List is limited as a whole: %d results", len(got))
		}
	}
}

func TestValuesAreReadAsByKubectl(t *testing.T) {
	values := strings.Fields(`y N yes No ON off True "yes" 'on' oN ~ null Null nil 0 -0 +1 012 0o17 08 0x1F 0b11 -0b11 1_000 1.0 1. .5 1e3 1E+3 1e999
		1.5e-7 9223372036854775807 9223372036854775808 18446744073709551616 1:30 2024-01-02 2024-01-02T03:04:05Z 1d 1.2.3 = <<`)
	values = append(values, "", "!!str 1", "!!float 1", `!!int "1"`, "!!bool yes", "!!binary aGk=", "!x 1", "{1: a, yes: b, 1.50: c, 0x10: d}",
		"{a: 1, <<: [{a: 2, b: 2}, {b: 3, c: 3}], c: 4}", ">-\n  a\n  b")
	for _, value := range values {
		data, err := sigsyaml.YAMLToJSON([]byte("a: " + value + "\n"))
		ours := outline("a: "+value, Options{AsSent: true})
		var want, got any
		if err != nil || json.Unmarshal(data, &want) != nil || json.Unmarshal([]byte(ours[0]), &got) != nil || !cmp.Equal(want, got) {
			t.Errorf("%s is read as %s, and by kubectl as %s (%v)", value, ours, data, err)
		}
	}
}

func TestPositions(t *testing.T) {
	for _, c := range []struct{ text, path, want string }{
		{"z: 0\n---\na:\n  b: [x, 'é', yy]\n", "a b 2", "f:4:16 yy"},
		{"a:\n  b:\n    c: 1\n", "a b missing", "f:2:3 b"},
		{"items:\n- a: 1\n- a: \"two\"\n", "a", `f:3:6 "two"`},
		{"k: &k {b: 5}\na:\n  <<: *k\n", "a b", "f:1:11 5"},
		{"{\"items\":[{},\n  {}, {\"a\": [1, 22]}]}", "a 1", "f:2:17 22"},
	} {
		var last *Document
		for d := range Read("f", strings.NewReader(c.text), Options{}) {
			last = d
		}
		if at := last.At(strings.Fields(c.path)...); fmt.Sprint(at, " ", at.Text()) != c.want {
			t.Errorf("%q: %s is at %s %s, want %s", c.text, c.path, at, at.Text(), c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range streams {
		f.Add(c.text)
	}
	f.Fuzz(checkAnyText)
}

func TestDamagedText(t *testing.T) {
	const damage = "{}[]:,-#&*!|>\"'\\ \t\r\n\x00\xff0a."
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := streams[r.IntN(len(streams))].text
		for range 1 + r.IntN(3) {
			at, with := r.IntN(len(text)+1), r.IntN(len(damage))
			text = text[:at] + damage[with:with+r.IntN(2)] + text[min(at+r.IntN(3), len(text)):]
		}
		checkAnyText(t, text)
	}
}

// checkAnyText wants places for all that is read, and valid JSON read as encoding/json reads it.
func checkAnyText(t *testing.T, text string) {
	for d, problem := range Read("f", strings.NewReader(text), Options{Limits: Limits{MaxAliased: 1000}}) {
		if problem != nil {
			_ = problem.Range.Text()
		} else if !json.Valid([]byte(d.Value.String())) || !d.At("a").IsValid() {
			t.Errorf("%q gives %s", text, d.Value)
		}
	}
	var want, got any
	if strings.HasPrefix(text, "{") && len(text) < ObjectLimits.MaxDepth && json.Unmarshal([]byte(text), &want) == nil {
		if _, mayBeList := want.(map[string]any)["items"]; mayBeList || strings.Contains(text, `"items"`) {
			return
		}
		if ours := outline(text, Options{}); json.Unmarshal([]byte(ours[0]), &got) != nil || !cmp.Equal(want, got) {
			t.Errorf("%q gives %s", text, ours)
		}
	}
}
