package api

import (
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// GoTypes gives the schemas of the Go source behind an API. It derives each on first use, under the API's options.
type GoTypes interface {
	// Packages returns the packages that the user named.
	Packages() []*model.Package
	// Root returns the schema of a type as the root of an object, even if that is no version of a CRD. It is nil if it would be too large.
	Root(*model.Decl) (*schema.Node, *diag.Group)
	Type(*model.Decl) *Declared
	Field(*model.Field) *Declared
	// KindsOf returns the JSON kinds of a type expression in a package.
	KindsOf(t *model.Type, in *model.Package) marker.Kinds
	// DecoderOf returns schema.Origin.Decoder for a type, whatever its markers say.
	DecoderOf(*model.Type) string
}

// Declared is a Go type or field as the API has it, apart from any one use.
type Declared struct {
	// Markers are those of the source, as the configuration's overrides leave them.
	Markers marker.Set
	// Schema is nil if it would be too large.
	Schema *schema.Node
	// Required is set for a field that an object must have.
	Required bool
	// Kinds are the JSON kinds against which markers are checked. ItemKinds is zero unless it is a list.
	Kinds, ItemKinds marker.Kinds
	ControllerGen    ControllerGenView
	Problems         *diag.Group
}

// A ControllerGenView says what controller-gen fails on in a type or a field.
type ControllerGenView interface {
	// Refused returns those of the markers that it refuses there.
	Refused(markers marker.Set, on marker.Scope) marker.Set
	// RefusesType reports whether it fails whatever the markers are.
	RefusesType() bool
}
