package validate

import (
	"cmp"
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/builtin"
)

// A Catalog finds the schema of an object, and compiles each on first use. Its methods that add must be called before any run.
type Catalog struct {
	server kube.Version
	kinds  map[groupKind][]*customKind
	// cluster holds the kinds of the user's OpenAPI documents. If they are a server's whole API, nothing else is built in.
	cluster      *builtin.Schemas
	clusterIsAll bool
	// jsonSchemas holds the files of catalogues, by api.JSONSchemaPath.
	jsonSchemas map[string]*api.JSONSchema
	// policyItems are the admission policies among the manifests, and their bindings.
	policyItems    []item
	policyCompiler *kube.PolicyCompiler
	// These remember answers by the api.GroupVersionKind that was asked for.
	nearMisses, jsonSchemaKinds, otherVersions sync.Map
	// embedded remembers the built-in type of each schema, or nil.
	embedded sync.Map
}

type groupKind struct{ group, kind string }

// A customKind is a CRD, or the Go types of one.
type customKind struct {
	*api.Kind
	// source is the file or the kustomization that holds a CRD among the manifests, or else what the user has named.
	source   string
	isNamed  bool
	versions map[string]*customVersion
}

type customVersion struct {
	*api.Version
	// validators has an entry for the catalog's server, and for each later one.
	validators map[kube.Version]func() (*kube.Validator, *diag.Diagnostic)
	applier    func() (*kube.Applier, error)
	// goType is nil for a CRD.
	goType *goType
}

// NewCatalog returns the catalog of the built-in kinds in one version of Kubernetes. cluster holds a server's own OpenAPI documents, or is nil.
func NewCatalog(server kube.Version, cluster *api.API) *Catalog {
	c := &Catalog{server: cmp.Or(server, kube.Newest), kinds: map[groupKind][]*customKind{}, jsonSchemas: map[string]*api.JSONSchema{}}
	c.policyCompiler = c.server.PolicyCompiler()
	if cluster != nil {
		c.cluster = builtin.From(cluster)
		// A server publishes version 3 in one document for each group.
		c.clusterIsAll = slices.ContainsFunc(cluster.Documents, func(d *api.Document) bool { return d.SchemasPath[0] == "definitions" })
	}
	return c
}

// Add adds the custom resources of an API that the user has named.
func (c *Catalog) Add(a *api.API, name string) {
	for path, file := range a.JSONSchemas {
		c.jsonSchemas[path] = cmp.Or(c.jsonSchemas[path], file)
	}
	types := &goTypes{GoTypes: a.Go}
	for _, k := range a.Kinds {
		added := c.add(k, name)
		added.isNamed = true
		for _, v := range added.versions {
			if v.Decl != nil {
				v.goType = types.of(v.Decl.Named())
			}
		}
	}
}

func (c *Catalog) add(k *api.Kind, source string) *customKind {
	added, key := c.newCustomKind(k, source), groupKind{k.Group, k.Names.Kind}
	c.kinds[key] = append(c.kinds[key], added)
	return added
}

func (c *Catalog) newCustomKind(k *api.Kind, source string) *customKind {
	added := &customKind{k, source, false, map[string]*customVersion{}}
	for _, v := range slices.Backward(k.Versions) {
		version := &customVersion{Version: v, validators: map[kube.Version]func() (*kube.Validator, *diag.Diagnostic){}}
		for server := c.server; server <= kube.Newest; server++ {
			version.validators[server] = sync.OnceValues(func() (*kube.Validator, *diag.Diagnostic) { return compile(server, k, v) })
		}
		version.applier = sync.OnceValues(func() (*kube.Applier, error) {
			validator, _ := version.validators[c.server]()
			return validator.Applier()
		})
		added.versions[v.Name] = version
	}
	return added
}

func compile(server kube.Version, k *api.Kind, v *api.Version) (*kube.Validator, *diag.Diagnostic) {
	refused := func(at diag.Range, why any) (*kube.Validator, *diag.Diagnostic) {
		if k.IsJSONSchema {
			return nil, new(diag.Errorf(at, fromfile.NameCRD, "cannot use the JSON Schema of %s %s: %v", k.Names.Kind, v.Name, why))
		}
		return nil, new(diag.Errorf(at, fromfile.NameCRD, "the API server would not take the CRD of %s %s: %v", k.Names.Kind, v.Name, why))
	}
	if problems := api.Blocking(k.Problems); len(problems) > 0 {
		return refused(problems[0].Range, problems[0].Message)
	}
	validator, err := server.Validator(k, v)
	if err != nil {
		return refused(v.At, err)
	}
	return validator, nil
}

// AddManifests adds the CRDs and the admission policies among the manifests. It must come after Add.
func (c *Catalog) AddManifests(t *Tree) {
	wanted := func(it item) bool { return isCRD(it.document) || isPolicyOrBinding(it.document) }
	for _, it := range t.find([]string{api.CRDKind, kube.PolicyKind}, wanted) {
		if isCRD(it.document) {
			c.addManifest(it.document, it.source)
		} else {
			c.policyItems = append(c.policyItems, it)
		}
	}
}

// isCRD reports whether a document is a whole CRD, and not a patch of one.
func isCRD(d *manifest.Document) bool {
	id, ok := fromfile.Identify(d.Text)
	return ok && id.APIVersion == api.CRDAPIVersion && fromfile.HasVersions(d)
}

func (c *Catalog) addManifest(d *manifest.Document, source string) {
	id, _ := fromfile.Identify(d.Text)
	key := groupKind{id.Group, id.Kind}
	same := func(k *customKind) bool { return k.Manifest.Lookup("spec").Equal(d.Value.Lookup("spec")) }
	if i := slices.IndexFunc(c.kinds[key], same); i >= 0 {
		c.kinds[key] = append(c.kinds[key], &customKind{c.kinds[key][i].Kind, source, false, c.kinds[key][i].versions})
	} else {
		c.add(fromfile.Kind(d), source)
	}
}

// custom returns the kind for the objects of a source, or nil. The first that the user has named wins,
// and else the CRD among the manifests whose path shares most with the source's.
func (c *Catalog) custom(key groupKind, source string) *customKind {
	var best *customKind
	closest := -1
	for _, k := range c.kinds[key] {
		if k.isNamed {
			return k
		}
		if closeness := sharedPrefix(k.source, source); closeness > closest {
			best, closest = k, closeness
		}
	}
	return best
}

func sharedPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// Preload starts to read the built-in kinds, which are otherwise read when the first is met.
func (c *Catalog) Preload() { go c.builtinSchemas() }

// builtinSchemas returns the schemas in which to look for a kind, in order.
func (c *Catalog) builtinSchemas() []*builtin.Schemas {
	switch {
	case c.clusterIsAll:
		return []*builtin.Schemas{c.cluster}
	case c.cluster != nil:
		return []*builtin.Schemas{c.cluster, builtin.Of(c.server)}
	}
	return []*builtin.Schemas{builtin.Of(c.server)}
}

// published returns the type of a kind in an OpenAPI document, or nil.
func (c *Catalog) published(gvk api.GroupVersionKind) (*api.Type, *builtin.Schemas) {
	for _, s := range c.builtinSchemas() {
		// The embedded documents also have the versions that a server has stopped serving.
		if t := s.Kind(gvk); t != nil && (s == c.cluster || !c.isRemoved(gvk)) {
			return t, s
		}
	}
	return nil, nil
}

func (c *Catalog) isRemoved(gvk api.GroupVersionKind) bool {
	l, ends := builtin.LifecycleOf(gvk)
	return ends && l.Removed <= c.server
}
