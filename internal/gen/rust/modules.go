package rust

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"

	"github.com/crdwright/crdwright/internal/api"
)

// newCrate makes the modules of all API versions.
func newCrate(a *api.API, options Options) *crate {
	c := &crate{
		api: a, kinds: customKinds(a), versions: versionedPackages(a), options: options, homes: map[api.GroupVersion]*module{}, packages: map[string]*module{},
		groupNames: map[string]string{}, rootNames: nameSet{},
	}
	for name := range strings.FieldsSeq(`alloc api apiextensions_apiserver apimachinery convert core default k8s_openapi kube
		kube_aggregator lib macros main meta runtime schemars serde serde_json shared std ws`) {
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
	m.path[last], m.names = taken.claim(m.path[last]), nameSet{}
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

// assignModules gives a module and a name to each declaration that the roots reach. It goes breadth
// first, so that the plainest names go to the types that are nearest to a kind.
func (c *crate) assignModules(roots []*decl) {
	crossGroup := usedByTwoGroups(roots)
	for _, d := range roots {
		if d.origin == "" {
			c.declare(d, d.module, typeName(d.kind.Kind))
		} else {
			c.declare(d, c.moduleOf(d.origin), originName(d.origin))
		}
	}
	var unnamed []func()
	queue, seen := slices.Clone(roots), map[*decl]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		parent.eachUse(func(key string, d *decl) {
			if d.name == "" && !seen[d] {
				seen[d], queue = true, append(queue, d)
				// A name from Go takes precedence over one that is made up.
				if d.origin == "" || c.moduleOf(d.origin).names[originName(d.origin)] {
					unnamed = append(unnamed, func() { c.declareUnnamed(d, parent, key, crossGroup[d]) })
				} else {
					c.declare(d, c.moduleOf(d.origin), originName(d.origin))
				}
			}
		})
	}
	for _, declare := range unnamed {
		declare()
	}
	for _, d := range roots {
		c.addAliases(d)
	}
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

func (c *crate) declare(d *decl, m *module, names ...string) {
	d.module, d.name = m, m.names.claim(names...)
	m.decls, c.decls = append(m.decls, d), append(c.decls, d)
}

// declareUnnamed names a declaration after its first use.
func (c *crate) declareUnnamed(d, parent *decl, key string, crossGroup bool) {
	m, own := parent.module, pascal(key)
	if i := slices.IndexFunc(parent.fields, func(f *field) bool { return f.key == key }); i >= 0 && parent.fields[i].typ.isCollection() {
		own = pascal(flect.Singularize(own))
	}
	switch {
	case d.origin != "":
		m = c.moduleOf(d.origin)
	case crossGroup:
		m = c.moduleOf("")
	}
	// Words such as these say nothing without their owner.
	vague := slices.Contains([]string{"Spec", "Status", "Metadata", "Template", "Item", "Extra", "Type", "Kind", "Mode", "Name", "Value", "Key"}, own)
	if parent.kind != nil || d.origin != "" || parent.origin != "" || vague || slices.Contains(standardNames, own) {
		c.declare(d, m, typeName(parent.name+own))
	} else {
		c.declare(d, m, typeName(own), typeName(parent.name+own))
	}
}

func (t *typ) isCollection() bool {
	return t.kind == list || t.kind == dictionary || t.kind == option && t.elem.isCollection()
}

// addAliases makes sure that a custom kind has WidgetSpec and WidgetStatus beside it, even if it shares their shapes.
func (c *crate) addAliases(d *decl) {
	if d.kind == nil || d.kind.crd == nil {
		return
	}
	for _, f := range d.fields {
		t, name := f.typ.leaf(), d.name+pascal(f.key)
		if (f.key == "spec" || f.key == "status") && t.decl != nil && !f.typ.isCollection() && !d.module.names[name] {
			c.declare(&decl{doc: "The " + f.key + " of " + d.name + ".", target: t}, d.module, name)
		}
	}
}

// usedByTwoGroups finds the declarations that would make one group's feature need another's.
func usedByTwoGroups(roots []*decl) map[*decl]bool {
	first, shared := map[*decl]string{}, map[*decl]bool{}
	var visit func(d *decl, group string)
	visit = func(d *decl, group string) {
		if owner, seen := first[d]; !seen {
			first[d] = group
		} else if owner == group || shared[d] {
			return
		} else {
			shared[d] = true
		}
		d.eachUse(func(_ string, used *decl) { visit(used, group) })
	}
	for _, d := range roots {
		if d.kind != nil {
			visit(d, d.kind.Group)
		}
	}
	return shared
}
