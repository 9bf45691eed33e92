package builtin

import (
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/kube"
)

// A Lifecycle says when a version of a kind ends.
type Lifecycle struct {
	Deprecated, Removed kube.Version
	// Successor is an apiVersion, or "".
	Successor string
}

var lifecycles = sync.OnceValue(func() map[string]Lifecycle {
	// These two are not in k8s.io/api.
	table := map[string]Lifecycle{
		"CustomResourceDefinition apiextensions.k8s.io/v1beta1": {16, 22, api.CRDAPIVersion},
		"APIService apiregistration.k8s.io/v1beta1":             {19, 22, "apiregistration.k8s.io/v1"},
	}
	text, _ := data.ReadFile("data/lifecycle.tsv")
	for line := range strings.Lines(string(text)) {
		if row := append(strings.Fields(line), ""); row[0] != "#" {
			table[row[1]+" "+row[0]] = Lifecycle{minor(row[2]), minor(row[3]), row[4]}
		}
	}
	return table
})

// LifecycleOf returns the lifecycle of a version that has been removed, or is planned to be.
func LifecycleOf(gvk api.GroupVersionKind) (Lifecycle, bool) {
	l, ok := lifecycles()[gvk.String()]
	return l, ok
}

// Since returns the first version after server that has a kind, or zero.
func Since(server kube.Version, gvk api.GroupVersionKind) kube.Version {
	for v := kube.Oldest; v <= kube.Newest; v++ {
		if server.Before(v) && Of(v).Kind(gvk) != nil {
			return v
		}
	}
	return 0
}
