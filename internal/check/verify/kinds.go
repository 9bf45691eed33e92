package verify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/check/verify/conversion"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
)

// A Kind is one served version of a kind: its schema and its Go type.
type Kind struct {
	api.GroupVersionKind
	Decl *model.Decl

	kind    *api.Kind
	version *api.Version
	// validator is set once the search has compiled the schema.
	validator *kube.Validator
}

// Subjects are the kinds that can be searched, and what is said of those that cannot.
type Subjects struct {
	Kinds       []*Kind
	Conversions []conversion.Pair
	Skipped     []string
	// Unguarded are the released fields that lack a guard.
	Unguarded []api.Field
}

// Pair finds the Go type of each served version of an API. For a CRD from a
// file, that is the type of the same group, version and name among the roots.
func Pair(a *api.API, roots []*model.Package, diags *diag.List) (s Subjects) {
	s.Unguarded = a.Unguarded
	for kind, v := range a.Served() {
		k := &Kind{GroupVersionKind: kind.GVK(v), Decl: v.Decl, kind: kind, version: v}
		if k.Decl == nil {
			k.Decl = findDecl(k.GroupVersionKind, roots)
			diags.Add(kind.Problems.Sorted()...)
		}
		switch {
		case v.Schema == nil:
			diags.Add(diag.Errorf(v.At, fromfile.NameCRD, "this CRD cannot be used: version %s has no schema", v.Name))
		case k.Decl == nil:
			s.Skipped = append(s.Skipped, fmt.Sprintf("%s: none of the packages declares it", k))
		case !canImport(k.Decl):
			s.Skipped = append(s.Skipped, fmt.Sprintf("%s: no other package can name %s", k, k.Decl.ID()))
		default:
			s.Kinds = append(s.Kinds, k)
		}
	}
	for _, kind := range a.Kinds {
		pairs, skipped := conversion.Pairs(kind, func(v *api.Version) *model.Decl {
			if decl := cmp.Or(v.Decl, findDecl(kind.GVK(v), roots)); decl != nil && canImport(decl) {
				return decl
			}
			return nil
		})
		s.Conversions, s.Skipped = append(s.Conversions, pairs...), append(s.Skipped, skipped...)
	}
	if a.Go != nil {
		return s
	}
	for _, p := range roots {
		for _, d := range p.Decls() {
			if d.Markers.IsRoot() && d.Meta().IsKind() && !slices.ContainsFunc(s.Kinds, func(k *Kind) bool { return k.Decl == d }) {
				s.Skipped = append(s.Skipped, fmt.Sprintf("%s: none of the CRDs serves it", d.ID()))
			}
		}
	}
	return s
}

func canImport(d *model.Decl) bool { return d.Exported() && d.Pkg.Name != "main" && len(d.Params) == 0 }

func findDecl(gvk api.GroupVersionKind, roots []*model.Package) (ungrouped *model.Decl) {
	for _, p := range roots {
		group, version, ok := p.GroupVersion()
		if !ok || version != gvk.Version || p.Lookup(gvk.Kind) == nil {
			continue
		}
		if group == gvk.Group {
			return p.Lookup(gvk.Kind)
		}
		// Those who write their CRDs by hand need no +groupName.
		if group == "" {
			ungrouped = p.Lookup(gvk.Kind)
		}
	}
	return ungrouped
}
