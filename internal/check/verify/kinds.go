package verify

import (
	"cmp"
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	crdcheck "github.com/crdwright/crdwright/internal/check/crd"
	"github.com/crdwright/crdwright/internal/check/verify/conversion"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/project"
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
	Skipped     []Skip
	// Mismatches says where versions disagree, and no webhook converts them, or controller-runtime would refuse their methods.
	Mismatches []diag.Diagnostic
	// Unguarded are the released fields that lack a guard.
	Unguarded []api.Field
}

// Pair finds the Go type of each served version of an API. For a CRD from a
// file, that is the type of the same group, version and name among the roots.
func Pair(a *api.API, p *project.Project, diags *diag.List) (s Subjects) {
	roots := p.Roots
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
			s.skip(v.At, k.GroupVersionKind, k.String(), "none of the packages declares it")
		case !canImport(k.Decl):
			s.skip(k.Decl.At, k.GroupVersionKind, k.String(), "no other package can name "+k.Decl.ID())
		default:
			s.Kinds = append(s.Kinds, k)
		}
	}
	finder := conversion.Finder{
		Registrations: sync.OnceValue(func() []conversion.Registration {
			return conversion.Registrations(slices.Concat(roots, p.PackagesMentioning(conversion.ConverterConstructor)))
		}),
		UsesControllerRuntime: sync.OnceValue(func() bool { return len(p.FoldersMentioning(conversion.WebhookImports...)) > 0 }),
		Skip:                  s.skipConversion,
		Report:                func(d diag.Diagnostic) { s.Mismatches = append(s.Mismatches, d) },
	}
	for _, kind := range a.Kinds {
		typeOf := func(v *api.Version) *model.Decl {
			if decl := cmp.Or(v.Decl, findDecl(kind.GVK(v), roots)); decl != nil && canImport(decl) {
				return decl
			}
			return nil
		}
		if kind.Conversion == nil && len(kind.Versions) > 1 && a.Go == nil {
			kind = new(*kind)
			kind.Patched = p.StatesConversion(kind, typeOf)
		}
		s.Conversions = append(s.Conversions, finder.Pairs(kind, typeOf)...)
		s.Mismatches = append(s.Mismatches, crdcheck.Versions(kind, typeOf)...)
	}
	if a.Go != nil {
		return s
	}
	for _, root := range roots {
		group, version, _ := root.GroupVersion()
		for _, d := range root.Decls() {
			gvk := api.GroupVersionKind{GroupVersion: api.GroupVersion{Group: group, Version: version}, Kind: d.Name}
			isListed := cmp.Or(a.Kind(group, d.Name), &api.Kind{}).Version(version) != nil || d.Markers.Has(marker.SkipVersion)
			if d.Markers.IsRoot() && d.Meta().IsKind() && !isListed && !slices.ContainsFunc(s.Kinds, func(k *Kind) bool { return k.Decl == d }) {
				s.skip(d.At, gvk, d.ID(), "none of the CRDs has it")
			}
		}
	}
	return s
}

// A Skip is a kind or a conversion that is not searched.
type Skip struct {
	diag.Diagnostic
	what, why string
}

func (s *Subjects) skip(at diag.Range, kind api.GroupVersionKind, what, why string) {
	d := diag.Errorf(at, "skipped", "%s: %s", what, why).
		WithHint("supply what is missing, or accept this in crdwright.yaml: {name: skipped, kind: %s, reason: WHY}", kind.Kind)
	d.About = about(kind, "")
	s.Skipped = append(s.Skipped, Skip{d, what, why})
}

func (s *Subjects) skipConversion(v conversion.Version, why string) {
	s.skip(v.At, v.GVK(), "the conversion of "+v.GVK().String(), why)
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
