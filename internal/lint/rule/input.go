package rule

import (
	"regexp"
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/config"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/parallel"
)

// An Input is what the rules judge.
type Input struct {
	// Roots are all the packages that the user named.
	Roots []*model.Package
	// Config is never nil, and CRD holds the arguments with which the project runs the crd generator.
	Config *config.File
	CRD    *marker.Marker
	// Markers is the registry with which the model was loaded.
	Markers *marker.Registry
	// Types are the API types of the roots, by package and then in source order.
	Types []*model.Decl
	// Fields are the fields that stand in the text of Types, those of nested struct literals included.
	// Those that encoding/json ignores are among them: see Field.Role and Field.JSON.Skip.
	Fields []*model.Field

	shared sync.Map
}

// NewInput finds the API types among the roots' declarations.
func NewInput(roots []*model.Package, registry *marker.Registry) *Input {
	in := &Input{Roots: roots, Markers: registry, Config: &config.File{}, CRD: &marker.Marker{}}
	api := map[*model.Decl]bool{}
	for queue := slices.Concat(parallel.Map(roots, seeds)...); len(queue) > 0; queue = queue[1:] {
		if d := queue[0]; !api[d] && d.Pkg.Root {
			api[d], queue = true, appendUsed(queue, d.Type())
		}
	}
	for _, p := range roots {
		for _, d := range p.Decls() {
			if api[d] && (p.NamedFiles == nil || slices.Contains(p.NamedFiles, d.At.Path())) {
				in.Types, in.Fields = append(in.Types, d), append(in.Fields, FieldsIn(d.Type())...)
			}
		}
	}
	return in
}

// Shared returns build's result for the input. Rules that ask for the same type T share one call.
func Shared[T any](in *Input, build func(*Input) T) T {
	once, _ := in.shared.LoadOrStore((*T)(nil), sync.OnceValue(func() T { return build(in) }))
	return once.(func() T)()
}

// FieldsIn returns the fields that stand in the text of a type expression, at any depth.
func FieldsIn(t *model.Type) []*model.Field {
	var fields []*model.Field
	for _, f := range t.Fields {
		fields = append(fields, f)
		if !f.JSON.Skip {
			fields = append(fields, FieldsIn(f.Type())...)
		}
	}
	if t.Elem != nil {
		fields = append(fields, FieldsIn(t.Elem)...)
	}
	return fields
}

// appendUsed adds the declarations that the JSON of a type expression names.
func appendUsed(decls []*model.Decl, t *model.Type) []*model.Decl {
	if t == nil {
		return decls
	}
	if t.Kind == model.Named {
		decls = append(decls, t.Decl)
	}
	for _, part := range append([]*model.Type{t.Key, t.Elem}, t.Args...) {
		decls = appendUsed(decls, part)
	}
	for _, f := range t.Fields {
		if f.Role() != model.Ignored {
			decls = appendUsed(decls, f.Type())
		}
	}
	return decls
}

// seeds returns the types that are API types whether or not another uses them: those with schema
// markers, and in an API package also the structs with json tags and the other exported data types.
func seeds(p *model.Package) []*model.Decl {
	api := IsAPIPackage(p)
	return slices.DeleteFunc(slices.Clone(p.Decls()), func(d *model.Decl) bool {
		switch {
		case describesSchema(d.Markers):
			return false
		case d.IsStruct:
			return !slices.ContainsFunc(d.Type().Fields, func(f *model.Field) bool {
				return api && f.JSON.Present || describesSchema(f.Markers) && f.JSON.Present || embedsTypeMeta(f)
			})
		}
		return !api || !d.Exported() || !isData(d.Type())
	})
}

func embedsTypeMeta(f *model.Field) bool { return f.Embedded && f.Name == "TypeMeta" }

func isData(t *model.Type) bool {
	return !slices.Contains([]model.Kind{model.Interface, model.Func, model.Chan, model.Struct}, t.Underlying().Kind)
}

func describesSchema(set marker.Set) bool {
	return slices.ContainsFunc(set, func(m *marker.Marker) bool {
		return m.Def != nil && m.Def.Generator == marker.CRD && m.Def.Scope&(marker.OnType|marker.OnField) != 0
	})
}

var versionName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^v\d+((alpha|beta)\d*)?$`) })

// IsAPIPackage reports whether a package is named like an API version, names a group, or declares a root object.
func IsAPIPackage(p *model.Package) bool {
	return versionName().MatchString(p.Name) || p.Markers().Has(marker.GroupName) ||
		slices.ContainsFunc(p.Decls(), func(d *model.Decl) bool { return d.Markers.IsRoot() })
}
