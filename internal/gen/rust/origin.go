package rust

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
)

// originOf returns the Go type that "crdwright openapi" has noted for a named type, or else its name.
func originOf(t *api.Type) string { return cmp.Or(t.Schema.Origin.Type, t.Name) }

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

// versionedPackages returns the API version of each Go package, and of each prefix of named types, that has a kind.
func versionedPackages(a *api.API) map[string]api.GroupVersion {
	versions := map[string]api.GroupVersion{}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(a.Types))) {
		if t := a.Types[name]; t.GVK != nil {
			prefix, _ := splitName(originOf(t))
			versions[prefix] = t.GVK.GroupVersion
		}
	}
	if a.Go == nil {
		return versions
	}
	for _, p := range a.Go.Packages() {
		group, version, ok := p.GroupVersion()
		if ok && slices.ContainsFunc(a.Kinds, func(k *api.Kind) bool { return k.Group == group && k.Version(version) != nil }) {
			versions[p.Path] = api.GroupVersion{Group: group, Version: version}
		}
	}
	return versions
}

func originName(origin string) string {
	_, name := splitName(origin)
	// An instance of a generic type is named after its arguments, without their packages.
	var words []string
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("[], *", r) }) {
		words = append(words, typeName(part[strings.LastIndexByte(part, '.')+1:]))
	}
	return typeName(strings.Join(words, ""))
}
