package fromgo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// checkPackages reports the markers of API packages that belong to no type or field that a schema reaches.
func checkPackages(roots []*model.Package, kinds []*api.Kind, gates marker.Gates) (ds []diag.Diagnostic) {
	isVersion, hasKinds := map[*model.Decl]bool{}, map[*model.Package]bool{}
	for _, k := range kinds {
		for _, v := range slices.Concat(k.Versions, k.Skipped) {
			isVersion[v.Decl], hasKinds[v.Decl.Pkg] = true, true
		}
	}
	for _, p := range roots {
		// A package that only names a group is no API package.
		if _, _, ok := p.GroupVersion(); !ok || !hasKinds[p] && (!p.Markers().Has(marker.GroupName) || !p.HasRootObject()) {
			continue
		}
		ds = append(ds, marker.Builtin.Check(gates.Resolve(p.Markers(), true), marker.OnPackage, marker.CRD)...)
		ds = append(ds, marker.Builtin.Check(gates.Resolve(p.Strays(), true), 0, marker.CRD)...)
		for _, d := range p.Decls() {
			if p.Lookup(d.Name) != d {
				ds = append(ds, diag.Errorf(d.At, "badtype", "%s is declared twice; the other is at %s", d.Name, p.Lookup(d.Name).At).WithHint("remove one"))
			}
			if isVersion[d] || d.Markers.Has(marker.SkipVersion) || p.NamedFiles != nil {
				continue
			}
			// Where the types that make a kind are not found, that is the error.
			if d.Markers.Has(marker.KindDefs()...) && slices.ContainsFunc(d.Type().Fields, isUnresolvedBase) {
				continue
			}
			for m := range gates.Resolve(d.Markers, true).All(marker.KindDefs()...) {
				ds = append(ds, diag.Warnf(m.At, "markerscope", "+%s has no effect on %s, which is not a kind", m.Name, d.Name).
					WithHint("move it to the type that embeds metav1.TypeMeta and metav1.ObjectMeta"))
			}
		}
	}
	return ds
}

func isUnresolvedBase(f *model.Field) bool { return f.Embedded && f.Type().Kind == model.Invalid }

// checkNames reports the names that two kinds of a group share. The API server never serves the one that is installed second.
func checkNames(kinds []*api.Kind) (ds []diag.Diagnostic) {
	type name struct {
		group, text string
		isKind      bool
	}
	type use struct {
		kind *api.Kind
		role string
	}
	kinds = slices.Clone(kinds)
	slices.SortStableFunc(kinds, func(a, b *api.Kind) int {
		return cmp.Or(cmp.Compare(a.At.Path(), b.At.Path()), a.At.Start-b.At.Start)
	})
	taken := map[name]use{}
	for _, k := range kinds {
		claim := func(text, role, argument string) {
			key := name{k.Group, text, argument == ""}
			first, clashes := taken[key]
			if !clashes {
				taken[key] = use{k, role}
			}
			if clashes && first.kind == k && argument == "shortName" && first.role != role {
				ds = append(ds, diag.Warnf(k.NamesAt, nameKind, "the short name %q is already the %s of %s", text, first.role, k.Names.Kind).
					WithHint("remove it: it adds nothing, and the API server reports a conflict if an update adds it"))
			}
			// checkFileNames reports an equal plural.
			if !clashes || first.kind == k || first.kind.Name == k.Name {
				return
			}
			at, hint := cmp.Or(k.NamesAt, k.At), "choose another with +"+marker.Resource.Name+":"+argument+"="
			if key.isKind {
				at, hint = k.At, "rename one of the types"
			}
			ds = append(ds, diag.Warnf(at, nameKind, "%q is the %s of %s and the %s of %s, so the API server serves only the one that is installed first",
				text, role, k.Names.Kind, first.role, first.kind.Names.Kind).WithHint("%s", hint))
		}
		claim(k.Names.Plural, "plural", "path")
		claim(k.Names.Singular, "singular", "singular")
		for _, short := range k.Names.ShortNames {
			claim(short, "short name", "shortName")
		}
		claim(k.Names.Kind, "kind", "")
		claim(k.Names.ListKind, "list kind", "")
	}
	return ds
}

// checkFileNames makes sure that each CRD gets a file of its own, in the output folder.
func checkFileNames(kinds []*api.Kind) (ds []diag.Diagnostic) {
	byFile := map[string]*api.Kind{}
	for _, k := range kinds {
		if len(k.Versions) == 0 {
			continue
		}
		name, at := k.FileName(""), cmp.Or(k.NamesAt, k.At)
		if strings.ContainsAny(name, "/\\\x00") {
			ds = append(ds, diag.Errorf(at, nameKind, "the group and the plural of %s make %q, which is not the name of a file", k.Names.Kind, name).
				WithHint("correct +groupName or +kubebuilder:resource:path"))
		} else if other := byFile[name]; other != nil {
			ds = append(ds, diag.Warnf(at, nameKind, "%s and %s both have the resource name %s, so only the last gets a CRD", other.Names.Kind, k.Names.Kind, k.Name).
				WithHint("give one of them another with +kubebuilder:resource:path="))
		}
		byFile[name] = k
	}
	return ds
}

// checkNested reports a type that gets a CRD, although all signs say that it is only a field of another kind.
func checkNested(kinds []*api.Kind) (ds []diag.Diagnostic) {
	for _, k := range kinds {
		for _, v := range k.Versions {
			d := v.Decl
			if !d.Pkg.Own || d.Markers.IsRoot() || d.Markers.Has(marker.KindDefs()...) || d.Pkg.Lookup(d.Name+"List") != nil {
				continue
			}
			if i := slices.IndexFunc(kinds, func(other *api.Kind) bool { return other != k && holdsType(other, d.ID()) }); i >= 0 {
				ds = append(ds, diag.Warnf(d.At, nameKind,
					"%s gets a CRD because it embeds TypeMeta and ObjectMeta, but it is a field of %s and has no list type",
					d.Name, kinds[i].Names.Kind).
					WithHint("if it is no kind, mark it +%s; if it is one, mark it +%s=true", marker.SkipVersion.Name, marker.ObjectRoot.Name))
			}
		}
	}
	return ds
}

// holdsType reports whether a value of a Go type is anywhere below the root of a kind.
func holdsType(k *api.Kind, id string) (found bool) {
	seen := map[*schema.Node]bool{}
	for _, v := range k.Versions {
		v.Schema.Walk(func(path schema.Path, n *schema.Node) bool {
			isNew := !seen[n]
			seen[n], found = true, found || len(path) > 0 && n.Origin.Type == id
			return isNew && !found
		})
	}
	return found
}
