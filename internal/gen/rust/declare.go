package rust

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/naming"
)

// A namer declares every type in its module. Below a CRD's kind, each use of a shape is named by its kind and path:
// the first use in the shape's own module declares it, and the others are aliases.
type namer struct {
	*crate
	renames *renames
	diags   *diag.List
	// holders has what each name stands for. A name is held before it is declared, so that no use takes a short name.
	holders map[scopedName]holder
}

type scopedName struct {
	module *module
	name   string
}

type holder struct {
	decl *decl
	// path is that of the use that has the name, or "" for a short name.
	path string
}

// declareAll gives a module and a name to each declaration that the roots reach.
func (c *crate) declareAll(roots []*decl, placements []placement, diags *diag.List) {
	n := &namer{crate: c, renames: newRenames(c.options.Names, diags), diags: diags, holders: map[scopedName]holder{}}
	reached := reachedFrom(roots)
	placements = slices.DeleteFunc(placements, func(p placement) bool { return !reached[p.decl] })
	for _, p := range placements {
		p.decl.module = cmp.Or(p.decl.module, p.module)
	}
	inCRD := reachedFrom(slices.DeleteFunc(slices.Clone(roots), func(d *decl) bool { return !d.isKindOfCRD() }))
	var short []placement
	for _, p := range placements {
		if inCRD[p.decl] && p.decl.kind == nil && p.decl.origin == "" {
			short = append(short, p)
		} else {
			n.declareAt(p)
		}
	}
	for _, p := range short {
		if at := (scopedName{p.module, p.name}); p.better == "" && !c.options.NoShortNames && !n.renames.has(at) && n.holders[at].decl == nil {
			n.holders[at] = holder{decl: p.decl}
		}
	}
	n.declareUses(roots)
	// A shape of several groups has no use in its own module.
	for _, p := range short {
		if p.decl.name == "" {
			n.declareAt(p)
		}
	}
	if !c.options.NoShortNames {
		n.reexport(short)
		n.reexportEachGroup(roots, reached)
	}
	n.renames.reportUnused(c.decls, diags)
}

func (d *decl) isKindOfCRD() bool {
	return d.kind != nil && d.kind.version != nil && d.kind.version.Decl == nil
}

func reachedFrom(roots []*decl) map[*decl]bool {
	reached := map[*decl]bool{}
	var visit func(d *decl)
	visit = func(d *decl) {
		if !reached[d] {
			reached[d] = true
			for f := range d.uses() {
				visit(f.typ.leaf().decl)
			}
		}
	}
	for _, d := range roots {
		visit(d)
	}
	return reached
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
	if shape.name != "" || shape.module != at.module {
		d = &decl{module: at.module, target: &typ{kind: declared, decl: shape}}
	}
	d.name, n.holders[at] = at.name, holder{shape, path}
	at.module.declared[at.name], n.decls = d, append(n.decls, d)
	return d
}

// freeName returns a name with a number, if it needs one.
func (n *namer) freeName(d *decl, at scopedName) scopedName {
	at.name = numbered(at.name, func(name string) bool { return !n.isFreeFor(d, scopedName{at.module, name}) })
	return at
}

func (n *namer) declareAt(p placement) {
	at := n.renamed(p.decl, scopedName{p.module, cmp.Or(p.better, p.name)}, "")
	if d := n.declare(p.decl, n.freeName(p.decl, at), ""); d != p.decl {
		d.doc = "The same as `" + p.decl.name + "`."
	}
}

// renamed returns the name that the configuration gives in place of another.
func (n *namer) renamed(d *decl, at scopedName, path string) scopedName {
	if to, ok := n.renames.take(at, path); ok {
		if at.name = to.Value; !n.isFreeFor(d, at) {
			n.diags.Add(diag.Errorf(to.At, diagName, "%s has another type named %s", at.module.rustPath(), at.name).WithHint("choose another name, or rename that type too"))
			return n.freeName(d, at)
		}
	}
	return at
}

// A use is one place of a shape in a kind.
type use struct {
	kind  *kind
	shape *decl
	at    scopedName
	// path is as in Widget.spec.ports, with no step for an item.
	path string
}

// declareUses goes breadth first, so that of two paths that spell one name the shorter has it.
func (n *namer) declareUses(roots []*decl) {
	var queue []use
	for _, d := range roots {
		if d.isKindOfCRD() {
			queue = append(queue, use{d.kind, d, scopedName{d.module, d.name}, d.kind.Kind})
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		declares := parent.at == scopedName{parent.shape.module, parent.shape.name}
		for f := range parent.shape.uses() {
			u := use{kind: parent.kind, shape: f.typ.leaf().decl, path: parent.path + "." + f.key}
			if u.shape.origin != "" {
				continue
			}
			u.at = n.renamed(u.shape, scopedName{parent.at.module, parent.at.name + naming.Pascal(f.key)}, u.path)
			if !n.isFreeFor(u.shape, u.at) {
				u.at = n.giveWay(u, parent, f.key)
			}
			if d := n.declare(u.shape, u.at, u.path); declares {
				f.use = d
			}
			queue = append(queue, u)
		}
	}
}

// giveWay names a use whose plain name stands for another shape.
func (n *namer) giveWay(u, parent use, key string) scopedName {
	at := n.freeName(u.shape, n.renamed(u.shape, scopedName{u.at.module, parent.at.name + "_" + naming.Pascal(key)}, ""))
	other, hint := n.holders[u.at].path, "give either of them a name in crdwright.yaml, as in rust: {names: {"+u.path+": NAME}}"
	if holder := n.holders[u.at].decl; other == "" && holder.kind == nil && holder.origin == "" {
		other, hint = "a short name", hint+"\nor do without short names, with rust: {shortNames: false}"
	}
	n.diags.Add(diag.Warnf(u.kind.version.At, diagName, "%s is named %s, since %s is taken by %s", u.path, at.name, u.at.name, cmp.Or(other, "another type")).WithHint("%s", hint))
	return at
}

// reexport declares the short names that are still free.
func (n *namer) reexport(placements []placement) {
	for _, p := range placements {
		if at := (scopedName{p.module, p.name}); p.better == "" && p.module.declared[p.name] == nil && n.isFreeFor(p.decl, at) && !n.renames.has(at) {
			n.declare(p.decl, at, "").hidden = true
		}
	}
}

// reexportEachGroup declares the short names that each group would have alone, so that adding a group takes none away.
func (n *namer) reexportEachGroup(roots []*decl, reached map[*decl]bool) {
	var groups []string
	kinds := map[string][]*decl{}
	for _, d := range roots {
		if d.isKindOfCRD() {
			if kinds[d.kind.Group] == nil {
				groups = append(groups, d.kind.Group)
			}
			kinds[d.kind.Group] = append(kinds[d.kind.Group], d)
		}
	}
	shared := n.moduleOf("")
	for _, group := range groups {
		alone := slices.DeleteFunc(n.place(kinds[group]), func(p placement) bool { return !reached[p.decl] || p.decl.kind != nil })
		for _, p := range alone {
			if p.decl.module == shared {
				p.module = shared
				alone = append(alone, p)
			}
		}
		n.reexport(alone)
	}
}
