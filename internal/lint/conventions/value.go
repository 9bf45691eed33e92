package conventions

import (
	"slices"

	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/schema"
)

const metaV1 = "k8s.io/apimachinery/pkg/apis/meta/v1"

// A kind is the form that a Go type has in JSON.
type kind uint8

const (
	// unknownKind is that of interfaces, type parameters and types that failed to load.
	unknownKind kind = iota
	// customKind is that of types with their own marshalers.
	customKind
	boolKind
	numberKind
	stringKind
	bytesKind
	listKind
	mapKind
	structKind
)

// A value is what stands behind the pointers, aliases and names of a type, in whatever package.
type value struct {
	kind kind
	// under is neither named nor a pointer.
	under *model.Type
	// decls are the declarations on the way there, and marks their markers, the nearest first.
	decls []*model.Decl
	marks marks
}

func valueOf(t *model.Type) value {
	var v value
	custom := t.Deref().Kind == model.Named && t.Deref().Codec().Any() != nil
	for t.Kind == model.Pointer || t.Kind == model.Named && !slices.Contains(v.decls, t.Decl) {
		if t.Kind == model.Pointer {
			t = t.Elem
			continue
		}
		v.decls, v.marks = append(v.decls, t.Decl), append(v.marks, marksOf(t.Decl.Markers)...)
		t = t.RHS()
	}
	// A struct that names its keys has a marshaler only to adjust them.
	namesKeys := slices.ContainsFunc(t.Fields, func(f *model.Field) bool { return f.JSON.HasName() && !f.JSON.Skip })
	if v.under, v.kind = t, kindOf(t); custom && (!namesKeys || v.marks.has(marker.Type.Name)) {
		v.kind = customKind
	}
	return v
}

func kindOf(t *model.Type) kind {
	switch {
	case t.IsBytes():
		return bytesKind
	case t.Kind == model.Slice || t.Kind == model.Array:
		return listKind
	case t.Kind == model.Map:
		return mapKind
	case t.Kind == model.Struct:
		return structKind
	case t.Kind != model.Basic:
		return unknownKind
	case t.Name == "string":
		return stringKind
	case t.Name == "bool":
		return boolKind
	}
	return numberKind
}

// fieldValue is the value of a field's type, with the field's markers before all others.
func fieldValue(f *model.Field) value {
	v := valueOf(f.Type())
	v.marks = slices.Concat(marksOf(f.Markers), v.marks)
	return v
}

// is reports whether one of the declarations has one of the IDs.
func (v value) is(ids ...string) bool {
	return slices.ContainsFunc(v.decls, func(d *model.Decl) bool { return slices.Contains(ids, d.ID()) })
}

// isMetadata reports whether the API server, and no marker, says what the value must hold.
func (v value) isMetadata() bool { return v.is(schema.ObjectMeta, schema.TypeMeta, metaV1+".ListMeta") }

// isOwn reports whether the user can change the declaration of the value.
func (v value) isOwn() bool { return len(v.decls) == 0 || v.decls[len(v.decls)-1].Pkg.Own }

func (v value) isScalar() bool { return v.kind >= boolKind && v.kind <= bytesKind }

// hasRequired reports whether a struct has a required key, those of inlined structs included.
func (v value) hasRequired() bool {
	return slices.ContainsFunc(v.under.Members(), func(m model.Member) bool { return isRequired(m.Field) })
}

// needsOneOf reports whether a marker on a struct, or on one that it inlines, demands one of several keys.
func (v value) needsOneOf() bool {
	ms := v.marks
	for _, m := range v.under.Members() {
		for _, via := range m.Via {
			ms = slices.Concat(ms, valueOf(via.Type()).marks)
		}
	}
	return ms.has(marker.ExactlyOneOf.Name, marker.AtLeastOneOf.Name)
}

// isRequired holds the user's own fields to their markers. A dependency cannot be asked for
// markers, so its fields count as required wherever the generator makes them so.
func isRequired(f *model.Field) bool {
	ms := marksOf(f.Markers)
	if marked := len(ms.required()) > 0; marked || f.Owner.Pkg.Own {
		return marked
	}
	return len(ms.optional()) == 0 && !f.JSON.Omits() && !f.Owner.Pkg.Markers(marker.KubebuilderOptional).Has(marker.KubebuilderOptional)
}

func isPointer(t *model.Type) bool { return t.Underlying().Kind == model.Pointer }
