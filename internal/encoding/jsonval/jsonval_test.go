package jsonval

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

func decode(data []byte) (v any) {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	if err := d.Decode(&v); err != nil {
		return err.Error()
	}
	return v
}

// FuzzParse holds Parse and String against encoding/json.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "null", "1 2", "[1,]", `{"b":[1.0,-0,1e400,true,{}],"a":"\u0000\"\\\n\ud800é","b":[[]]}`, "\"\xff\""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := Parse(data)
		if (err == nil) != json.Valid(data) {
			t.Fatalf("Parse: %v", err)
		}
		if diff := cmp.Diff(decode(data), decode([]byte(v.String()))); err == nil && diff != "" {
			t.Error(diff)
		}
	})
}

func TestOrderAndSpellingSurvive(t *testing.T) {
	const text, sorted = `{"b10":1.50,"b9":[{"z":null,"a":1e3}]}`, `{"b9":[{"a":1e3,"z":null}],"b10":1.50}`
	v, _ := Parse([]byte(text))
	var e Encoder
	v.WriteSorted(&e)
	if v.String() != text || string(e.Bytes()) != sorted {
		t.Errorf("got %s, and sorted %s", v, e.Bytes())
	}
	for other, want := range map[string]bool{sorted: true, `{"b10":1.50}`: false, `{"b10":"1.50","b9":[{"z":null,"a":1e3}]}`: false} {
		if w, _ := Parse([]byte(other)); v.Equal(w) != want {
			t.Errorf("Equal(%s) is not %v", other, want)
		}
	}
}

func TestFloatIsSpeltAsByEncodingJSON(t *testing.T) {
	for _, f := range []float64{0, math.Copysign(0, -1), -3, 0.1, 1e-7, 1 << 53, 1 << 63, -1 << 63, 1e21, math.MaxFloat64} {
		if want, _ := json.Marshal(f); Float(f).String() != string(want) {
			t.Errorf("Float(%g) = %s, want %s", f, Float(f), want)
		}
	}
}

func TestCompareKeysAgreesWithYAML(t *testing.T) {
	r, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("aZ0019_-.éè")
	key := func() (text string) {
		for range 1 + r.IntN(4) {
			text += string(alphabet[r.IntN(len(alphabet))])
		}
		return text
	}
	for range 5000 {
		shared := "k" + key()
		a, b := shared+key(), shared+key()
		out, err := yaml.Marshal(map[string]string{a: "one", b: "two"})
		if first := bytes.Index(out, []byte("one")) < bytes.Index(out, []byte("two")); err != nil || a != b && first != (CompareKeys(a, b) < 0) {
			t.Fatalf("CompareKeys(%q, %q) = %d, but YAML has\n%s", a, b, CompareKeys(a, b), out)
		}
	}
}
