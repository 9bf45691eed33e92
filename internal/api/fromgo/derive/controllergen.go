package derive

// This file holds the habits of controller-gen that both dialects keep, because
// correcting them could refuse an object that works today.

import (
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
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
	m := b.markersOf(t.Decl).Last(marker.Format)
	switch {
	case m == nil || t.Decl.Pkg != in || t.Underlying().Kind != model.Basic:
		return ""
	case t.Decl.Alias && t.RHS().Kind == model.Basic:
		return b.dialect.integerFormat(t.BasicName())
	}
	return m.Value.Text
}

// seenAs returns the schema type against which controller-gen checks the markers
// of a type that is written in a package. It sees through few named types, and then this is "".
func (b *Builder) seenAs(t *model.Type, in *model.Package) string {
	for t.Kind == model.Pointer {
		t = t.Elem
	}
	u := t.Underlying()
	named := t.Kind == model.Named
	switch {
	case !named && (compat{}).isBytes(u):
		return schema.String
	case u.Kind == model.Slice, u.Kind == model.Array && !named:
		return schema.Array
	case u.Kind == model.Map, u.Kind == model.Struct && !named:
		return schema.Object
	case u.Kind != model.Basic, named && t.Decl.Pkg != in:
		return ""
	case named && b.markersOf(t.Decl).Has(marker.Type):
		return b.markersOf(t.Decl).Last(marker.Type).Value.Text
	case named && t.RHS().Kind == model.Named:
		return b.seenAs(t.RHS(), in)
	}
	switch name := u.BasicName(); name {
	case "string":
		return schema.String
	case "bool":
		return schema.Boolean
	case "float32", "float64":
		return schema.Number
	}
	return schema.Integer
}

// controllerGenAccepts reports whether controller-gen lets a marker stand on what it sees as a schema type.
func controllerGenAccepts(def *marker.Def, seen string) bool {
	switch def {
	case marker.Enum, marker.Format, marker.XEmbeddedResource, marker.EmbeddedResource,
		marker.AtMostOneOf, marker.ExactlyOneOf, marker.AtLeastOneOf:
		return true
	case marker.StructType:
		return seen == "" || seen == schema.Object
	}
	return def.Applies == 0 || seen != "" && marker.KindsOf(seen) != marker.AnyKind && def.Fits(marker.KindsOf(seen))
}

// requireContent is the second effect of +k8s:required: the value must not be empty.
func (d *draft) requireContent(seen string) {
	least := map[string]**int64{schema.String: &d.MinLength, schema.Array: &d.MinItems, schema.Object: &d.MinProperties}[seen]
	if least == nil && d.base != nil {
		least = &d.MinProperties
	}
	if least != nil && *least == nil {
		*least = new(int64(1))
	}
}

// isRequired reports whether a field must be present, given whether its package makes fields optional.
func isRequired(f *model.Field, optionalByDefault bool) bool {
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
	if known.ID() != knowntype.RawMessage {
		return nil
	}
	d := typed(schema.String, "byte")
	b.describe(d, known.Doc, known.Pkg)
	return d
}
