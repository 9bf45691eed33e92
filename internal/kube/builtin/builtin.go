// Package builtin knows the kinds that the API server has built in: their schemas in each version of
// Kubernetes, when they were removed, and some of the checks that OpenAPI does not show.
package builtin

import (
	"embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/kube"
)

// data is derived from Kubernetes; see data/README.md.
//
//go:embed data/*.json.gz data/*.tsv
var data embed.FS

// ObjectMeta is the name of the type of every object's metadata.
const ObjectMeta = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"

// Schemas are the kinds of some OpenAPI documents.
type Schemas struct {
	types map[string]*api.Type
	kinds map[api.GroupVersionKind]*api.Type
	// refs holds each type by every $ref that can name it.
	refs map[string]*api.Type
}

// From returns the kinds of an API that was read from OpenAPI documents.
func From(a *api.API) *Schemas {
	s := &Schemas{a.Types, map[api.GroupVersionKind]*api.Type{}, map[string]*api.Type{}}
	for name, t := range a.Types {
		s.refs["#/definitions/"+name], s.refs["#/components/schemas/"+name] = t, t
		if t.GVK != nil {
			s.kinds[*t.GVK] = t
		}
	}
	return s
}

var embedded [kube.Newest + 1]struct {
	once    sync.Once
	schemas *Schemas
}

// Of returns the embedded kinds of a version of Kubernetes, which it reads on first use.
func Of(server kube.Version) *Schemas {
	if server == 0 {
		server = kube.Newest
	}
	e := &embedded[server]
	e.once.Do(func() {
		// A test reads each file.
		file, _ := data.Open("data/" + server.String() + ".json.gz")
		e.schemas = From(fromfile.Read(fromfile.Sources{Paths: []string{"-"}, Stdin: file}, &diag.List{}))
	})
	return e.schemas
}

// Kind returns the type of a kind, or nil.
func (s *Schemas) Kind(gvk api.GroupVersionKind) *api.Type { return s.kinds[gvk] }

// Type returns the type that has a name in an OpenAPI document, or nil.
func (s *Schemas) Type(name string) *api.Type { return s.types[name] }

// Types returns all types, sorted.
func (s *Schemas) Types() []*api.Type {
	return slices.SortedFunc(maps.Values(s.types), func(a, b *api.Type) int { return strings.Compare(a.Name, b.Name) })
}

// Kinds returns the names of all kinds, sorted.
func (s *Schemas) Kinds() []api.GroupVersionKind {
	return slices.SortedFunc(maps.Keys(s.kinds), func(a, b api.GroupVersionKind) int { return strings.Compare(a.String(), b.String()) })
}

// Resolve returns the type that a schema refers to, or nil. OpenAPI 3.0 wraps a reference in allOf.
func (s *Schemas) Resolve(n *schema.Node) *api.Type {
	if n.Ref == "" && len(n.AllOf) == 1 {
		n = n.AllOf[0]
	}
	if n.Ref == "" {
		return nil
	}
	return s.refs[n.Ref]
}

// Substitute returns a copy of a schema with each reference replaced. An object without fields, such as FieldsV1, keeps any.
func (s *Schemas) Substitute(n *schema.Node, replace func(*api.Type) *schema.Node) *schema.Node {
	if t := s.Resolve(n); t != nil {
		return replace(t)
	}
	own := n.MapChildren(func(child *schema.Node) *schema.Node { return s.Substitute(child, replace) })
	own.PreserveUnknownFields = n.Type == schema.Object && len(n.Properties) == 0 && n.AdditionalProperties == nil
	return own
}

// groups are those of any embedded version, and those that have been removed.
var groups = []string{
	"", "admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "apps", "authentication.k8s.io",
	"authorization.k8s.io", "autoscaling", "batch", "certificates.k8s.io", "coordination.k8s.io", "discovery.k8s.io", "events.k8s.io",
	"extensions", "flowcontrol.apiserver.k8s.io", "internal.apiserver.k8s.io", "lifecycle.k8s.io", "networking.k8s.io", "node.k8s.io",
	"policy", "rbac.authorization.k8s.io", "resource.k8s.io", "scheduling.k8s.io", "storage.k8s.io", "storagemigration.k8s.io",
}

// HasGroup reports whether an API group is built in. It reads no schema.
func HasGroup(group string) bool { return slices.Contains(groups, group) }

// HasType reports whether a name in an OpenAPI document is that of a built-in Go type, and not of a custom resource.
func HasType(name string) bool {
	module, _, _ := strings.Cut(strings.TrimPrefix(name, "io.k8s."), ".")
	return strings.HasPrefix(name, "io.k8s.") && slices.Contains([]string{"api", "apimachinery", "apiextensions-apiserver", "kube-aggregator"}, module)
}
