package crd

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/schema"
)

// GroupVersion returns the API group and version of a package. It reports false if the package is marked to be skipped.
func GroupVersion(p *model.Package) (group, version string, ok bool) {
	markers := p.Markers(marker.GroupName, marker.VersionName, marker.Skip)
	version = p.Name
	if m := markers.First(marker.GroupName); m != nil {
		group = m.Value.Text
	}
	if m := markers.First(marker.VersionName); m != nil {
		version = m.Value.Text
	}
	return group, version, !markers.Has(marker.Skip)
}

type groupKind struct{ group, kind string }

// findKinds returns the kinds that the roots declare, sorted.
func findKinds(roots []*model.Package, compat bool, diags *diag.List) []groupKind {
	kinds := slices.Concat(parallel.Map(roots, func(p *model.Package) (kinds []groupKind) {
		group, _, ok := GroupVersion(p)
		if !ok {
			return nil
		}
		for _, d := range packageKinds(p, compat, diags) {
			if p.NamedFiles == nil || slices.Contains(p.NamedFiles, d.At.Path()) {
				kinds = append(kinds, groupKind{group, d.Name})
			}
		}
		return kinds
	})...)
	slices.SortFunc(kinds, func(a, b groupKind) int { return cmp.Compare(a.group+"/"+a.kind, b.group+"/"+b.kind) })
	return slices.Compact(kinds)
}

// packageKinds returns the types that get a CRD: the structs that embed TypeMeta
// and ObjectMeta, and the root objects that have both through an embedded base.
func packageKinds(p *model.Package, compat bool, diags *diag.List) []*model.Decl {
	var kinds, bases []*model.Decl
	for _, d := range p.Decls() {
		switch {
		case len(d.Params) > 0:
		case embedsMeta(d, diags):
			kinds = append(kinds, d)
		case d.Markers.IsRoot() && d.IsStruct && p.Markers(marker.GroupName).Has(marker.GroupName):
			via, ok := promotesMeta(d)
			if ok && compat {
				diags.Add(diag.Warnf(d.At, "kind", "%s gets no CRD under --compat, because it does not embed TypeMeta and ObjectMeta itself", d.Name).
					WithHint("embed both in %s, or drop --compat", d.Name))
			} else if ok {
				kinds, bases = append(kinds, d), append(bases, via...)
			}
		}
	}
	return slices.DeleteFunc(kinds, func(d *model.Decl) bool {
		return slices.Contains(bases, d) && !d.Markers.IsRoot() && !d.Markers.Has(marker.KindDefs()...)
	})
}

func embedsMeta(d *model.Decl, diags *diag.List) bool {
	if !d.IsStruct {
		return false
	}
	embeds := func(name, id string) bool {
		return slices.ContainsFunc(d.Type().Fields, func(f *model.Field) bool {
			if !f.Embedded || f.Name != name {
				return false
			}
			t := f.Type()
			if t.Kind == model.Invalid {
				diags.Add(*t.Problem)
			}
			return t.Kind == model.Named && t.Decl.ID() == id
		})
	}
	return embeds("TypeMeta", schema.TypeMeta) && embeds("ObjectMeta", schema.ObjectMeta)
}

// promotesMeta reports whether a struct's JSON has a kind and metadata, and returns the embedded types that bring them.
func promotesMeta(d *model.Decl) (via []*model.Decl, ok bool) {
	// Most root objects that do not embed ObjectMeta are lists.
	if slices.ContainsFunc(d.Type().Fields, func(f *model.Field) bool { return f.Name == "ListMeta" }) {
		return nil, false
	}
	found := 0
	for _, m := range d.Named().Members() {
		isKind := m.Key == "kind" && m.Field.Owner.ID() == schema.TypeMeta
		if t := m.Field.Type; isKind || m.Key == "metadata" && t().Deref().ID() == schema.ObjectMeta {
			found++
			for _, f := range m.Via {
				via = append(via, f.Type().Deref().Decl)
			}
		}
	}
	return via, found == 2
}

// reviewPackage reports the markers of an API package that belong to no type or field that a schema reaches.
func reviewPackage(p *model.Package, kinds []*model.Decl, registry *marker.Registry, diags *diag.List) {
	diags.Add(registry.Review(p.Markers(), marker.OnPackage, marker.CRD)...)
	diags.Add(registry.Review(p.Strays(), 0, marker.CRD)...)
	for _, d := range p.Decls() {
		if p.Lookup(d.Name) != d {
			diags.Add(diag.Errorf(d.At, "badtype", "%s is declared twice; the other is at %s", d.Name, p.Lookup(d.Name).At).WithHint("remove one"))
		}
		if slices.Contains(kinds, d) || d.Markers.Has(marker.SkipVersion) || p.NamedFiles != nil {
			continue
		}
		for m := range d.Markers.All(marker.KindDefs()...) {
			diags.Add(diag.Warnf(m.At, "markerscope", "+%s has no effect on %s, which is not a kind", m.Name, d.Name).
				WithHint("move it to the type that embeds metav1.TypeMeta and metav1.ObjectMeta"))
		}
	}
}
