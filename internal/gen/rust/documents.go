package rust

import (
	"cmp"
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/manifest"
)

// maxDocument leaves room for the OpenAPI document of a cluster with many CRDs.
const maxDocument = 256 << 20

// AddFiles adds the CRDs and OpenAPI documents in a file or below a folder, and passes over other documents.
func (in *Input) AddFiles(dir, path string, diags *diag.List) {
	found := false
	for doc, problem := range readFiles(dir, path) {
		switch {
		case problem != nil:
			diags.Add(*problem)
		case doc.Text("kind") == "CustomResourceDefinition":
			in.addCRD(doc, diags)
		case member(doc.Value, "swagger").Text != "" || member(doc.Value, "openapi").Text != "":
			in.addOpenAPI(doc, diags)
		default:
			continue
		}
		found = true
	}
	if !found {
		diags.Add(diag.Errorf(diag.Range{}, diagName, "%s holds no CRD and no OpenAPI document", path).WithHint("name Go packages without --from"))
	}
}

func readFiles(dir, path string) manifest.Stream {
	options := manifest.Options{MaxBytes: maxDocument}
	if !strings.HasSuffix(path, ".gz") {
		return manifest.ReadPaths(dir, []string{path}, nil, options)
	}
	return func(yield func(*manifest.Document, *diag.Diagnostic) bool) {
		name := path
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		file, err := os.Open(name)
		if err == nil {
			defer file.Close()
			var text *gzip.Reader
			if text, err = gzip.NewReader(file); err == nil {
				manifest.Read(path, text, options)(yield)
				return
			}
		}
		yield(nil, new(diag.Errorf(diag.Range{}, manifest.NameRead, "cannot read %s: %v", path, err)))
	}
}

// A location is a path in a document. Finding its line is slow, so that waits for an error.
type location struct {
	doc  *manifest.Document
	path []string
}

func (l location) find() diag.Range { return l.doc.At(l.path...) }

// member returns the value at a path, or null.
func member(v jsonval.Value, path ...string) jsonval.Value {
	for _, key := range path {
		v, _ = v.Get(key)
	}
	return v
}

func (in *Input) addCRD(file *manifest.Document, diags *diag.List) {
	doc := file.Value
	spec := member(doc, "spec")
	group, names := member(spec, "group").Text, member(spec, "names")
	name, plural, scope := member(names, "kind").Text, member(names, "plural").Text, member(spec, "scope").Text
	if version := member(doc, "apiVersion").Text; version != "apiextensions.k8s.io/v1" {
		diags.Add(diag.Errorf(file.At("apiVersion"), diagName, "the CRD has the apiVersion %q", version).WithHint("convert it to apiextensions.k8s.io/v1"))
		return
	}
	if group == "" || name == "" || plural == "" || scope != "Cluster" && scope != "Namespaced" || len(member(spec, "versions").Items) == 0 {
		diags.Add(diag.Errorf(file.At("spec"), diagName, "the CRD %s is incomplete", member(doc, "metadata", "name").Text).
			WithHint("it needs spec.group, spec.names.kind, spec.names.plural, spec.versions, and a spec.scope of Namespaced or Cluster"))
		return
	}
	resource := &customResource{name: plural + "." + group, shortNames: member(names, "shortNames").Strings(), json: installable(doc), file: file.File()}
	for _, k := range in.kinds {
		if k.group == group && k.name == name {
			if !slices.Equal(k.crd.json, resource.json) {
				diags.Add(diag.Errorf(file.At("spec", "names", "kind"), diagName, "%s.%s is defined differently in %s", name, group, k.crd.file).WithHint("give only one of the two"))
			}
			return
		}
	}
	seen := map[string]bool{}
	for i, v := range member(spec, "versions").Items {
		at := location{file, []string{"spec", "versions", strconv.Itoa(i)}}
		version, root := member(v, "name").Text, member(v, "schema", "openAPIV3Schema")
		switch {
		case version == "" || seen[version]:
			diags.Add(diag.Errorf(at.find(), diagName, "the versions of %s need distinct names", resource.name))
		case !member(v, "served").IsTrue():
		case root.Kind != jsonval.Object:
			diags.Add(diag.Errorf(at.find(), diagName, "version %s of %s has no schema", version, resource.name).WithHint("add schema.openAPIV3Schema"))
		default:
			r := schemaReader{in, diags, at}
			in.kinds = append(in.kinds, &kind{
				groupVersionKind: groupVersionKind{groupVersion{group, version}, name},
				route:            route{plural, scopeOf(scope)}, list: cmp.Or(member(names, "listKind").Text, name+"List"),
				storage: member(v, "storage").IsTrue(), schema: r.child(root, "schema", "openAPIV3Schema"), crd: resource,
			})
		}
		seen[version] = true
	}
}

// installable returns a CRD as JSON, without what a server has added to it.
func installable(doc jsonval.Value) []byte {
	pick := func(from jsonval.Value, keys ...string) jsonval.Value {
		picked := jsonval.Obj()
		for _, key := range keys {
			if v := member(from, key); v.Kind != jsonval.Null {
				picked.Set(key, v)
			}
		}
		return picked
	}
	picked := pick(doc, "apiVersion", "kind", "metadata", "spec")
	picked.Set("metadata", pick(member(doc, "metadata"), "annotations", "labels", "name"))
	var e jsonval.Encoder
	picked.Write(&e)
	return e.Bytes()
}
