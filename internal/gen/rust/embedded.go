package rust

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/builtin"
	"github.com/crdwright/crdwright/internal/kube/ranges"
	"github.com/crdwright/crdwright/internal/parallel"
)

// A catalog finds the built-in types that a custom resource embeds, by their shapes.
type catalog struct {
	// A CRD may have been made with any version of a type. It has no field that the newest lacks, and most of the oldest's.
	oldest, newest *builtin.Schemas
	// types are those that k8s-openapi has for every version of Kubernetes, and byField those that have a field.
	types   []*api.Type
	byField map[string][]*api.Type
	fits    map[match]bool
}

type match struct {
	decl *decl
	def  *api.Type
}

// oldestShapes is the version by whose types a struct is judged, so that a newer kube takes no conversion away.
const oldestShapes kube.Version = 32

// WarmUp reads the built-in types that Generate will need, for a caller that has a core to spare.
func WarmUp(kubeVersion string) { catalogSchemas(Options{Kube: kubeVersion}.release()) }

func catalogSchemas(release kubeRelease) []*builtin.Schemas {
	return parallel.Map([]kube.Version{min(release.oldest, oldestShapes), kube.Newest}, builtin.Of)
}

func newCatalog(release kubeRelease) *catalog {
	schemas := catalogSchemas(release)
	c := &catalog{oldest: schemas[0], newest: schemas[1], byField: map[string][]*api.Type{}, fits: map[match]bool{}}
	for _, def := range c.newest.Types() {
		pkg, name := splitName(def.Name)
		stable := strings.HasPrefix(pkg, "io.k8s.api.") && !strings.Contains(pkg, "alpha") && !strings.Contains(pkg, "beta")
		if stable && c.oldest.Type(def.Name) != nil && !strings.HasSuffix(name, "List") {
			c.types = append(c.types, def)
			for _, p := range def.Schema.Properties {
				c.byField[p.Name] = append(c.byField[p.Name], def)
			}
		}
	}
	return c
}

// peerPath returns the path of a built-in type in k8s-openapi.
func peerPath(def *api.Type) string {
	pkg, name := splitName(def.Name)
	return "k8s_openapi::" + strings.Join(builtinPath(pkg), "::") + "::" + name
}

// findEmbedded notes on each struct the built-in types that it stands for. One that the configuration names takes the struct's place.
func (c *crate) findEmbedded(decls []*decl, diags *diag.List) {
	structs := slices.DeleteFunc(decls, func(d *decl) bool { return len(d.fields) == 0 || d.kind != nil || isBuiltin(d.origin) })
	if len(structs)+len(c.options.BuiltinTypes) == 0 {
		return
	}
	known := newCatalog(c.options.release())
	chosen := known.choose(c.options, diags)
	replaced := map[*decl]*api.Type{}
	for _, d := range structs {
		matches := known.matches(d)
		if i := slices.IndexFunc(chosen, func(def *api.Type) bool { return slices.Contains(matches, def) }); i >= 0 {
			replaced[d] = chosen[i]
		} else if len(d.fields) > 1 || d.origin != "" {
			// One field is too little to tell a type by.
			for _, def := range matches {
				d.peers = append(d.peers, peerPath(def))
			}
		}
	}
	for d, def := range replaced {
		d.fields, d.target, d.replaced = nil, named(peerPath(def)), true
	}
}

// choose returns the types that the configuration names, in its order.
func (c *catalog) choose(options Options, diags *diag.List) (chosen []*api.Type) {
	for _, entry := range options.BuiltinTypes {
		var names []string
		before := len(chosen)
		for _, def := range c.types {
			_, name := splitName(def.Name)
			names = append(names, name)
			if strings.HasSuffix("::"+peerPath(def), "::"+entry.Value) {
				chosen = append(chosen, def)
			}
		}
		if len(chosen) == before {
			diags.Add(diag.Errorf(entry.At, diagName, "%s is no struct of a stable built-in API", entry.Value).
				WithHint("write a type of k8s_openapi::api, as in Toleration or core::v1::Toleration").OrNearest(entry.Value, names))
		}
	}
	return chosen
}

// matches returns the types that have a struct's shape. A Go type can only be the one of its name.
func (c *catalog) matches(d *decl) (found []*api.Type) {
	name := ranges.DefinitionName(splitName(d.origin))
	for _, def := range c.byField[d.fields[0].key] {
		if (def.Name == name || d.origin == "" || !strings.Contains(d.origin, "/")) && c.structFits(d, def) {
			found = append(found, def)
		}
	}
	return found
}

func (c *catalog) structFits(d *decl, def *api.Type) bool {
	fits, known := c.fits[match{d, def}]
	if known {
		return fits
	}
	least := def
	if old := c.oldest.Type(def.Name); old != nil {
		least = old
	}
	has := func(key string) bool {
		return slices.ContainsFunc(d.fields, func(f *field) bool { return f.key == key })
	}
	// Every kind has apiVersion, kind and metadata, so those say nothing.
	fits = d.rest == nil && len(d.fields) <= len(def.Schema.Properties) && 2*len(d.fields) >= len(least.Schema.Properties) &&
		(def.GVK == nil || len(d.fields) >= len(least.Schema.Properties)) &&
		!slices.ContainsFunc(def.Schema.Required, func(key string) bool { return least.Schema.Requires(key) && !has(key) })
	c.fits[match{d, def}] = fits
	fits = fits && !slices.ContainsFunc(d.fields, func(f *field) bool { return !c.typeFits(f.typ, def.Schema.Property(f.key)) })
	c.fits[match{d, def}] = fits
	return fits
}

func (c *catalog) typeFits(t *typ, n *schema.Node) bool {
	switch {
	case n == nil:
		return false
	case t.kind == option, t.kind == boxed:
		return c.typeFits(t.elem, n)
	}
	if def := c.newest.Resolve(n); def != nil {
		switch path := knownPath(def.Name); path {
		case "":
			// A CRD shows a struct without fields as an empty map.
			return t.decl != nil && t.decl.values == nil && c.structFits(t.decl, def) || t.kind == dictionary && len(def.Schema.Properties) == 0
		case objectMetaPath, rawExtensionPath:
			return t.path == path || t.path == valuePath || t.kind == dictionary || t.decl != nil && t.decl.values == nil
		case metaPath + "Time", metaPath + "MicroTime":
			return t.path == path || t.path == dateTimePath
		case quantityPath:
			return t.path == path || t.path == intOrStringPath || t.path == "String"
		default:
			return t.path == path || t.decl != nil && c.structFits(t.decl, def)
		}
	}
	switch n.Type {
	case schema.Array:
		return t.kind == list && c.typeFits(t.elem, n.Items)
	case schema.Object:
		return t.kind == dictionary && c.typeFits(t.elem, n.AdditionalProperties)
	case schema.Integer:
		return t.kind == integer
	case schema.Boolean:
		return t.path == "bool"
	case schema.Number:
		return t.path == "f64"
	}
	return t.path == "String" || t.path == bytesPath || t.decl != nil && t.decl.values != nil
}
