package verify

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/testmod"
)

func crd(kind, spec string) string {
	return `---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ` + strings.ToLower(kind) + `s.example.com},
 spec: {group: example.com, scope: Cluster, names: {kind: ` + kind + `, plural: ` + strings.ToLower(kind) + `s},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: ` + spec + `}}}}]}}
`
}

// unitOf returns a search, and the unit of a schema that has no Go type, and so needs no probe.
func unitOf(t *testing.T, spec string) (*search, *unit) {
	t.Helper()
	kinds := fromfile.CRDsIn([]byte(crd("Widget", spec)))
	if len(kinds) != 1 {
		t.Fatalf("this is no schema: %s", spec)
	}
	validator, err := kube.NewValueValidator(kinds[0].Versions[0].Schema.Property("spec"))
	if err != nil {
		t.Fatal(err)
	}
	s, u := &search{known: map[unitKey]*unit{}}, &unit{ValueValidator: validator}
	s.add(u)
	return s, u
}

func TestEqualSchemasAreOneUnit(t *testing.T) {
	s, u := unitOf(t, `{type: object, properties: {
	  a: {type: string}, b: {type: string, description: other words}, c: {type: string, maxLength: 1}, d: {type: array, items: {type: string}}}}`)
	a, b, c, d := u.edges[0].child, u.edges[1].child, u.edges[2].child, u.edges[3].child
	if a != b || a == c || d.element().child != a {
		t.Error("units are not shared by what their schemas admit")
	}
	if !slices.Equal(s.units, []*unit{a, c, d, u}) {
		t.Error("a unit does not follow those within it")
	}
}

func TestNumbersReachTheBoundsAndTheEndsOfWords(t *testing.T) {
	s, u := unitOf(t, `{type: integer, minimum: -5, exclusiveMinimum: true}`)
	got := s.admitted(u)
	for value, want := range map[int64]bool{-5: false, -4: true, math.MaxUint8 + 1: true, math.MaxInt32 + 1: true, math.MaxInt64: true} {
		if slices.Contains(got, any(value)) != want {
			t.Errorf("%d is among the values: %v", value, !want)
		}
	}
}

func TestEverySeedTriesAHugeExponent(t *testing.T) {
	for seed := range uint64(10) {
		s, u := unitOf(t, `{type: string, pattern: '^[0-9]+(e-?[0-9]+)?$'}`)
		source := s.source(u)
		source.Seed, source.Thorough = seed, true
		if !slices.Contains(source.Admitted(), any("1e-999999999")) {
			t.Errorf("the seed %d does not", seed)
		}
	}
}

func TestAStallIsConfirmedWithALargerNumberFirst(t *testing.T) {
	for problem, want := range map[Problem][]any{Hangs: {"1e-999999999", "1e-8915450"}, Undecodable: {"1e-8915450"}} {
		var got []any
		for _, m := range (&suspect{problem: problem, samples: []sample{{value: "1e-8915450"}}}).toConfirm() {
			got = append(got, m.value)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", problem, got, want)
		}
	}
}

func TestRepair(t *testing.T) {
	const fields = `type: object, properties: {mode: {type: string}, size: {type: integer}, url: {type: string}}`
	for _, c := range []struct{ rule, want string }{
		{"self.url != 'b'", `{"url":"a"}`},
		{"has(self.mode) && self.mode == 'remote'", `{"mode":"remote","url":"a"}`},
		{"has(self.size) && self.size > 4711", `{"size":4712,"url":"a"}`},
		// The pinned value must stay, even if it is all that stands in the way.
		{"!has(self.url)", ""},
	} {
		s, u := unitOf(t, `{`+fields+`, x-kubernetes-validations: [{rule: "`+c.rule+`"}]}`)
		got, ok := s.source(u).Repair(object{"url": "a"}, s.source(u).Edges[2:])
		if ok != (c.want != "") || ok && encode(got) != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.rule, encode(got), ok, c.want)
		}
	}
}

func TestExampleMeetsTheKeywords(t *testing.T) {
	s, u := unitOf(t, `{type: object, required: [ports], properties: {
	  unneeded: {type: string},
	  ports: {type: array, minItems: 2, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name],
	    items: {type: object, required: [name], properties: {name: {type: string, pattern: "^p-[0-9]{3}$"}}}}}}`)
	if got := s.example(u, 0); !u.Validate(got).Admitted() || len(got.(object)) != 1 {
		t.Errorf("got %s", encode(got))
	}
}

func TestPairSaysWhatItSkips(t *testing.T) {
	dir := testmod.FromFiles(t, map[string]string{
		"v1/widget.go": testmod.Widget, "v1/spec.go": "package v1\ntype WidgetSpec struct{}\ntype GadgetSpec struct{}\n",
		"v1/gadget.go": strings.ReplaceAll(testmod.Widget, "Widget", "Gadget"),
	})
	diags := &diag.List{}
	p := project.Load(project.Options{Dir: dir, Patterns: []string{"./v1"}, Config: &config.File{}}, diags)
	crds := strings.NewReader(crd("Widget", "{type: object}") + crd("Site", "{type: object}"))
	s := Pair(fromfile.Read(fromfile.Sources{Paths: []string{"-"}, Stdin: crds}, diags), p, diags)
	if diags.HasErrors() || len(s.Kinds) != 1 || s.Kinds[0].Decl.Name != "Widget" {
		t.Errorf("paired %v, with %v", s.Kinds, diags.Sorted())
	}
	want := []string{"Site example.com/v1: none of the packages declares it", "example.com/m/v1.Gadget: none of the CRDs has it"}
	var got []string
	for _, d := range s.Skipped {
		got = append(got, d.Message)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
