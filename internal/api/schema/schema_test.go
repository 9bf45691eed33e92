package schema

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

func TestPathString(t *testing.T) {
	for want, path := range map[string]Path{
		"":                    nil,
		".spec.ports[0].name": {Key("spec"), Key("ports"), {IndexStep, "0"}, Key("name")},
		".ports[*].tags.*":    {Key("ports"), {Kind: ItemsStep}, Key("tags"), {Kind: ValuesStep}},
		`.labels["a.b/c"]`:    {Key("labels"), Key("a.b/c")},
		`["*"][""]["a\nb"]`:   {Key("*"), Key(""), Key("a\nb")},
	} {
		if got := path.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPathInTellsIndicesFromKeys(t *testing.T) {
	v := jsonval.Obj(jsonval.Member{Key: "0", Value: jsonval.List(jsonval.Obj())})
	if got, want := PathIn(nil, v, []string{"0", "0", "1"}).String(), ".0[0].1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func sample() *Node {
	text := &Node{Keywords: Keywords{Type: String, Docs: Docs{Description: `a "quoted" <word>`}}}
	return &Node{Keywords: Keywords{Type: Object}, Properties: []Property{
		{"labels", &Node{Keywords: Keywords{Type: Object}, AdditionalProperties: text}},
		{"names", &Node{Keywords: Keywords{Type: Array}, Items: text, Not: &Node{Keywords: Keywords{MaxItems: new(int64(0))}}}},
	}}
}

func TestWalkAndLookupAgree(t *testing.T) {
	root := sample()
	var got []string
	root.Walk(func(path Path, n *Node) bool {
		got = append(got, path.String()+":"+n.Type)
		if isJunctor := n.Type == ""; (root.Lookup(path) == n) == isJunctor {
			t.Errorf("Lookup(%s) gives another node than Walk", path)
		}
		return true
	})
	if diff := cmp.Diff([]string{":object", ".labels:object", ".labels.*:string", ".names:array", ".names:", ".names[*]:string"}, got); diff != "" {
		t.Error(diff)
	}
	if n := root.Lookup(Path{Key("absent"), Key("below")}); n != nil {
		t.Errorf("an absent property has the schema %s", n.JSON())
	}
}

func TestSizesEqualThoseOfEncodingJSON(t *testing.T) {
	root := sample()
	root.Title = "é \u2028 \u2029"
	for c := range rune(utf8.RuneSelf) {
		root.Title += string(c)
	}
	root = root.With(root.Title, &Node{})
	var decoded any
	if err := json.Unmarshal(root.JSON(), &decoded); err != nil {
		t.Fatal(err)
	}
	sent, _ := json.Marshal(decoded)
	if got, want := (Sizes{}).Of(root), len(sent); got != want {
		t.Errorf("got %d bytes, want %d", got, want)
	}
}

func TestShortenCutsBetweenLetters(t *testing.T) {
	const doc = "これは名前です。Größe und Maß. 長い説明"
	for limit := range len(doc) + 1 {
		short := Shorten(doc, limit)
		if !utf8.ValidString(short) || !strings.HasPrefix(doc, strings.TrimSuffix(short, "...")) || len(short) > limit+len("...") {
			t.Errorf("%d: %q", limit, short)
		}
	}
	if got := Shorten(doc, 28); got != "これは名前です。" {
		t.Errorf("the first sentence is %q", got)
	}
}

func FuzzParsePath(f *testing.F) {
	for _, text := range []string{"spec.ports[*].name", `.labels["a.b/c"]`, ".a[0].*", "a[]", `[""]`, `["\x"]`, "a..b"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []Path{{Key(text)}, {Key("a"), Key(text), {Kind: ItemsStep}}} {
			if again, ok := ParsePath(path.String()); !ok || !slices.Equal(again, path) {
				t.Errorf("%s is read as %#v", path, again)
			}
		}
		if path, ok := ParsePath(text); ok {
			if again, ok := ParsePath(path.String()); !ok || !slices.Equal(again, path) {
				t.Errorf("%q is read as %s, and that as %s", text, path, again)
			}
		}
	})
}
