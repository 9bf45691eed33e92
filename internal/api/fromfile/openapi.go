package fromfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

func isOpenAPI(d *manifest.Document) bool {
	isVersion := func(v jsonval.Value) bool { return v.Kind == jsonval.String || v.Kind == jsonval.Number }
	return isVersion(d.Value.Lookup("swagger")) || isVersion(d.Value.Lookup("openapi"))
}

// addOpenAPI adds a document of version 2 or 3. Of types with one name the first counts, since
// each of a server's version 3 documents repeats those that it refers to.
func (r *reader) addOpenAPI(source *manifest.Document) {
	path, ok := r.schemasPath(source)
	if !ok {
		return
	}
	doc := &api.Document{Document: source, SchemasPath: path, Problems: checkDocument(source)}
	r.api.Documents = append(r.api.Documents, doc)
	if parts := strings.Split(strings.TrimPrefix(source.Value.Lookup("info", "version").Text, "v"), "."); len(parts) > 1 && parts[0] == "1" {
		doc.Release, _ = strconv.Atoi(parts[1])
	}
	schemas := source.Root().Child(path...)
	for i, m := range schemas.Members {
		if r.api.Types[m.Key] != nil {
			continue
		}
		d := &decoder{name: NameOpenAPI}
		t := &api.Type{Name: m.Key, Schema: d.schema(schemas.Member(i))}
		t.Schema.Origin.Type = t.Schema.Extension(api.ExtensionGoType).Text
		// Types such as DeleteOptions belong to every group, and are the kind of none.
		if kinds := t.Schema.Extension(api.ExtensionGVK).Items; len(kinds) == 1 && !strings.HasPrefix(t.Name, "io.k8s.apimachinery.") {
			t.GVK = new(gvkOf(kinds[0]))
		}
		t.Problems, r.api.Types[m.Key] = d.problems, t
	}
	for _, path := range source.Value.Lookup("paths").Members {
		for _, operation := range path.Value.Members {
			if gvk, ok := operation.Value.Get(api.ExtensionGVK); ok {
				r.addResource(gvkOf(gvk), path.Key)
			}
		}
	}
}

// schemasPath checks a document's version, and returns the keys that lead to its named schemas.
func (r *reader) schemasPath(d *manifest.Document) ([]string, bool) {
	const supported = "the versions that can be read are swagger 2.0, and openapi 3.0 and 3.1"
	swagger, isV2 := d.Value.Get("swagger")
	openapi, isV3 := d.Value.Get("openapi")
	switch {
	case isV2 && isV3:
		r.diags.Add(diag.Errorf(d.At("openapi"), NameOpenAPI, "the document has both swagger and openapi").WithHint("remove one of them"))
	case isV2 && swagger.Text != "2.0" && (swagger.Kind != jsonval.Number || swagger.Float64() != 2):
		r.diags.Add(diag.Errorf(d.At("swagger"), NameOpenAPI, "the version swagger %s is unknown", swagger).WithHint(supported))
	case isV2:
		return []string{"definitions"}, true
	case !strings.HasPrefix(openapi.Text+".", "3.0.") && !strings.HasPrefix(openapi.Text+".", "3.1."):
		r.diags.Add(diag.Errorf(d.At("openapi"), NameOpenAPI, "the version openapi %s is unknown", openapi).WithHint(supported))
	default:
		return []string{"components", "schemas"}, true
	}
	return nil, false
}

func gvkOf(v jsonval.Value) api.GroupVersionKind {
	return api.GroupVersionKind{GroupVersion: api.GroupVersion{Group: v.Lookup("group").Text, Version: v.Lookup("version").Text}, Kind: v.Lookup("kind").Text}
}

// addResource notes a path such as /apis/apps/v1/namespaces/{namespace}/deployments/{name}/scale.
func (r *reader) addResource(gvk api.GroupVersionKind, path string) {
	parts := strings.Split(strings.Trim(path, "/"), "/")
	prefix := map[string]int{"api": 2, "apis": 3}[parts[0]]
	if prefix == 0 || len(parts) <= prefix || parts[prefix] == "watch" {
		return
	}
	parts = parts[prefix:]
	resource := api.Resource{Scope: api.Cluster}
	if len(parts) > 2 && parts[1] == "{namespace}" {
		resource.Scope, parts = api.Namespaced, parts[2:]
	}
	resource.Name = parts[0]
	if len(parts) > 2 {
		resource = api.Resource{Name: parts[2], Scope: api.Subresource}
	}
	// A namespaced kind is also listed across namespaces, and is also the body of its subresources.
	rank := []api.Scope{api.Subresource, api.Cluster, api.Namespaced}
	if slices.Index(rank, resource.Scope) > slices.Index(rank, r.resources[gvk].Scope) {
		r.resources[gvk] = resource
	}
}
