package verify

import (
	"fmt"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/manifest"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/parallel"
)

// A Kind is one served version of a kind: its schema and its Go type.
type Kind struct {
	kube.ServedVersion
	Decl *model.Decl
	// crd is the JSON of the whole definition.
	crd []byte
}

// APIVersion returns the group and the version, as a manifest has them.
func (k *Kind) APIVersion() string { return k.Group + "/" + k.Version }

func (k *Kind) String() string { return k.Kind + " " + k.APIVersion() }

// Subjects are the kinds that can be searched, and what is said of those that cannot.
type Subjects struct {
	Kinds   []*Kind
	Skipped []string
}

// A source is the JSON of a CRD, with the way to the Go types of its versions.
type source struct {
	json []byte
	at   func() diag.Range
	decl func(kube.ServedVersion) *model.Decl
}

// Generated returns the served versions of generated CRDs.
func Generated(defs []*crd.Definition, diags *diag.List) Subjects {
	return subjects(parallel.Map(defs, func(d *crd.Definition) source {
		return source{d.JSON(), func() diag.Range { return d.Versions[0].Decl.At }, func(v kube.ServedVersion) *model.Decl {
			return d.Versions[slices.IndexFunc(d.Versions, func(w *crd.Version) bool { return w.Name == v.Version })].Decl
		}}
	}), diags)
}

// Given pairs the served versions of CRDs from files with the types of the same group, version and name.
func Given(docs []*manifest.Document, roots []*model.Package, diags *diag.List) Subjects {
	find := func(v kube.ServedVersion) (ungrouped *model.Decl) {
		for _, p := range roots {
			group, version, ok := crd.GroupVersion(p)
			if !ok || version != v.Version || p.Lookup(v.Kind) == nil {
				continue
			}
			if group == v.Group {
				return p.Lookup(v.Kind)
			}
			// Those who write their CRDs by hand need no +groupName.
			if group == "" {
				ungrouped = p.Lookup(v.Kind)
			}
		}
		return ungrouped
	}
	s := subjects(parallel.Map(docs, func(d *manifest.Document) source {
		return source{[]byte(d.Value.String()), func() diag.Range { return d.At("spec") }, find}
	}), diags)
	for _, p := range roots {
		for _, d := range p.Decls() {
			if isKind(d) && !slices.ContainsFunc(s.Kinds, func(k *Kind) bool { return k.Decl == d }) {
				s.Skipped = append(s.Skipped, fmt.Sprintf("%s: none of the CRDs serves it", d.ID()))
			}
		}
	}
	return s
}

func isKind(d *model.Decl) bool {
	return d.IsStruct && d.Markers.IsRoot() &&
		slices.ContainsFunc(d.Type().Fields, func(f *model.Field) bool { return f.Name == "ObjectMeta" })
}

func subjects(sources []source, diags *diag.List) (s Subjects) {
	served := parallel.Map(sources, func(from source) []kube.ServedVersion {
		versions, err := kube.ServedVersions(from.json)
		if err != nil {
			diags.Add(diag.Errorf(from.at(), manifest.NameCRD, "this CRD cannot be used: %v", err))
		}
		return versions
	})
	for i, from := range sources {
		for _, v := range served[i] {
			switch k := (&Kind{v, from.decl(v), from.json}); {
			case k.Decl == nil:
				s.Skipped = append(s.Skipped, fmt.Sprintf("%s: none of the packages declares it", k))
			case !k.Decl.Exported() || k.Decl.Pkg.Name == "main" || len(k.Decl.Params) > 0:
				s.Skipped = append(s.Skipped, fmt.Sprintf("%s: no other package can name %s", k, k.Decl.ID()))
			default:
				s.Kinds = append(s.Kinds, k)
			}
		}
	}
	return s
}
