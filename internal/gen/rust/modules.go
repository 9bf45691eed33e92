package rust

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
)

// newCrate makes the modules of all API versions.
func newCrate(a *api.API, options Options) *crate {
	c := &crate{
		api: a, kinds: customKinds(a, options.Shipped), versions: versionedPackages(a), options: options, homes: map[api.GroupVersion]*module{}, packages: map[string]*module{},
		groupNames: map[string]string{}, rootNames: nameSet{},
	}
	for name := range strings.FieldsSeq(`alloc api apiextensions_apiserver apimachinery base64 convert core default k8s_openapi kube
		kube_aggregator lib macros main meta patch regex_lite runtime schemars serde serde_json shared std ws`) {
		c.rootNames[name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(a.Types)) {
		if origin := originOf(a.Types[name]); isBuiltin(origin) {
			c.rootNames[c.moduleOf(origin).feature] = true
		}
	}
	for _, k := range c.kinds {
		c.home(k.GroupVersion)
	}
	for _, name := range slices.Sorted(maps.Keys(a.Types)) {
		c.moduleOf(originOf(a.Types[name]))
	}
	return c
}

// add makes a module, whose last name gives way to that of an earlier one.
func (c *crate) add(m *module) *module {
	last := len(m.path) - 1
	taken := nameSet{"crds": true, "mod": true}
	for _, other := range c.modules {
		if len(other.path) > last && slices.Equal(other.path[:last], m.path[:last]) {
			taken[other.path[last]] = true
		}
	}
	m.path[last], m.declared = taken.claim(m.path[last]), map[string]*decl{}
	c.modules = append(c.modules, m)
	return m
}

// home returns the module of an API version that is not built in.
func (c *crate) home(gv api.GroupVersion) *module {
	if c.homes[gv] == nil {
		if c.groupNames[gv.Group] == "" {
			name := snake(strings.ReplaceAll(cmp.Or(gv.Group, "core"), ".", "_"))
			c.groupNames[gv.Group] = c.rootNames.claim(name, name+"_group")
		}
		name := c.groupNames[gv.Group]
		c.homes[gv] = c.add(&module{path: []string{name, snake(gv.Version)}, feature: name, group: cmp.Or(gv.Group, "core"), doc: "The API " + gv.String() + "."})
	}
	return c.homes[gv]
}

// moduleOf returns the module for a Go type or a definition. The name "" stands for shapes that several groups share.
func (c *crate) moduleOf(origin string) *module {
	pkg, _ := splitName(origin)
	if m := c.packages[pkg]; m != nil {
		return m
	}
	var m *module
	gv, served := c.versions[pkg]
	switch path := builtinPath(pkg); {
	case path != nil:
		feature := path[len(path)-2]
		m = c.add(&module{path: path, feature: feature, builtin: true, doc: "The types of " + pkg + "."})
		if served {
			m.group = cmp.Or(gv.Group, "core")
		}
	case served:
		m = c.home(gv)
	default:
		m = c.add(&module{path: []string{"shared", sharedName(pkg)}, doc: "The types of " + cmp.Or(pkg, "no single API group") + "."})
		m.feature = c.rootNames.claim("shared_" + m.path[1])
	}
	c.packages[pkg] = m
	return m
}

// sharedWithin returns the module for the shapes that kinds share, and that the feature of another module compiles.
func (c *crate) sharedWithin(user *module) *module {
	for _, m := range c.modules {
		if m.isShared && m.feature == user.feature {
			return m
		}
	}
	doc := "The shapes that several kinds share. Use them by their names in the modules of those kinds, which do not change."
	return c.add(&module{path: []string{"shared", user.feature}, feature: user.feature, isShared: true, doc: doc})
}

// sharedName names the module of a package that is no API version: core_v1 for k8s.io/api/core/v1.
func sharedName(pkg string) string {
	parts := strings.FieldsFunc(pkg, func(r rune) bool { return r == '/' || r == '.' })
	if len(parts) == 0 {
		return "types"
	}
	name := parts[len(parts)-1]
	if len(parts) > 1 && len(name) > 1 && name[0] == 'v' && isDigit(name[1]) {
		name = parts[len(parts)-2] + "_" + name
	}
	return snake(name)
}
