package rule

import (
	"regexp"
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/golang/outline"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
)

// An Input is what the rules check.
type Input struct {
	// Roots are all the packages that the user named.
	Roots  []*model.Package
	Config *config.File
	// Project serves the checks that the generators share with the linter.
	Project *project.Project
	API     *api.API
	// Types are the API types of the roots, by package and then in source order.
	Types []*model.Decl
	// Fields are the fields that appear in the text of Types, those of nested struct literals included.
	// Those that encoding/json ignores are among them: see Field.Role and Field.JSON.Skip.
	Fields []*model.Field

	outline.Files

	shared sync.Map
}

// NewInput finds the API types among the roots' declarations.
func NewInput(p *project.Project) *Input {
	roots := p.Roots
	in := &Input{Roots: roots, Config: p.Config, Project: p, API: p.API()}
	isAPI := map[*model.Decl]bool{}
	for queue := slices.Concat(parallel.Map(roots, seeds)...); len(queue) > 0; queue = queue[1:] {
		if d := queue[0]; !isAPI[d] && d.Pkg.Root {
			isAPI[d], queue = true, appendUsed(queue, d.Type())
		}
	}
	for _, p := range roots {
		for _, d := range p.Decls() {
			if isAPI[d] && (p.NamedFiles == nil || slices.Contains(p.NamedFiles, d.At.Path())) {
				in.Types, in.Fields = append(in.Types, d), append(in.Fields, FieldsIn(d.Type())...)
			}
		}
	}
	// Where a recursive type is cut depends on which is asked for first, so that is not left to the rules, which run side by side.
	for _, d := range in.Types {
		in.Type(d)
	}
	return in
}

// Type returns a type as the API has it. Rules take its markers from here, so that they see the configuration's.
func (in *Input) Type(d *model.Decl) *api.Declared { return in.API.Go.Type(d) }

// Field is Type for a field. One that neither Go nor a schema knows has only its markers.
func (in *Input) Field(f *model.Field) *api.Declared { return Declared(in.API, f) }

// Declared is Input.Field for any API from Go.
func Declared(a *api.API, f *model.Field) *api.Declared {
	if f.JSON.Skip || !f.JSON.Present && f.Role() == model.Ignored {
		return &api.Declared{Markers: f.Markers}
	}
	return a.Go.Field(f)
}

// Shared returns build's result for the input. Rules that ask for the same type T share one call.
func Shared[T any](in *Input, build func(*Input) T) T {
	once, _ := in.shared.LoadOrStore((*T)(nil), sync.OnceValue(func() T { return build(in) }))
	return once.(func() T)()
}

// FieldsIn returns the fields that appear in the text of a type expression, at any depth.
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
	inAPI := IsAPIPackage(p)
	return slices.DeleteFunc(slices.Clone(p.Decls()), func(d *model.Decl) bool {
		switch {
		case describesSchema(d.Markers):
			return false
		case d.IsStruct:
			return !slices.ContainsFunc(d.Type().Fields, func(f *model.Field) bool {
				return inAPI && f.JSON.Present || describesSchema(f.Markers) && f.JSON.Present
			}) && d.Meta().TypeMeta == nil
		}
		return !inAPI || !d.Exported() || !isData(d.Type())
	})
}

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
	return versionName().MatchString(p.Name) || p.Markers().Has(marker.GroupName) || p.HasRootObject()
}
