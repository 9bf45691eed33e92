package kube

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/jsonval"
)

func envelope(group string, versions int) []byte {
	var list []string
	for i := range versions {
		list = append(list, fmt.Sprintf(`{"name":"v%d","served":true,"storage":%t}`, i+1, i == 0))
	}
	return fmt.Appendf(nil, `{"metadata":{"name":"ws.%s"},"spec":{"group":%[1]q,"scope":"Namespaced","names":{"kind":"W","plural":"ws"},"versions":[%s]}}`,
		group, strings.Join(list, ","))
}

func node(k jsonschema.Keywords, properties ...jsonschema.Property) *jsonschema.Node {
	return &jsonschema.Node{Keywords: k, Properties: properties}
}

func object(name string, schema *jsonschema.Node) *jsonschema.Node {
	return node(jsonschema.Keywords{Type: jsonschema.Object}, jsonschema.Property{Name: name, Schema: schema})
}

func TestRefusalsNameEachVersionThatSharesASchema(t *testing.T) {
	good := object("spec", node(jsonschema.Keywords{Type: jsonschema.String}))
	bad := object("spec", node(jsonschema.Keywords{Type: jsonschema.String, Default: new(jsonval.Int(1))}))
	var got []string
	for i, refusals := range CheckCRDs([]CRD{
		{envelope("example.com", 3), []*jsonschema.Node{bad, good, bad}},
		{envelope("nodot", 1), []*jsonschema.Node{good}},
		{envelope("example.com", 2), []*jsonschema.Node{good, good}},
	}) {
		for _, r := range refusals {
			got = append(got, fmt.Sprint(i, " ", r.Version, " ", r.InSchema, " ", r.Path))
		}
	}
	want := []string{"0 0 true .properties[spec].default", "0 2 true .properties[spec].default", "1 -1 false spec.group"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestOneRefusalDoesNotHideTheNext(t *testing.T) {
	text := func(k jsonschema.Keywords) *jsonschema.Node { k.Type = jsonschema.String; return node(k) }
	spec := node(jsonschema.Keywords{Type: jsonschema.Object, Rules: []jsonschema.Rule{{Rule: "has(self.missing)"}}},
		jsonschema.Property{Name: "a", Schema: text(jsonschema.Keywords{Pattern: "(?=x)"})},
		jsonschema.Property{Name: "b", Schema: text(jsonschema.Keywords{Default: new(jsonval.Int(1))})})
	var got []string
	for _, r := range CheckCRDs([]CRD{{envelope("example.com", 1), []*jsonschema.Node{object("spec", spec)}}})[0] {
		got = append(got, strings.TrimPrefix(r.Path, ".properties[spec]"))
	}
	want := []string{".properties[a].pattern", ".properties[b].default", ".x-kubernetes-validations[0].rule"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// A grower makes schemas that reuse their parts in new contexts, some of which the server refuses.
type grower struct {
	*rand.Rand
	made []*jsonschema.Node
}

func (g *grower) rare() bool { return g.IntN(8) == 0 }

func (g *grower) grow(depth int) *jsonschema.Node {
	if len(g.made) > 0 && g.IntN(3) == 0 {
		return g.made[g.IntN(len(g.made))]
	}
	n := node(jsonschema.Keywords{Type: jsonschema.String, Nullable: g.rare()})
	switch kind := g.IntN(4); {
	case depth == 0 || kind == 0:
		if g.rare() {
			n.Default = new(jsonval.Str("x"))
		}
	case kind == 1:
		n.Type, n.Items = jsonschema.Array, g.grow(depth-1)
		if g.rare() {
			n.ListType, n.ListMapKeys = "map", []string{"a"}
		} else if g.rare() {
			n.ListType = "set"
		}
	default:
		n.Type, n.EmbeddedResource = jsonschema.Object, g.IntN(30) == 0
		for _, name := range []string{"a", "b", "kind"}[:1+g.IntN(3)] {
			n.Properties = append(n.Properties, jsonschema.Property{Name: name, Schema: g.grow(depth - 1)})
			if g.IntN(2) == 0 {
				n.Required = append(n.Required, name)
			}
		}
		if g.rare() {
			rules := []string{"has(self.b)", "self.a == 'x'", "self == oldSelf", "self.a.all(x, self.a.exists(y, x == y))"}
			n.Rules = []jsonschema.Rule{{Rule: rules[g.IntN(len(rules))]}}
		}
	}
	g.made = append(g.made, n)
	return n
}

func TestAbridgingHidesNoRefusal(t *testing.T) {
	refused := 0
	const runs = 400
	for seed := range uint64(runs) {
		g := &grower{Rand: rand.New(rand.NewPCG(seed, 0))}
		schema := object("spec", g.grow(4))
		got := CheckCRDs([]CRD{{envelope("example.com", 1), []*jsonschema.Node{schema}}})[0]
		whole := check{}
		whole.version.Name, whole.version.Storage = "v1", true
		if want := whole.run(schema); len(got) < len(want) || len(want) == 0 && len(got) > 0 {
			t.Fatalf("seed %d: got %v, want %v, for %s", seed, got, want, schema.JSON())
		}
		refused += min(len(got), 1)
	}
	if refused < runs/10 || refused > runs*9/10 {
		t.Errorf("%d of %d schemas are refused, so one side is hardly tested", refused, runs)
	}
}
