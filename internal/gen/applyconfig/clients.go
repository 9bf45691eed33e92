package applyconfig

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A ClientRequest asks for the apply configurations of a clientset, in applyconfiguration-gen's form:
// all packages share one tree, and a struct of any named package gets a builder if a kind holds it.
type ClientRequest struct {
	// Dir is the tree's directory in the names of the files, and Path is its import path.
	Dir, Path string
	Preamble  []byte
	Packages  []ClientPackage
}

// A ClientPackage is an API package that has clients. Dir is that of its builders, relative to the tree.
type ClientPackage struct {
	*model.Package
	Group, Version, Dir string
	Kinds               []ClientKind
}

// A ClientKind is a kind that a client applies, with what its CRD says.
type ClientKind struct {
	Decl         *model.Decl
	Namespaced   bool
	Subresources []string
}

// ForClients returns the files of a request, and the import path of each type's builder, by the type's ID.
func ForClients(r gen.Request, options *marker.Marker, request ClientRequest) (files []gen.File, builders map[string]string) {
	external := externalConfigs(options, r.Diags)
	t, siblings := &tree{path: request.Path}, map[*model.Package]*apiPackage{}
	for _, p := range r.Roots {
		a := &apiPackage{
			Package: p, treeDir: request.Dir, treePath: request.Path, folder: strings.ToLower(path.Join(path.Base(path.Dir(p.Path)), path.Base(p.Path))),
			own: map[*model.Decl]bool{}, external: external, siblings: siblings, diags: r.Diags,
		}
		a.group, a.version, _ = p.GroupVersion()
		siblings[p], t.apis = a, append(t.apis, a)
	}
	seen := map[*model.Decl]bool{}
	for _, p := range request.Packages {
		a := siblings[p.Package]
		a.group, a.version, a.folder, a.served = p.Group, p.Version, p.Dir, p.Kinds
		for _, k := range p.Kinds {
			a.kinds = append(a.kinds, k.Decl)
			a.reach(k.Decl.Named(), seen)
			if !a.own[k.Decl] {
				r.Diags.Add(diag.Errorf(k.Decl.At, "applyconfig", "%s can have no apply configuration, because it is an alias or has no json tags", k.Decl.Name).
					WithHint("declare it as a struct with json tags"))
			}
		}
	}
	t.apis = slices.DeleteFunc(t.apis, func(a *apiPackage) bool { return len(a.types) == 0 })
	for i, a := range t.apis {
		slices.SortFunc(a.types, func(x, y *model.Decl) int { return strings.Compare(x.Name, y.Name) })
		for _, d := range a.types {
			external[d.ID()] = a.outPath()
		}
		if j := slices.IndexFunc(t.apis[:i], func(other *apiPackage) bool { return other.folder == a.folder }); j >= 0 {
			r.Diags.Add(diag.Errorf(a.types[0].At, "applyconfig", "the apply configurations of %s and %s would both go to %s", t.apis[j].Path, a.Path, a.outPath()).
				WithHint("name only one of the two packages"))
		}
	}
	if r.Diags.HasErrors() {
		return nil, nil
	}
	builders = map[string]string{"k8s.io/api/autoscaling/v1.Scale": "k8s.io/client-go/applyconfigurations/autoscaling/v1"}
	maps.Copy(builders, external)
	return t.files(r, request.Preamble), builders
}

// scopeAndSubresources returns whether a kind is namespaced, and the subresources that get an Extract function.
// Under a clientset these come from the CRD, and otherwise from the type's own markers.
func (a *apiPackage) scopeAndSubresources(d *model.Decl) (namespaced bool, subresources []string) {
	if i := slices.IndexFunc(a.served, func(k ClientKind) bool { return k.Decl == d }); i >= 0 {
		return a.served[i].Namespaced, a.served[i].Subresources
	}
	tags, resource := readClientTags(d), d.Markers.First(marker.Resource)
	if !tags.noStatus && slices.ContainsFunc(d.Type().Fields, func(f *model.Field) bool { return f.Name == "Status" }) {
		tags.subresources = append(tags.subresources, "status")
	}
	return !tags.clusterScoped && (resource == nil || resource.Arg("scope").Text != "Cluster"), tags.subresources
}

// modelName returns the name under which the type converter looks for a kind's schema. A method that openapi-gen writes can choose it.
func (a *apiPackage) modelName(d *model.Decl) string {
	if m := d.Method("OpenAPIModelName"); m != nil && a.served != nil {
		literal := regexp.MustCompile(`^\w+\(\) string \{\s*return "([^"\\]+)"\s*\}`)
		if match := literal.FindSubmatch(m.At.Source.Text[m.At.Start:]); match != nil {
			return string(match[1])
		}
	}
	return schemaName(d)
}
