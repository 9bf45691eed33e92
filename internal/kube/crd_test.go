package kube

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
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
