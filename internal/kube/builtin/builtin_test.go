package builtin

import (
	"testing"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube"
)

func TestEachVersionIsEmbedded(t *testing.T) {
	for server := kube.Oldest; server <= kube.Newest; server++ {
		s := Of(server)
		if pod := s.Kind(api.GroupVersionKind{GroupVersion: api.GroupVersion{Version: "v1"}, Kind: "Pod"}); pod == nil || pod.Resource.Scope != api.Namespaced {
			t.Fatalf("%s has no Pod in a namespace", server)
		}
		for _, gvk := range s.Kinds() {
			if !HasGroup(gvk.Group) || !HasType(s.Kind(gvk).Name) {
				t.Errorf("%s: %s is not known to be built in", server, gvk)
			}
		}
		for _, typ := range s.refs {
			typ.Schema.Walk(func(path schema.Path, n *schema.Node) bool {
				if n.Ref != "" && s.Resolve(n) == nil {
					t.Errorf("%s: %s%s refers to nothing", server, typ.Name, path)
				}
				return true
			})
			for _, name := range Required(typ.Name) {
				if typ.Schema.Property(name) == nil {
					t.Errorf("%s: %s has no field %s to require", server, typ.Name, name)
				}
			}
		}
	}
}

func TestRequiredTypesExist(t *testing.T) {
	required, _ := fields()
	for name := range required {
		if Of(kube.Newest).refs["#/definitions/"+name] == nil {
			t.Errorf("there is no type %s", name)
		}
	}
}
