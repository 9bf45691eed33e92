package fromgo

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/api/fromgo/derive"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/parallel"
)

type groupKind struct{ group, kind string }

// findKinds returns the kinds that the roots declare, sorted.
func (b *builder) findKinds(diags *diag.List) []groupKind {
	kinds := slices.Concat(parallel.Map(b.roots, func(p *model.Package) (kinds []groupKind) {
		group, _, ok := p.GroupVersion()
		if !ok {
			return nil
		}
		for _, d := range b.dialect.packageKinds(p, diags) {
			if p.NamedFiles == nil || slices.Contains(p.NamedFiles, d.At.Path()) {
				kinds = append(kinds, groupKind{group, d.Name})
			}
		}
		return kinds
	})...)
	slices.SortFunc(kinds, func(a, b groupKind) int { return cmp.Compare(a.group+"/"+a.kind, b.group+"/"+b.kind) })
	return slices.Compact(kinds)
}

// packageKinds returns the types of a package that get a CRD. An unmarked base that other kinds embed gets none.
func (dl dialect) packageKinds(p *model.Package, diags *diag.List) []*model.Decl {
	var kinds, bases []*model.Decl
	for _, d := range p.Decls() {
		meta := d.Meta()
		diags.Add(meta.Unresolved...)
		switch {
		case meta.EmbedsBoth():
			kinds = append(kinds, d)
		case !meta.IsKind() || !p.Markers(marker.GroupName).Has(marker.GroupName):
		case dl.needsOwnMeta:
			diags.Add(diag.Warnf(d.At, nameKind, "%s gets no CRD under --compat, because it does not embed TypeMeta and ObjectMeta itself", d.Name).
				WithHint("embed both in %s, or drop --compat", d.Name))
		default:
			kinds, bases = append(kinds, d), append(bases, meta.Bases...)
		}
	}
	return slices.DeleteFunc(kinds, func(d *model.Decl) bool {
		return slices.Contains(bases, d) && !d.Markers.IsRoot() && !d.Markers.Has(marker.KindDefs()...)
	})
}

func byGroup(packages []*model.Package) map[string][]*model.Package {
	groups := map[string][]*model.Package{}
	for _, p := range packages {
		group, _, _ := p.GroupVersion()
		groups[group] = append(groups[group], p)
	}
	return groups
}

// versionsOf returns each type of the kind's name in a package of its group. As with
// controller-gen, that includes the packages that earlier kinds have imported.
func (b *builder) versionsOf(k groupKind, roots []*model.Package, earlier []groupKind) []*model.Decl {
	named := k.declsIn(roots)
	imported := k.declsIn(slices.DeleteFunc(slices.Clone(b.schemas.Packages()), func(p *model.Package) bool { return p.Root }))
	if len(imported) == 0 || b.dialect.sharesImports {
		return append(named, imported...)
	}
	// Only the kinds of the same packages count, so that naming more packages does not change this kind.
	siblings := derive.NewBuilder(b.options)
	for _, other := range earlier {
		for _, d := range named {
			for _, sibling := range other.declsIn([]*model.Package{d.Pkg}) {
				siblings.Root(sibling)
			}
		}
	}
	return append(named, slices.DeleteFunc(imported, func(d *model.Decl) bool { return !slices.Contains(siblings.Packages(), d.Pkg) })...)
}

func (k groupKind) declsIn(packages []*model.Package) (decls []*model.Decl) {
	for _, p := range packages {
		if decl := p.Lookup(k.kind); decl != nil {
			if group, _, ok := p.GroupVersion(); ok && group == k.group {
				decls = append(decls, decl)
			}
		}
	}
	return decls
}
