package conventions

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

const metaV1 = "k8s.io/apimachinery/pkg/apis/meta/v1"

// A kind is the form that a value has in JSON.
type kind uint8

const (
	// unknownKind is that of a schema without a type.
	unknownKind kind = iota
	// customKind is that of a type with its own marshalers, and of a field with the ",string" option. Their
	// schemas describe a notation, such as that of a duration, which the conventions for plain values do not fit.
	customKind
	boolKind
	numberKind
	stringKind
	bytesKind
	listKind
	mapKind
	structKind
)

// A value is the schema of a field or of a list's items, with the Go type behind it.
type value struct {
	// Node is empty if the schema would be too large.
	*schema.Node
	in   *rule.Input
	kind kind
	// quoted is set for the ",string" option.
	quoted bool
	// under is neither named nor a pointer.
	under *model.Type
	// decls are the declarations on the way there. marks are the markers of the field and of those, the nearest first.
	decls []*model.Decl
	marks marks
}

func newValue(in *rule.Input, n *schema.Node, t *model.Type) value {
	v := value{Node: cmp.Or(n, &schema.Node{}), in: in}
	custom := t.Deref().Kind == model.Named && t.Deref().Codec().Any() != nil
	for t.Kind == model.Pointer || t.Kind == model.Named && !slices.Contains(v.decls, t.Decl) {
		if t.Kind == model.Pointer {
			t = t.Elem
			continue
		}
		v.decls, v.marks = append(v.decls, t.Decl), append(v.marks, marksOf(in.Type(t.Decl).Markers)...)
		t = t.RHS()
	}
	v.under, v.kind = t, kindOf(v.Node)
	// A struct that names its keys has a marshaler only to adjust them.
	namesKeys := slices.ContainsFunc(t.Fields, func(f *model.Field) bool { return f.JSON.HasName() && !f.JSON.Skip })
	if custom && (!namesKeys || v.marks.has(marker.Type.Name)) {
		v.kind = customKind
	}
	return v
}

func kindOf(n *schema.Node) kind {
	switch n.Type {
	case schema.Boolean:
		return boolKind
	case schema.Integer, schema.Number:
		return numberKind
	case schema.Array:
		return listKind
	case schema.String:
		if n.Origin.Decoder == knowntype.Bytes {
			return bytesKind
		}
		return stringKind
	case schema.Object:
		if n.AdditionalProperties != nil {
			return mapKind
		}
		return structKind
	}
	return unknownKind
}

func fieldValue(in *rule.Input, f *model.Field) value {
	declared := in.Field(f)
	v := newValue(in, declared.Schema, f.Type())
	v.marks = slices.Concat(marksOf(declared.Markers), v.marks)
	if f.Quoted() && v.Type == schema.String {
		v.kind, v.quoted = customKind, true
	}
	return v
}

// item returns the value of a list's items. It reports false if the schema or the Go type is no list.
func (v value) item() (value, bool) {
	if v.kind != listKind || v.under.Elem == nil {
		return value{}, false
	}
	return newValue(v.in, v.Items, v.under.Elem), true
}

// innermost returns what a value's lists and maps hold in the end, or else the value itself.
func (v value) innermost() value {
	for (v.kind == listKind || v.kind == mapKind) && v.under.Elem != nil {
		v = newValue(v.in, v.Element(), v.under.Elem)
	}
	return v
}

// is reports whether one of the declarations has one of the IDs.
func (v value) is(ids ...string) bool {
	return slices.ContainsFunc(v.decls, func(d *model.Decl) bool { return slices.Contains(ids, knowntype.Canonical(d.ID())) })
}

// isMetadata reports whether the API server, and no marker, says what the value must hold.
func (v value) isMetadata() bool {
	return v.is(knowntype.ObjectMeta, knowntype.TypeMeta, knowntype.ListMeta)
}

// isOwn reports whether the user can change the declaration of the value.
func (v value) isOwn() bool { return len(v.decls) == 0 || v.decls[len(v.decls)-1].Pkg.Own }

func (v value) isScalar() bool { return v.kind >= boolKind && v.kind <= bytesKind }

// hasRequired reports whether a struct has a required key, those of inlined structs included.
func (v value) hasRequired() bool {
	return slices.ContainsFunc(v.under.Members(), func(m model.Member) bool { return isRequired(v.in, m.Field) })
}

// needsOneOf reports whether a marker on a struct, or on one that it inlines, demands one of several keys.
func (v value) needsOneOf() bool {
	ms := v.marks
	for _, m := range v.under.Members() {
		for _, via := range m.Via {
			ms = slices.Concat(ms, fieldValue(v.in, via).marks)
		}
	}
	return ms.has(marker.ExactlyOneOf.Name, marker.AtLeastOneOf.Name)
}

// isRequired reports whether the schema requires a field. One of the user's own must also say so by a marker.
func isRequired(in *rule.Input, f *model.Field) bool {
	declared := in.Field(f)
	return declared.Required && (!f.Owner.Pkg.Own || len(marksOf(declared.Markers).required()) > 0)
}

func isPointer(t *model.Type) bool { return t.Underlying().Kind == model.Pointer }
