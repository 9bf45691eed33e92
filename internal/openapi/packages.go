package openapi

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/schema"
)

// GroupVersionKind is the extension by which Kubernetes marks the schemas and operations of a kind.
const GroupVersionKind = "x-kubernetes-group-version-kind"

// FromPackages returns the OpenAPI v3 document of the served kinds in the roots, and their CRDs' names and subresources.
// Each named Go type is one component. The document is nil if an error was reported.
func FromPackages(roots []*model.Package, options schema.Options, diags *diag.List) (*Document, []*crd.Definition) {
	options.Components = new(schema.Components)
	defs := crd.Build(roots, options, diags)
	if len(defs) == 0 && !diags.HasErrors() {
		diags.Add(diag.Errorf(diag.Range{}, nameOpenAPI, "the packages declare no kind").
			WithHint("name packages with a struct that embeds metav1.TypeMeta and metav1.ObjectMeta"))
	}
	if diags.HasErrors() {
		return nil, nil
	}
	c := newComponents(options.Components)
	paths := jsonval.Obj()
	var groups, versions []string
	for _, d := range defs {
		for _, v := range d.Versions {
			if v.Served {
				paths.Members = append(paths.Members, c.addKind(d, v).paths()...)
				groups, versions = append(groups, d.Group), append(versions, v.Name)
			}
		}
	}
	schemas := jsonval.Obj()
	for _, name := range slices.Sorted(maps.Keys(c.schemas)) {
		schemas.Members = append(schemas.Members, member(name, c.schemas[name]))
	}
	return &Document{Version: V3, Root: jsonval.Obj(
		text("openapi", "3.0.0"),
		object("info", text("title", strings.TrimSpace("Kubernetes API "+distinct(groups))), text("version", distinct(versions))),
		member("paths", paths),
		object("components", member("schemas", schemas)),
	)}, defs
}

func distinct(words []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), ", ")
}

// addKind writes the components of a kind and of its list.
func (c *components) addKind(d *crd.Definition, v *crd.Version) resource {
	r := resource{Definition: d, version: v, object: c.name(v.Schema)}
	content := c.schemas[r.object]
	content.Set(GroupVersionKind, jsonval.List(r.gvk(d.Kind)))
	c.schemas[r.object] = content

	str, integer := text("type", jsonschema.String), text("type", jsonschema.Integer)
	meta := c.claim("io.k8s.apimachinery.pkg.apis.meta.v1.ListMeta", jsonval.Obj(
		text("description", "Describes a list, and where its next page starts."),
		text("type", jsonschema.Object),
		object("properties",
			object("continue", str), object("remainingItemCount", integer, text("format", "int64")), object("resourceVersion", str)),
	))
	r.list = c.claim(r.object+"List", jsonval.Obj(
		text("description", "A list of "+d.Kind+" objects."),
		text("type", jsonschema.Object),
		member("required", jsonval.Strs([]string{"items"})),
		object("properties",
			object("apiVersion", str), object("items", text("type", jsonschema.Array), member("items", reference(r.object))),
			object("kind", str), member("metadata", reference(meta))),
		member(GroupVersionKind, jsonval.List(r.gvk(d.Kind+"List"))),
	))
	return r
}
