package rust

import (
	"slices"
	"strings"

	"github.com/gobuffalo/flect"

	"github.com/crdwright/crdwright/internal/gen/naming"
)

// A placement is the module of a declaration, and its short name: that of its Go type or definition, or else that of
// the field nearest to a kind. Released crates have these names, so the way to make them must not change.
type placement struct {
	decl   *decl
	module *module
	name   string
	// better replaces a name that hides the prelude or is a false singular, and is "" for any other.
	better string
	// falseSingular is set if any part of the name is one.
	falseSingular bool
}

// A placer gives each declaration its placement.
type placer struct {
	c     *crate
	taken map[*module]nameSet
	of    map[*decl]placement
	all   []placement
}

// place returns the placements of all that the roots reach, and then those of a custom kind's WidgetSpec and WidgetStatus.
// It goes breadth first, so that the plainest names go to the types that are nearest to a kind.
func (c *crate) place(roots []*decl) []placement {
	p := &placer{c: c, taken: map[*module]nameSet{}, of: map[*decl]placement{}}
	crossGroup := usedByTwoGroups(roots)
	for _, d := range roots {
		if d.origin == "" {
			p.add(placement{decl: d, module: d.module}, typeName(d.kind.Kind))
		} else {
			p.add(placement{decl: d, module: c.moduleOf(d.origin)}, originName(d.origin))
		}
	}
	var unnamed []func()
	queue, seen := slices.Clone(roots), map[*decl]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		for f := range parent.uses() {
			d := f.typ.leaf().decl
			if p.of[d].name != "" || seen[d] {
				continue
			}
			seen[d], queue = true, append(queue, d)
			// A name from Go takes precedence over one that is made up.
			if d.origin == "" || p.taken[c.moduleOf(d.origin)][originName(d.origin)] {
				unnamed = append(unnamed, func() { p.addUnnamed(d, p.of[parent], f, crossGroup[d]) })
			} else {
				p.add(placement{decl: d, module: c.moduleOf(d.origin)}, originName(d.origin))
			}
		}
	}
	for _, add := range unnamed {
		add()
	}
	for _, d := range roots {
		p.addSpecAndStatus(p.of[d])
	}
	return p.all
}

func (p *placer) claim(m *module, name string) string {
	if p.taken[m] == nil {
		p.taken[m] = nameSet{}
	}
	return p.taken[m].claim(name)
}

func (p *placer) add(at placement, name string) {
	at.name = p.claim(at.module, name)
	p.of[at.decl], p.all = at, append(p.all, at)
}

// addUnnamed names a declaration after its first use.
func (p *placer) addUnnamed(d *decl, parent placement, f *field, crossGroup bool) {
	at, key := placement{decl: d, module: parent.module}, naming.Pascal(f.key)
	own := key
	if f.typ.isCollection() && !f.implicit {
		own = naming.Pascal(flect.Singularize(key))
		at.falseSingular = !isSingularOf(own, key)
	}
	switch {
	case d.origin != "":
		at.module = p.c.moduleOf(d.origin)
	case crossGroup:
		at.module = p.c.moduleOf("")
	}
	// Words such as these say nothing without their owner.
	vague := slices.Contains([]string{"Spec", "Status", "Metadata", "Template", "Item", "Extra", "Type", "Kind", "Mode", "Name", "Value", "Key"}, own)
	if parent.decl.kind != nil || d.origin != "" || parent.decl.origin != "" || vague || slices.Contains(standardNames, own) || p.taken[at.module][typeName(own)] {
		own, at.falseSingular = parent.name+own, at.falseSingular || parent.falseSingular
	}
	if at.falseSingular || slices.Contains(prelude, typeName(own)) {
		if at.better = parent.name + key; parent.better != "" {
			at.better = parent.better + key
		}
	}
	p.add(at, typeName(own))
}

func (p *placer) addSpecAndStatus(kind placement) {
	if k := kind.decl.kind; k == nil || k.crd == nil {
		return
	}
	for f := range kind.decl.uses() {
		name := kind.name + naming.Pascal(f.key)
		if (f.key == "spec" || f.key == "status") && !f.typ.isCollection() && !p.taken[kind.module][name] {
			p.all = append(p.all, placement{decl: f.typ.leaf().decl, module: kind.module, name: p.claim(kind.module, name)})
		}
	}
}

// noPlurals are the words of Kubernetes APIs that end in s and are no plurals.
var noPlurals = strings.Fields(`aks analytics atlas aws canvas cephfs chaos cors cos dns ebs ecs efs eks gcs glusterfs hdfs https iaas ios iops jenkins
	jwks kerberos kms kubernetes ldaps mtls nats nfs obs os paas postgres qos rds redis saas sds sns sqs starttls sts thanos tls tos xds zfs`)

// isSingularOf reports whether flect has kept a name or made its singular. It also makes Tl, Metadatum and ClusterIPsIPS.
func isSingularOf(singular, name string) bool {
	parts := naming.Words(name)
	last := strings.ToLower(parts[len(parts)-1])
	if singular, name = strings.ToLower(singular), strings.ToLower(name); singular == name {
		return true
	}
	if slices.Contains(noPlurals, last) {
		return false
	}
	for endings := range strings.FieldsSeq("s/ es/ ies/y ices/ex ices/ix yses/ysis lves/lf eaves/eaf people/person children/child criteria/criterion") {
		many, one, _ := strings.Cut(endings, "/")
		if stem, ok := strings.CutSuffix(name, many); ok && stem+one == singular {
			return true
		}
	}
	return false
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
		for f := range d.uses() {
			visit(f.typ.leaf().decl, group)
		}
	}
	for _, d := range roots {
		if d.kind != nil {
			visit(d, d.kind.Group)
		}
	}
	return shared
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
