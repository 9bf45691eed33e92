package schema

// This file holds the habits of controller-gen that both dialects keep, because
// correcting them could refuse an object that works today.

import (
	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
)

// skipsAlias reports whether an alias's own comments are passed over: they are
// where it stands for another named type and is used within its own package. That goes for one step of a chain.
func skipsAlias(t *model.Type, in *model.Package) bool {
	return t.Decl.Alias && t.Decl.Pkg == in && t.Decl.Type().Kind == model.Named
}

// restatedFormat returns the Format marker of a scalar type, which each use within
// its own package repeats. That shows where the marker clashes with a format below it.
// An alias of a predeclared type repeats that type's format instead.
func (b *Builder) restatedFormat(t *model.Type, in *model.Package) string {
	m := t.Decl.Markers.Last(marker.Format)
	switch {
	case m == nil || t.Decl.Pkg != in || t.Underlying().Kind != model.Basic:
		return ""
	case t.Decl.Alias && t.RHS().Kind == model.Basic:
		return b.dialect.integerFormat(t.BasicName())
	}
	return m.Value.Text
}

// SeenAs returns the schema type against which controller-gen judges the markers
// of a type that is spelt in a package. It sees through few named types, and then this is "".
func SeenAs(t *model.Type, in *model.Package) string {
	for t.Kind == model.Pointer {
		t = t.Elem
	}
	u := t.Underlying()
	named := t.Kind == model.Named
	switch {
	case !named && (compat{}).isBytes(u):
		return jsonschema.String
	case u.Kind == model.Slice, u.Kind == model.Array && !named:
		return jsonschema.Array
	case u.Kind == model.Map, u.Kind == model.Struct && !named:
		return jsonschema.Object
	case u.Kind != model.Basic, named && t.Decl.Pkg != in:
		return ""
	case named && t.Decl.Markers.Has(marker.Type):
		return t.Decl.Markers.Last(marker.Type).Value.Text
	case named && t.RHS().Kind == model.Named:
		return SeenAs(t.RHS(), in)
	}
	switch name := u.BasicName(); name {
	case "string":
		return jsonschema.String
	case "bool":
		return jsonschema.Boolean
	case "float32", "float64":
		return jsonschema.Number
	}
	return jsonschema.Integer
}

// PeerAccepts reports whether controller-gen lets a marker stand on what it sees as a schema type.
func PeerAccepts(def *marker.Def, seen string) bool {
	switch def {
	case marker.Enum, marker.Format, marker.XEmbeddedResource, marker.EmbeddedResource,
		marker.AtMostOneOf, marker.ExactlyOneOf, marker.AtLeastOneOf:
		return true
	case marker.StructType:
		return seen == "" || seen == jsonschema.Object
	}
	return def.Applies == 0 || seen != "" && marker.KindsOf(seen) != marker.AnyKind && def.Fits(marker.KindsOf(seen))
}

// requireContent is the second effect of +k8s:required: the value must not be empty.
func (d *draft) requireContent(seen string) {
	least := map[string]**int64{jsonschema.String: &d.MinLength, jsonschema.Array: &d.MinItems, jsonschema.Object: &d.MinProperties}[seen]
	if least == nil && d.base != nil {
		least = &d.MinProperties
	}
	if least != nil && *least == nil {
		*least = new(int64(1))
	}
}

// IsRequired reports whether a field must be present, given whether its package makes fields optional.
func IsRequired(f *model.Field, optionalByDefault bool) bool {
	if stated, required := statedPresence(f.Markers); stated {
		return required
	}
	return !optionalByDefault && !f.JSON.Omits()
}

func statedPresence(markers marker.Set) (stated, required bool) {
	switch {
	case markers.Has(marker.KubebuilderOptional):
		return true, false
	case markers.Has(marker.KubebuilderRequired):
		return true, true
	case markers.Has(marker.Optional, marker.TagOptional):
		return true, false
	}
	required = markers.Has(marker.Required, marker.TagRequired)
	return required, required
}

// asString returns the schema that a known type has where it is marked Type=string, if that is another.
// controller-gen takes a RawMessage for base64, and dropping that format would change the field's type in CEL.
func (b *Builder) asString(known *model.Decl) *draft {
	if known.ID() != RawMessage {
		return nil
	}
	d := typed(jsonschema.String, "byte")
	b.describe(d, known.Doc, known.Pkg)
	return d
}
