package rust

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/manifest"
	"github.com/crdwright/crdwright/internal/openapi"
)

// addOpenAPI adds a document of version 2 or 3. Of definitions with one name the first counts, since
// each of a server's version 3 documents repeats those that it refers to.
func (in *Input) addOpenAPI(file *manifest.Document, diags *diag.List) {
	doc := file.Value
	if in.definitions == nil {
		in.definitions, in.routes = map[string]*definition{}, map[groupVersionKind]route{}
	}
	if parts := strings.Split(strings.TrimPrefix(member(doc, "info", "version").Text, "v"), "."); len(parts) > 1 && parts[0] == "1" {
		in.release, _ = strconv.Atoi(parts[1])
	}
	for _, path := range [][]string{{"definitions"}, {"components", "schemas"}} {
		r := schemaReader{in, diags, location{file, path}}
		for _, m := range member(doc, path...).Members {
			if in.definitions[m.Key] != nil {
				continue
			}
			d := &definition{name: m.Key, origin: cmp.Or(member(m.Value, openapi.GoType).Text, m.Key), schema: r.child(m.Value, m.Key)}
			// Types such as DeleteOptions belong to every group, and are the kind of none.
			if kinds := member(m.Value, openapi.GroupVersionKind).Items; len(kinds) == 1 && !strings.HasPrefix(m.Key, apimachinery) {
				d.kind = new(readKind(kinds[0]))
				prefix, _ := splitName(d.origin)
				in.notePackage(prefix, d.kind.groupVersion)
			}
			in.definitions[m.Key] = d
		}
	}
	for _, path := range member(doc, "paths").Members {
		for _, operation := range path.Value.Members {
			if gvk, ok := operation.Value.Get(openapi.GroupVersionKind); ok {
				in.addRoute(readKind(gvk), path.Key)
			}
		}
	}
}

func readKind(v jsonval.Value) groupVersionKind {
	return groupVersionKind{groupVersion{member(v, "group").Text, member(v, "version").Text}, member(v, "kind").Text}
}

// addRoute notes a path such as /apis/apps/v1/namespaces/{namespace}/deployments/{name}/scale.
func (in *Input) addRoute(k groupVersionKind, path string) {
	parts := strings.Split(strings.Trim(path, "/"), "/")
	prefix := map[string]int{"api": 2, "apis": 3}[parts[0]]
	if prefix == 0 || len(parts) <= prefix || parts[prefix] == "watch" {
		return
	}
	parts = parts[prefix:]
	r := route{scope: clusterScope}
	if len(parts) > 2 && parts[1] == "{namespace}" {
		r.scope, parts = namespaceScope, parts[2:]
	}
	if r.segment = parts[0]; len(parts) > 2 {
		r = route{parts[2], subresourceScope}
	}
	// A namespaced kind is also listed across namespaces, and is also the body of its subresources.
	rank := map[string]int{subresourceScope: 1, clusterScope: 2, namespaceScope: 3}
	if rank[r.scope] > rank[in.routes[k].scope] {
		in.routes[k] = r
	}
}

// splitName cuts the name of a definition or of a Go type into its package and the rest.
func splitName(name string) (pkg, local string) {
	base, _, _ := strings.Cut(name, "[")
	i := strings.LastIndexByte(base, '.')
	return name[:max(i, 0)], name[i+1:]
}

const apimachinery = "io.k8s.apimachinery."

// builtinPath returns the module in which k8s-openapi has the definitions of a package, or nil.
func builtinPath(pkg string) []string {
	for _, prefix := range []string{"io.k8s.api.", "io.k8s.apiextensions-apiserver.", "io.k8s.kube-aggregator."} {
		if path := strings.Split(pkg, "."); strings.HasPrefix(pkg, prefix) && len(path) > 4 {
			for i, part := range path {
				path[i] = snake(part)
			}
			return path[2:]
		}
	}
	return nil
}

func isBuiltin(definition string) bool {
	pkg, _ := splitName(definition)
	return builtinPath(pkg) != nil
}
