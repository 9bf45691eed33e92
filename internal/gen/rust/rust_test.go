package rust

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
)

func TestNarrowest(t *testing.T) {
	type keywords = schema.Keywords
	for _, c := range []struct {
		schema keywords
		want   string
		exact  bool
	}{
		{keywords{}, "i64", true},
		{keywords{Format: "int32"}, "i32", true},
		{keywords{Format: "int32", Minimum: new(0.0)}, "u32", false},
		{keywords{Format: "int32", Minimum: new(0.0), Maximum: new(float64(math.MaxUint32))}, "u32", true},
		{keywords{Format: "uint8"}, "i64", true},
		{keywords{Minimum: new(0.0)}, "u64", false},
		{keywords{Minimum: new(0.0), Maximum: new(255.0)}, "u8", true},
		{keywords{Minimum: new(0.0), Maximum: new(256.0)}, "u16", false},
		{keywords{Minimum: new(-1.0), Maximum: new(256.0), ExclusiveMinimum: true, ExclusiveMaximum: true}, "u8", true},
		{keywords{Minimum: new(-0.5), Maximum: new(255.5), ExclusiveMinimum: true, ExclusiveMaximum: true}, "u8", true},
		{keywords{Minimum: new(-1.0), Maximum: new(128.0)}, "i16", false},
		{keywords{Maximum: new(100.0)}, "i64", false},
		{keywords{Minimum: new(-1e30), Maximum: new(1e30)}, "i64", true},
		{keywords{Minimum: new(2.0), Maximum: new(1.0)}, "i64", true},
	} {
		n := &schema.Node{Keywords: c.schema}
		if got, exact := integerType(n).span.narrowest(); got != c.want || exact != c.exact {
			t.Errorf("%s: got %s, %v; want %s, %v", n.JSON(), got, exact, c.want, c.exact)
		}
	}
}

func TestNames(t *testing.T) {
	for _, c := range []struct{ name, field, typ string }{
		{"podCIDRs", "pod_cidrs", "PodCIDRs"},
		{"HTTPRoute", "http_route", "HTTPRoute"},
		{"x-kubernetes-list-type", "x_kubernetes_list_type", "XKubernetesListType"},
		{"ROUND_ROBIN", "round_robin", "RoundRobin"},
		{"gen", "gen_", "Gen"},
		{"self", "self_", "Self_"},
		{"2xx", "n2xx", "N2xx"},
		{"!~", "not_tilde", "NotTilde"},
		{"é", "u00e9", "U00e9"},
		{"", "empty", "Empty"},
	} {
		if field, typ := snake(c.name), typeName(c.name); field != c.field || typ != c.typ {
			t.Errorf("%q: got %s and %s, want %s and %s", c.name, field, typ, c.field, c.typ)
		}
	}
}

// FuzzText holds that any text makes valid names, and documentation in which no line can open code.
func FuzzText(f *testing.F) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), strings.Split("`|```|~~~|\n|\r|\t|    |- |1. |a|B|_|é|\xff|\u202e|http://|>|type", "|")
	for range 300 {
		var b strings.Builder
		for range random.IntN(12) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		f.Add(b.String())
	}
	field, typ := regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*_?$`), regexp.MustCompile(`^([A-Z][A-Za-z0-9]*|Self_)$`)
	code := regexp.MustCompile("^(- )?(\\s|```|~~~|>)|[\r\n\t\u202e]| $")
	f.Fuzz(func(t *testing.T, text string) {
		if name := snake(text); !field.MatchString(name) || isKeyword(name) || !typ.MatchString(typeName(text)) {
			t.Errorf("%q is named %s and %s", text, name, typeName(text))
		}
		for _, line := range docLines(text) {
			if code.MatchString(line) {
				t.Errorf("%q gives the line %q", text, line)
			}
		}
	})
}

func TestOrderOfInputsDoesNotMatter(t *testing.T) {
	generate := func(paths ...string) []gen.File {
		diags := &diag.List{}
		files := Generate(fromfile.Read(fromfile.Sources{Dir: "../../../e2e", Paths: paths}, diags), Options{Crate: "api"}, diags)
		if len(files) == 0 {
			t.Fatal(diags.Sorted())
		}
		return files
	}
	a, b, c := "testdata/builtin/v3-apis_apps_v1.json.gz", "testdata/builtin/v3-apis_networking.k8s.io_v1.json.gz", "rust/testdata/odd"
	text := cmp.Transformer("text", func(data []byte) string { return string(data) })
	if diff := cmp.Diff(generate(a, b, c), generate(c, b, a), text); diff != "" {
		t.Error(diff)
	}
}
