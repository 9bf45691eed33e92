package config

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"

	"github.com/crdwright/crdwright/internal/diag"
)

// keysOf lists the paths in a document, for a comparison with those that the library decodes.
func keysOf(n Node, path string, into map[string]bool) {
	into[path] = true
	for _, e := range n.Entries() {
		keysOf(e.Value, path+"."+e.Key.Text(), into)
	}
	for _, item := range n.Items() {
		keysOf(item, path+"[]", into)
	}
	n.At().Position()
}

func decodedKeys(v any, path string, into map[string]bool) {
	into[path] = true
	switch v := v.(type) {
	case map[string]any:
		for key, member := range v {
			decodedKeys(member, path+"."+key, into)
		}
	case []any:
		for _, item := range v {
			decodedKeys(item, path+"[]", into)
		}
	}
}

func FuzzTOMLHasTheKeysThatItsDecoderFinds(f *testing.F) {
	f.Add("a.b = [1, [true], {c.d = 'é'}, []]\r\n[[t.rules]]\nx = {}\n[[t.rules]]\n[t.rules.sub]\n\"<<\" = 1.5\n[t]\ny = 2026-01-01")
	f.Add("a = 1\na = 2")
	f.Fuzz(func(t *testing.T, text string) {
		var decoded map[string]any
		err := toml.Unmarshal([]byte(text), &decoded)
		doc, ok := parseTOML(&diag.Source{Text: []byte(text)}, &diag.List{})
		if ok != (err == nil) {
			t.Fatalf("it is read: %v, and the decoder says %v", ok, err)
		}
		got, want := map[string]bool{}, map[string]bool{}
		keysOf(doc, "", got)
		decodedKeys(decoded, "", want)
		if ok && !cmp.Equal(want, got) {
			t.Error(cmp.Diff(want, got))
		}
	})
}
