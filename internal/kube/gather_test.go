package kube

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// spoil returns a value with some of its parts replaced.
func (g *grower) spoil(v jsonval.Value) jsonval.Value {
	if g.rare() {
		return oneOf(g, jsonval.Int(1), jsonval.Str("too long"), jsonval.Obj(), jsonval.Value{})
	}
	v.Items, v.Members = slices.Clone(v.Items), slices.Clone(v.Members)
	for i := range v.Items {
		v.Items[i] = g.spoil(v.Items[i])
	}
	for i := range v.Members {
		v.Members[i].Value = g.spoil(v.Members[i].Value)
	}
	return v
}

func TestGatheringFindsTheServersErrors(t *testing.T) {
	texts := func(errs field.ErrorList) (all []string) {
		for _, err := range errs {
			all = append(all, err.Error())
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	const runs = 1000
	var refused, excused int
	for seed := range uint64(runs) {
		g := &grower{Rand: rand.New(rand.NewPCG(seed, 0))}
		root := object("spec", g.grow(4)).With("kind", g.grow(1))
		for _, n := range g.made {
			n.Rules = nil
		}
		root.Required = []string{"spec", "kind"}
		root.AnyOf = []*schema.Node{object("kind", node(schema.Keywords{MaxLength: new(int64(1))})), node(schema.Keywords{Required: []string{"other"}})}
		c, err := Newest.compile(root, false)
		if err != nil {
			t.Fatal(err)
		}
		before := g.spoil(g.value(root))
		value, old := Unstructured(g.spoil(before)), Unstructured(before)
		pair := func() *common.CorrelatedObject {
			return common.NewCorrelatedObject(value, old, &model.Structural{Structural: c.structure})
		}
		server := validation.NewSchemaValidatorFromOpenAPI(c.openAPI)
		want := [][]string{
			texts(validation.ValidateCustomResource(nil, value, server)),
			texts(validation.ValidateCustomResourceUpdate(nil, value, old, server, validation.WithRatcheting(pair()))),
		}
		got := [][]string{
			texts(validation.ValidateCustomResource(nil, value, gatherer{schema: c.openAPI})),
			texts(validation.ValidateCustomResource(nil, value, gatherer{c.openAPI, pair()})),
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("seed %d, on create and on update: -want +got:\n%s", seed, diff)
		}
		refused, excused = refused+min(len(want[1]), 1), excused+min(len(want[0])-len(want[1]), 1)
	}
	if refused < runs/10 || excused < runs/10 {
		t.Errorf("of %d updates, %d are rejected and %d have an error excused", runs, refused, excused)
	}
}
