package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// ofKinds returns the OpenAPI v3 document of an API's served kinds. Each named Go type, and each object of a CRD, is one component.
func ofKinds(a *api.API) *Document {
	c := newComponents()
	paths := jsonval.Obj()
	var groups, versions []string
	for k, v := range a.Served() {
		paths.Members = append(paths.Members, c.addKind(k, v).paths()...)
		groups, versions = append(groups, k.Group), append(versions, v.Name)
	}
	for i := 0; i < len(c.pending); i++ {
		c.pending[i]()
	}
	schemas := jsonval.Obj()
	for _, name := range slices.Sorted(maps.Keys(c.schemas)) {
		schemas.Members = append(schemas.Members, member(name, c.schemas[name]))
	}
	return &Document{Root: jsonval.Obj(
		text("openapi", "3.0.0"),
		object("info", text("title", strings.TrimSpace("Kubernetes API "+distinct(groups))), text("version", distinct(versions))),
		member("paths", paths),
		object("components", member("schemas", schemas)),
	)}
}

func distinct(words []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), ", ")
}

// addKind names the components of a kind and of its list. The kind's own is written once all kinds have their names.
func (c *components) addKind(k *api.Kind, v *api.Version) resource {
	r, apiVersion := resource{Kind: k, version: v}, k.GVK(v).GroupVersion.String()
	root, at := v.Schema.WithConstant("apiVersion", apiVersion).WithConstant("kind", k.Names.Kind), usePath{}
	if v.Decl != nil {
		r.object = c.claim(componentName(root.Origin.Type), jsonval.Value{})
	} else {
		// The API server names a custom kind after its reversed group.
		words := strings.Split(k.Group, ".")
		slices.Reverse(words)
		r.object = c.claim(legalName(strings.Join(append(words, v.Name, k.Names.Kind), ".")), jsonval.Value{})
		root, at.parent = c.withObjectMeta(root), r.object
	}
	c.pending = append(c.pending, func() {
		content := c.inline(root, at)
		content.Set(api.ExtensionGVK, jsonval.List(r.gvk(k.Names.Kind)))
		c.schemas[r.object] = content
	})

	listKind := cmp.Or(k.Names.ListKind, k.Names.Kind+"List")
	str, integer := text("type", schema.String), text("type", schema.Integer)
	meta := c.claim("io.k8s.apimachinery.pkg.apis.meta.v1.ListMeta", jsonval.Obj(
		text("description", "Describes a list, and where its next page starts."),
		text("type", schema.Object),
		object("properties",
			object("continue", str), object("remainingItemCount", integer, text("format", "int64")), object("resourceVersion", str)),
	))
	r.list = c.claim(r.object+"List", jsonval.Obj(
		text("description", "A list of "+k.Names.Kind+" objects."),
		text("type", schema.Object),
		member("required", jsonval.Strs([]string{"apiVersion", "items", "kind"})),
		object("properties",
			object("apiVersion", str, member("enum", jsonval.Strs([]string{apiVersion}))),
			object("items", text("type", schema.Array), member("items", reference(r.object))),
			object("kind", str, member("enum", jsonval.Strs([]string{listKind}))), member("metadata", reference(meta))),
		member(api.ExtensionGVK, jsonval.List(r.gvk(listKind))),
	))
	return r
}
