package applyconfig

import (
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/naming"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A field is one field of a builder.
type field struct {
	source *model.Field
	// t is the field's type, in which builders stand for the structs that have one.
	t *model.Type
	// embedded is set if the fields of t are set through the builder that has this field.
	embedded bool
}

func (f field) name() string {
	if f.embedded {
		return unpoint(f.t).Decl.Name
	}
	return f.source.Name
}

// maxEmbedding ends a cycle of embedded structs, which only pointers can make.
const maxEmbedding = 16

// fields returns those of the builder for a struct.
func (a *apiPackage) fields(t *model.Type, depth int) (fields []field) {
	for _, f := range t.Underlying().Fields {
		if f.Role() == model.Ignored || depth > maxEmbedding {
			continue
		}
		inner := unpoint(plain(f.Type()))
		builder := a.builderOf(inner)
		switch {
		case f.Role() == model.Promoted && builder != nil:
			fields = append(fields, field{f, builder, true})
		case f.Role() == model.Promoted && (inner.Kind == model.Invalid || a.isOwnBuilder(inner, depth)):
			fields = append(fields, field{f, inner, inner.Kind != model.Invalid})
		case f.Role() == model.Promoted:
			// Embedded as it is, the struct would send its zero values, and so claim fields that nobody set.
			fields = append(fields, a.fields(inner, depth+1)...)
		case f.Embedded && builder != nil:
			fields = append(fields, field{f, pointerTo(builder), true})
		default:
			fields = append(fields, field{f, a.fieldType(plain(f.Type())), false})
		}
	}
	return withoutHidden(fields, t)
}

// withoutHidden drops the fields from embedded structs that another hides, in JSON or in Go.
func withoutHidden(fields []field, t *model.Type) (kept []field) {
	isOwn, ownNames, ownKeys, keptNames := map[diag.Range]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, f := range t.Underlying().Fields {
		isOwn[f.At] = true
		if f.Role() == model.Keyed {
			ownNames[f.Name], ownKeys[f.Key()] = true, true
		}
	}
	for _, f := range fields {
		if isOwn[f.source.At] || !ownNames[f.source.Name] && !ownKeys[f.source.Key()] && !keptNames[f.name()] {
			kept, keptNames[f.name()] = append(kept, f), true
		}
	}
	return kept
}

// isOwnBuilder reports whether a struct's fields already have the types that a builder's would.
func (a *apiPackage) isOwnBuilder(t *model.Type, depth int) bool {
	return t.Decl.Exported() && !slices.ContainsFunc(a.fields(t, depth+1), func(f field) bool {
		return f.t.ID() != plain(f.source.Type()).ID() || !slices.Contains(t.Underlying().Fields, f.source)
	})
}

// fieldType returns a type that can say "not set": a list, a map or a pointer.
func (a *apiPackage) fieldType(t *model.Type) *model.Type {
	inner := unpoint(t)
	if inner.Kind != model.Slice && inner.Kind != model.Map {
		return pointerTo(a.orBuilder(inner))
	}
	container := *inner
	container.Elem = a.orBuilder(inner.Elem)
	if t.Kind == model.Pointer {
		return pointerTo(&container)
	}
	return &container
}

func (a *apiPackage) orBuilder(t *model.Type) *model.Type {
	if builder := a.builderOf(t); builder != nil {
		return builder
	}
	return t
}

// builderOf returns the type of a struct's builder, or nil if it has none.
func (a *apiPackage) builderOf(t *model.Type) *model.Type {
	if t.Kind != model.Named {
		return nil
	}
	path := a.external[t.Decl.ID()]
	if a.own[t.Decl] {
		path = a.outPath()
	}
	if path == "" {
		return nil
	}
	return &model.Type{Kind: model.Named, Name: suffix, Decl: &model.Decl{Pkg: &model.Package{Path: path}, Name: naming.UpperFirst(t.Decl.Name) + suffix}}
}

// isBuilder recognises the types that builderOf makes.
func isBuilder(t *model.Type) bool { return t.Kind == model.Named && t.Name == suffix }

// plain returns a type without aliases.
func plain(t *model.Type) *model.Type {
	var strip func(t *model.Type, depth int) *model.Type
	strip = func(t *model.Type, depth int) *model.Type {
		if t == nil || depth > maxEmbedding {
			return t
		}
		c := *t.Unalias()
		c.Key, c.Elem = strip(c.Key, depth+1), strip(c.Elem, depth+1)
		return &c
	}
	return strip(t, 0)
}

func unpoint(t *model.Type) *model.Type {
	for t.Kind == model.Pointer {
		t = t.Elem
	}
	return t
}

func pointerTo(t *model.Type) *model.Type { return &model.Type{Kind: model.Pointer, Elem: t} }
