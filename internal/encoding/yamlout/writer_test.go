package yamlout_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/yamlout"
)

var pieces = []string{
	" ", " ", " ", "  ", "\n", "\n\n", "\t", "word", "a-rather-long-word-indeed", "x", "é", "日本", "😀", "\u00a0",
	"\u2028", "\uFEFF", "\r", ":", ": ", " #", "#", "-", "- ", "---", "...", "?", "'", `"`, `\`, "{", "[", "*", "%", "|",
	"0", "1", "12", "007", "1e3", ".5", "0x1f", "1_000", "1:30", "2001-01-02", "T03:04:05Z", "true", "No", "~", "null", ".inf", "<<", "=",
}

func randomString(r *rand.Rand) string {
	// A narrow alphabet keeps long strings out of the double-quoted style.
	alphabet := make([]string, 1+r.IntN(6))
	for i := range alphabet {
		alphabet[i] = pieces[r.IntN(len(pieces))]
	}
	alphabet = append(alphabet, "word", " ")[:len(alphabet)+2*r.IntN(2)]
	var b strings.Builder
	for range r.IntN([]int{3, 8, 90}[r.IntN(3)]) {
		b.WriteString(alphabet[r.IntN(len(alphabet))])
	}
	return b.String()
}

func randomValue(r *rand.Rand, depth int) jsonval.Value {
	switch kind := r.IntN(10); {
	case kind == 0:
		floats := []float64{0, -1, 1.5, 1e6, 1500000.5, 1e-7, 1e21, 1 << 63, -(1 << 63), 1 << 64, 3.4028235e38}
		return jsonval.Float(floats[r.IntN(len(floats))])
	case kind == 1:
		return []jsonval.Value{{}, jsonval.Boolean(true), jsonval.Int(r.Int64())}[r.IntN(3)]
	case kind < 6 || depth == 0:
		return jsonval.Str(randomString(r))
	case kind < 8:
		list := jsonval.List()
		for range r.IntN(4) {
			list.Items = append(list.Items, randomValue(r, depth-1))
		}
		return list
	}
	object := jsonval.Obj()
	// The library's order of keys is not transitive for some triples, so pairs are compared.
	for range r.IntN(3) {
		object.Set(randomString(r), randomValue(r, depth-1))
	}
	return object
}

func agree(t *testing.T, v jsonval.Value) {
	t.Helper()
	doc := jsonval.Obj(jsonval.Member{Key: "a", Value: v}, jsonval.Member{Key: "z", Value: jsonval.Int(1)})
	want, err := yaml.Marshal(json.RawMessage(doc.String()))
	if err != nil {
		// The library cannot read back some JSON, such as keys of over 1,024 characters.
		return
	}
	if diff := cmp.Diff(string(want), string(yamlout.Append(nil, doc))); diff != "" {
		t.Fatalf("%s: -library +ours:\n%s", doc, diff)
	}
}

func TestAgreesWithTheLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		agree(t, randomValue(r, 5))
	}
}

func FuzzAgreesWithTheLibrary(f *testing.F) {
	for _, s := range pieces {
		f.Add(s, "k"+s, uint8(3))
	}
	f.Fuzz(func(t *testing.T, text, key string, depth uint8) {
		text, key = strings.ToValidUTF8(text, "?"), strings.ToValidUTF8(key, "?")
		if strings.ContainsRune(text+key, 0x85) {
			t.Skip("the library reads this character in its own JSON as a line break, and loses it")
		}
		v := jsonval.Obj(jsonval.Member{Key: key, Value: jsonval.Str(text)})
		v.Set(text, jsonval.Strs([]string{key}))
		for range depth % 50 {
			v = jsonval.Obj(jsonval.Member{Key: "k", Value: v})
		}
		agree(t, v)
	})
}

func TestRepeatsChangeNoByte(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	copied := 0
	for range 500 {
		stock := []jsonval.Value{randomValue(r, 0), randomValue(r, 3), randomValue(r, 3)}
		plain, sharing, repeats := yamlout.NewWriter(nil), yamlout.NewWriter(nil), yamlout.Repeats[int]{}
		both := func(f func(*yamlout.Writer)) { f(plain); f(sharing) }
		var value func(depth int)
		value = func(depth int) {
			switch choice := r.IntN(5); {
			case depth == 0 || choice == 0:
				i := r.IntN(len(stock))
				stock[i].Write(plain)
				copied++
				repeats.Write(sharing, i, func() { copied--; stock[i].Write(sharing) })
			case choice == 1:
				both((*yamlout.Writer).BeginArray)
				value(depth - 1)
				value(depth - 1)
				both((*yamlout.Writer).EndArray)
			default:
				both((*yamlout.Writer).BeginObject)
				for _, key := range []string{"a", "b", strings.Repeat("c", 70), "two\nlines"} {
					both(func(w *yamlout.Writer) { w.Key(key) })
					value(depth - 1)
				}
				both((*yamlout.Writer).EndObject)
			}
		}
		value(3)
		if diff := cmp.Diff(string(plain.Bytes()), string(sharing.Bytes())); diff != "" {
			t.Fatalf("-written +copied:\n%s", diff)
		}
	}
	if copied < 1000 {
		t.Errorf("only %d values were copied", copied)
	}
}
