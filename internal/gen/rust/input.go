package rust

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/parallel"
)

// An Input is the schemas of a crate. Its zero value is empty.
type Input struct {
	// kinds are the served versions of custom resources.
	kinds []*kind
	// definitions are the named schemas of OpenAPI documents.
	definitions map[string]*definition
	// refs holds the nodes that stand for a $ref.
	refs map[*jsonschema.Node]reference
	// packages gives the API version of a Go package, or of the definitions with one prefix.
	packages map[string]groupVersion
	// routes says where the server keeps the kinds of OpenAPI documents.
	routes map[groupVersionKind]route
	// release is the minor version of Kubernetes that a document describes, or 0.
	release int
}

type groupVersion struct{ group, version string }

func (gv groupVersion) apiVersion() string {
	return strings.TrimPrefix(gv.group+"/"+gv.version, "/")
}

type groupVersionKind struct {
	groupVersion
	name string
}

// The scopes, as k8s-openapi names them.
const (
	clusterScope     = "ClusterResourceScope"
	namespaceScope   = "NamespaceResourceScope"
	subresourceScope = "SubResourceScope"
)

// A route is a kind's place in the URLs of the server.
type route struct{ segment, scope string }

// A kind is a type that has an apiVersion.
type kind struct {
	groupVersionKind
	route
	list    string
	storage bool
	// schema and crd are set for a custom resource.
	schema *jsonschema.Node
	crd    *customResource
}

type customResource struct {
	name       string
	shortNames []string
	json       []byte
	// file is where it was read from.
	file string
	// constant is the name under which the crate holds json.
	constant string
}

type definition struct {
	// origin is the Go type that "crdwright openapi" has noted, or else the name.
	name, origin string
	schema       *jsonschema.Node
	kind         *groupVersionKind
}

type reference struct {
	// name is that of a definition.
	name string
	at   location
}

func (in *Input) notePackage(name string, gv groupVersion) {
	if in.packages == nil {
		in.packages = map[string]groupVersion{}
	}
	if _, seen := in.packages[name]; !seen {
		in.packages[name] = gv
	}
}

// AddGo adds the kinds of Go packages, given their CRDs.
func (in *Input) AddGo(roots []*model.Package, defs []*crd.Definition) {
	for _, p := range roots {
		if group, version, ok := crd.GroupVersion(p); ok && slices.ContainsFunc(defs, func(d *crd.Definition) bool {
			return d.Group == group && slices.ContainsFunc(d.Versions, func(v *crd.Version) bool { return v.Name == version })
		}) {
			in.notePackage(p.Path, groupVersion{group, version})
		}
	}
	for i, data := range parallel.Map(defs, (*crd.Definition).JSON) {
		d := defs[i]
		resource := &customResource{name: d.Name(), shortNames: d.ShortNames, json: data}
		for _, v := range d.Versions {
			if v.Served {
				in.kinds = append(in.kinds, &kind{
					groupVersionKind: groupVersionKind{groupVersion{d.Group, v.Name}, d.Kind},
					route:            route{d.Plural, scopeOf(d.Scope)}, list: d.Kind + "List",
					storage: v.Storage, schema: v.Schema, crd: resource,
				})
			}
		}
	}
}

func scopeOf(scope string) string {
	if scope == "Cluster" {
		return clusterScope
	}
	return namespaceScope
}
