package kube

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/schema"
)

// kind returns one with a version for each schema.
func kind(group string, schemas ...*schema.Node) *api.Kind {
	k := &api.Kind{Name: "ws." + group, Group: group, Scope: api.Namespaced, Names: api.Names{Kind: "W", Plural: "ws"}}
	for i, n := range schemas {
		k.Versions = append(k.Versions, &api.Version{Name: fmt.Sprint("v", i+1), Served: true, Storage: i == 0, Schema: n})
	}
	return k
}

func node(k schema.Keywords, properties ...schema.Property) *schema.Node {
	return &schema.Node{Keywords: k, Properties: properties}
}

func object(name string, n *schema.Node) *schema.Node {
	return node(schema.Keywords{Type: schema.Object}, schema.Property{Name: name, Schema: n})
}

func TestRefusalsNameEachVersionThatSharesASchema(t *testing.T) {
	good := object("spec", node(schema.Keywords{Type: schema.String}))
	bad := object("spec", node(schema.Keywords{Type: schema.String, Default: new(jsonval.Int(1))}))
	var got []string
	for i, refusals := range Newest.CheckCRDs([]*api.Kind{kind("example.com", bad, good, bad), kind("nodot", good), kind("example.com", good, good)}) {
		for _, r := range refusals {
			version := "-"
			if r.Version != nil {
				version = r.Version.Name
			}
			got = append(got, fmt.Sprint(i, " ", version, " ", r.Field, r.Path.String(), " ", r.Keyword))
		}
	}
	want := []string{"0 v1 .spec default", "0 v3 .spec default", "1 - spec.group "}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestOneRefusalDoesNotHideTheNext(t *testing.T) {
	text := func(k schema.Keywords) *schema.Node { k.Type = schema.String; return node(k) }
	spec := node(schema.Keywords{Type: schema.Object, Rules: []schema.Rule{{Rule: "has(self.missing)"}}},
		schema.Property{Name: "a", Schema: text(schema.Keywords{Pattern: "(?=x)"})},
		schema.Property{Name: "b", Schema: text(schema.Keywords{Default: new(jsonval.Int(1))})})
	var got []string
	for _, r := range Newest.CheckCRDs([]*api.Kind{kind("example.com", object("spec", spec))})[0] {
		got = append(got, r.Path.String()+" "+r.Keyword)
	}
	want := []string{".spec.a pattern", ".spec.b default", ".spec x-kubernetes-validations"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// A grower makes schemas that reuse their parts in new contexts, some of which the server refuses.
type grower struct {
	*rand.Rand
	made []*schema.Node
}

func (g *grower) rare() bool { return g.IntN(8) == 0 }

func (g *grower) grow(depth int) *schema.Node {
	if len(g.made) > 0 && g.IntN(3) == 0 {
		return g.made[g.IntN(len(g.made))]
	}
	n := node(schema.Keywords{Type: schema.String, Nullable: g.rare()})
	switch kind := g.IntN(4); {
	case depth == 0 || kind == 0:
		if g.rare() {
			n.Default = new(jsonval.Str("x"))
		}
	case kind == 1:
		n.Type, n.Items = schema.Array, g.grow(depth-1)
		if g.rare() {
			n.ListType, n.ListMapKeys = "map", []string{"a"}
		} else if g.rare() {
			n.ListType = "set"
		}
	default:
		n.Type, n.EmbeddedResource = schema.Object, g.IntN(30) == 0
		for _, name := range []string{"a", "b", "kind"}[:1+g.IntN(3)] {
			n.Properties = append(n.Properties, schema.Property{Name: name, Schema: g.grow(depth - 1)})
			if g.IntN(2) == 0 {
				n.Required = append(n.Required, name)
			}
		}
		if g.rare() {
			rules := []string{"has(self.b)", "self.a == 'x'", "self == oldSelf", "self.?b.hasValue()", "has(self.a.b)", "self.a.all(x, self.a.exists(y, x == y))"}
			n.Rules = []schema.Rule{{Rule: rules[g.IntN(len(rules))]}}
		}
	}
	g.made = append(g.made, n)
	return n
}

func TestAbridgingHidesNoRefusal(t *testing.T) {
	defer func(n int) { nodesPerRule = n }(nodesPerRule)
	nodesPerRule = 0
	refused := 0
	const runs = 400
	for seed := range uint64(runs) {
		g := &grower{Rand: rand.New(rand.NewPCG(seed, 0))}
		root := object("spec", g.grow(4))
		got := Newest.CheckCRDs([]*api.Kind{kind("example.com", root)})[0]
		whole := check{}
		whole.version.Name, whole.version.Storage = "v1", true
		if want := whole.run(root); len(got) < len(want) || len(want) == 0 && len(got) > 0 {
			t.Fatalf("seed %d: got %v, want %v, for %s", seed, got, want, root.JSON())
		}
		refused += min(len(got), 1)
	}
	if refused < runs/10 || refused > runs*9/10 {
		t.Errorf("%d of %d schemas are refused, so one side is hardly tested", refused, runs)
	}
}
