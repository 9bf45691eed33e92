package manifest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

var blockTexts = []string{
	"a: 1\nb:\n  c: x y # z\n  d:\n  - 1.5\n  - e: no\n    f: ~\n  -   'g'\n\n# h\ni:\nj: {}\n",
	"  - a.b/c: \"d # e\"\n    f: [g, \"h\" , -1, 'i',]\n    j: []\n  - http://k:1/#l\n  - --m=n\n",
	"a: |\n  b\n\n    # c\n  d: e\n\nf:\n- |-\n g\n- h: |\n     i\n  # j\n  k: 2024-01-02\n",
	"a:\n    b:\n        - c\n    d: # e\n        0x1: $f\n    true: null\n",
	"a: b é\n  c - d\n\n \n   [e] 'f'\ng:\n- 1\n  2\n- h: 2024-01-02\n   3:04:05\n  # i\nj: |\n  “k”\n",
	"a: 'b: ''c''\n\n  d\\' # e\nf:\n- \"g\\t\\\"h\\\n  \\ é\"\n- i: ''\n  j: ''''\n",
}

func describe(n *yaml.Node) string {
	text := fmt.Sprintf("%d:%d %v %v %s %q [", n.Line, n.Column, n.Kind, n.Style, n.Tag, n.Value)
	for _, child := range n.Content {
		text += describe(child)
	}
	return text + "]"
}

// checkBlock reports whether the fast path takes a text, and then wants the library's tree.
func checkBlock(t *testing.T, text string) bool {
	root := new(blockParser).parse([]byte(text + "\n"))
	if root == nil {
		return false
	}
	documents, err := decodeNodes([]byte(text + "\n"))
	if err != nil || len(documents) != 1 {
		t.Errorf("%q is read, but the library gives %d documents, and %v", text, len(documents), err)
	} else if got, want := describe(root), describe(documents[0].Content[0]); got != want {
		t.Errorf("%q:\n got %s\nwant %s", text, got, want)
	}
	return true
}

func TestFastPathAgreesWithLibrary(t *testing.T) {
	for _, text := range blockTexts {
		if !checkBlock(t, text) {
			t.Errorf("the fast path does not take %q", text)
		}
	}
	pieces := append(strings.Split("{}[]:,-#&*!|>\"'\\ \n  \n0a.?%<=~@`", ""), "- ", ": ", "\n  ", " #", "---", "...", "<<", "|\n", "")
	pieces = append(pieces, "é", "\u0085", "\u00a0", "\uFEFF", "😀")
	r, taken := rand.New(rand.NewPCG(1, 2)), 0
	for range 30000 {
		text := blockTexts[r.IntN(len(blockTexts))]
		for range 1 + r.IntN(3) {
			at := r.IntN(len(text) + 1)
			text = text[:at] + pieces[r.IntN(len(pieces))] + text[min(at+r.IntN(3), len(text)):]
		}
		if checkBlock(t, text) {
			taken++
		}
	}
	if taken < 3000 {
		t.Errorf("the fast path takes only %d damaged texts", taken)
	}
}

func FuzzFastPath(f *testing.F) {
	for _, text := range blockTexts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkBlock(t, text) })
}
