package rust

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/parallel"
)

// A kind is what makes a struct a Kubernetes object.
type kind struct {
	api.GroupVersionKind
	// resource is zero if no path serves the kind.
	resource api.Resource
	list     string
	// version and crd are set for a custom resource.
	version *api.Version
	crd     *embeddedCRD
}

// An embeddedCRD is a CRD that the crate holds as JSON, under the name of a constant.
type embeddedCRD struct {
	*api.Kind
	json     []byte
	constant string
}

// scopeTypes are k8s-openapi's names for the scopes.
var scopeTypes = map[api.Scope]string{
	api.Cluster: "ClusterResourceScope", api.Namespaced: "NamespaceResourceScope", api.Subresource: "SubResourceScope",
}

// customKinds returns the served versions of an API's CRDs. A shape belongs to the first
// version that has it, so the storage version, which most people use, comes first.
func customKinds(a, shipped *api.API) (kinds []*kind) {
	// Both are made of one source, and so have the same kinds.
	for i, data := range parallel.Map(cmp.Or(shipped, a).Kinds, installable) {
		k := a.Kinds[i]
		crd := &embeddedCRD{Kind: k, json: data}
		resource := api.Resource{Name: k.Names.Plural, Scope: api.Namespaced}
		if k.Scope == api.Cluster {
			resource.Scope = api.Cluster
		}
		for _, v := range k.Versions {
			if v.Served {
				kinds = append(kinds, &kind{k.GVK(v), resource, cmp.Or(k.Names.ListKind, k.Names.Kind+"List"), v, crd})
			}
		}
	}
	slices.SortStableFunc(kinds, func(a, b *kind) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), trueFirst(a.version.Storage, b.version.Storage), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Kind, b.Kind))
	})
	return kinds
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// installable returns a CRD as JSON. One from a file keeps the order of its keys, and loses what a server has added to it.
func installable(k *api.Kind) []byte {
	if k.Manifest.Kind == jsonval.Null {
		return k.JSON()
	}
	var e jsonval.Encoder
	o := jsonval.ObjectWriter{Sink: &e}
	copyMember := func(from jsonval.Value, key string) {
		if v := from.Lookup(key); v.Kind != jsonval.Null {
			o.Key(key)
			v.Write(o)
		}
	}
	o.BeginObject()
	o.Text("apiVersion", api.CRDAPIVersion)
	o.Text("kind", api.CRDKind)
	o.Object("metadata", func() {
		for _, key := range []string{"annotations", "labels", "name"} {
			copyMember(k.Manifest.Lookup("metadata"), key)
		}
	})
	copyMember(k.Manifest, "spec")
	o.EndObject()
	return e.Bytes()
}
