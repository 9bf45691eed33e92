package rust

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/naming"
)

// A namer declares every type in its module. A Go type or a definition keeps its name, and any other shape is named by its path.
// Every use of such a shape has a name: the first declares it, and the others are aliases.
// The compiler and editors show a type by its declaration, so a shape that two kinds share is declared apart, under a name of neither.
type namer struct {
	*crate
	renames *renames
	diags   *diag.List
	holders map[scopedName]holder
	// crossGroup holds the shapes that two API groups use, and crossKind those that two kinds do.
	crossGroup, crossKind map[*decl]bool
	// parents counts the declarations that have a shape in a field.
	parents map[*decl]int
}

type scopedName struct {
	module *module
	name   string
}

// A holder is what a name stands for. Its path is "" unless it is a use below a CRD's kind.
type holder struct {
	decl *decl
	path string
}

// A use is one place of a shape.
type use struct {
	shape *decl
	at    scopedName
	// kind is set below the kind of a CRD. There path is as in Widget.spec.ports, with no step for an item.
	kind *kind
	path string
}

// declareAll gives a module and a name to each declaration that the roots reach.
// It goes breadth first, so that of two paths that spell one name the shorter has it.
func (c *crate) declareAll(roots []*decl, diags *diag.List) {
	n := &namer{
		crate: c, renames: newRenames(c.options.Names, diags), diags: diags, holders: map[scopedName]holder{}, parents: countParents(roots),
		crossGroup: usedByTwo(roots, func(k *kind) string { return k.Group }),
		crossKind:  usedByTwo(roots, func(k *kind) string { return k.Group + "/" + k.Kind }),
	}
	var queue []use
	seen := map[*decl]bool{}
	for _, d := range roots {
		u := use{shape: d}
		if d.origin == "" {
			u.at = n.declareOnce(d, scopedName{d.module, typeName(d.kind.Kind)})
		} else {
			u.at = n.declareOnce(d, scopedName{c.moduleOf(d.origin), originName(d.origin)})
		}
		if d.kind != nil && d.kind.version != nil && d.kind.version.Decl == nil {
			u.kind, u.path = d.kind, d.kind.Kind
		}
		seen[d], queue = true, append(queue, u)
	}
	// A name from Go takes precedence over one that is made from a path.
	for _, d := range reachedFrom(roots) {
		if d.name == "" && d.origin != "" && n.isFreeFor(d, scopedName{c.moduleOf(d.origin), originName(d.origin)}) {
			n.declareOnce(d, scopedName{c.moduleOf(d.origin), originName(d.origin)})
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		for f := range parent.shape.uses() {
			d := f.typ.leaf().decl
			if parent.kind != nil && d.origin == "" {
				queue = append(queue, n.declareUse(parent, f))
			} else if at := n.declareField(parent, f); !seen[d] {
				seen[d], queue = true, append(queue, use{shape: d, at: at})
			}
		}
	}
	n.renames.reportUnused(c.decls, diags)
}

// reachedFrom returns the roots and all that they use, breadth first.
func reachedFrom(roots []*decl) []*decl {
	all, seen := slices.Clone(roots), map[*decl]bool{}
	for _, d := range roots {
		seen[d] = true
	}
	for i := 0; i < len(all); i++ {
		for f := range all[i].uses() {
			if d := f.typ.leaf().decl; !seen[d] {
				seen[d], all = true, append(all, d)
			}
		}
	}
	return all
}

func countParents(roots []*decl) map[*decl]int {
	counts, last := map[*decl]int{}, map[*decl]*decl{}
	for _, parent := range reachedFrom(roots) {
		for f := range parent.uses() {
			if d := f.typ.leaf().decl; last[d] != parent {
				counts[d], last[d] = counts[d]+1, parent
			}
		}
	}
	return counts
}

// usedByTwo finds the declarations that are reached from the kinds of two owners.
func usedByTwo(roots []*decl, ownerOf func(*kind) string) map[*decl]bool {
	first, shared := map[*decl]string{}, map[*decl]bool{}
	var visit func(d *decl, user string)
	visit = func(d *decl, user string) {
		if owner, seen := first[d]; !seen {
			first[d] = user
		} else if owner == user || shared[d] {
			return
		} else {
			shared[d] = true
		}
		for f := range d.uses() {
			visit(f.typ.leaf().decl, user)
		}
	}
	for _, d := range roots {
		if d.kind != nil {
			visit(d, ownerOf(d.kind))
		}
	}
	return shared
}

func (n *namer) isFreeFor(d *decl, at scopedName) bool {
	h := n.holders[at]
	return h.decl == nil || h.decl == d
}

// declare makes a name stand for a shape, and returns the declaration that has the name: the shape's own, or an alias.
func (n *namer) declare(shape *decl, at scopedName, path string) *decl {
	if d := at.module.declared[at.name]; d != nil {
		return d
	}
	d := shape
	if shape.name != "" {
		d = &decl{target: &typ{kind: declared, decl: shape}}
	}
	d.module, d.name, n.holders[at] = at.module, at.name, holder{shape, path}
	at.module.declared[at.name], n.decls = d, append(n.decls, d)
	return d
}

// freeName returns a name with a number, if it needs one.
func (n *namer) freeName(d *decl, at scopedName) scopedName {
	at.name = numbered(at.name, func(name string) bool { return !n.isFreeFor(d, scopedName{at.module, name}) })
	return at
}

// renamed returns the name that the configuration gives in place of another.
func (n *namer) renamed(d *decl, at scopedName, path string) scopedName {
	to, ok := n.renames.take(at, path)
	if !ok {
		return at
	}
	at.name = to.Value
	if !n.isFreeFor(d, at) {
		n.diags.Add(diag.Errorf(to.At, diagName, "%s has another type named %s", at.module.rustPath(), at.name).
			WithHint("choose another name, or rename that type too"))
	}
	return n.freeName(d, at)
}

// declareOnce gives a shape its own name, unless it has one, and returns that.
func (n *namer) declareOnce(d *decl, at scopedName) scopedName {
	if d.name == "" {
		n.declare(d, n.freeName(d, n.renamed(d, at, "")), "")
	}
	return scopedName{d.module, d.name}
}

// declareField names the shape of a field after that field, and returns the name from which those below it are made.
func (n *namer) declareField(parent use, f *field) scopedName {
	d, at := f.typ.leaf().decl, scopedName{parent.at.module, parent.at.name + naming.Pascal(f.key)}
	switch {
	case d.origin != "":
		return n.declareOnce(d, scopedName{n.moduleOf(d.origin), at.name})
	case n.crossKind[d] && (n.parents[d] > 1 || parent.shape.origin == ""):
		n.declareShared(parent, f)
	case n.crossGroup[d]:
		n.declareOnce(d, scopedName{n.moduleOf(""), at.name})
	}
	return n.declareAt(n.freeName(d, n.renamed(d, at, "")), "", parent, f)
}

// declareAt gives a name to the shape of a field. The field is declared with that name, unless its struct is declared at another use.
func (n *namer) declareAt(at scopedName, path string, parent use, f *field) scopedName {
	if d := n.declare(f.typ.leaf().decl, at, path); parent.at == (scopedName{parent.shape.module, parent.shape.name}) {
		f.use = d
	}
	return at
}

// declareShared declares the shape of a field that two kinds use, unless it has a name. It is named after the field, with more of
// its path or an enum's first value if that is taken. Its module is its group's own, unless that would make one feature need another.
func (n *namer) declareShared(parent use, f *field) {
	d := f.typ.leaf().decl
	if d.name != "" {
		return
	}
	at := scopedName{name: typeName(f.key)}
	if n.crossGroup[d] {
		at.module = n.moduleOf("")
	} else {
		at.module = n.sharedWithin(parent.at.module)
	}
	if steps := strings.Split(parent.path, ".")[1:]; len(steps) > 0 {
		for i := len(steps) - 1; i >= 0 && !n.isFreeFor(d, at); i-- {
			at.name = strings.TrimSuffix(typeName(steps[i]), "_") + at.name
		}
	} else if d.values != nil && !n.isFreeFor(d, at) {
		at.name = typeName(f.key + " " + d.values[0])
	}
	n.declareOnce(d, at)
}

// declareUse names one use below a CRD's kind.
func (n *namer) declareUse(parent use, f *field) use {
	u := use{shape: f.typ.leaf().decl, at: parent.at, kind: parent.kind, path: parent.path + "." + f.key}
	if n.crossKind[u.shape] {
		n.declareShared(parent, f)
	}
	var other scopedName
	name, isPlain := naming.ByPath(parent.at.name, f.key, func(name string) bool {
		other = n.renamed(u.shape, scopedName{u.at.module, name}, u.path)
		return !n.isFreeFor(u.shape, other)
	})
	u.at = other
	if !isPlain {
		u.at = n.freeName(u.shape, n.renamed(u.shape, scopedName{u.at.module, name}, ""))
		n.diags.Add(diag.Warnf(u.kind.version.At, diagName, "%s is named %s, since %s is taken by %s",
			u.path, u.at.name, other.name, cmp.Or(n.holders[other].path, "another type")).
			WithHint("give either of them a name in crdwright.yaml, as in rust: {names: {%s: NAME}}", u.path))
	}
	n.declareAt(u.at, u.path, parent, f)
	return u
}
