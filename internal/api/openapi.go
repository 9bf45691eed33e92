package api

import (
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

// The extensions of OpenAPI that are read and written.
const (
	// ExtensionGVK marks the schemas and the operations of a kind.
	ExtensionGVK = "x-kubernetes-group-version-kind"
	// ExtensionGoType is schema.Origin.Type. Each component that stands for a Go type has it.
	ExtensionGoType = "x-crdwright-go-type"
	// ExtensionGoDecoder is schema.Origin.Decoder, where that says more than the schema's type: a width such as "uint16", or a known type.
	ExtensionGoDecoder = "x-crdwright-go-decoder"
)

// A Type is a named schema of an OpenAPI document.
type Type struct {
	Name   string
	Schema *schema.Node
	// GVK is set if the type is the schema of exactly one kind, and Resource if a path serves that.
	GVK      *GroupVersionKind
	Resource Resource
	// Problems are the malformed keywords of its schema.
	Problems *diag.Group
}

// A Resource is a kind's place in the URLs of the API server.
type Resource struct {
	// Name is the plural, or the name of the subresource.
	Name  string
	Scope Scope
}

// A Document is an OpenAPI document as it was read, with its order and its operations intact.
type Document struct {
	*manifest.Document
	// SchemasPath holds the keys that lead to the named schemas.
	SchemasPath []string
	// Release is the minor version of Kubernetes that the document describes, or 0.
	Release int
	// Problems make the document unusable by itself, as a reference to nothing does.
	Problems *diag.Group
}

// RefName returns the name of the type that a $ref points to. It reports false if that is no named schema of its document.
func RefName(ref string) (string, bool) {
	for _, prefix := range []string{"#/definitions/", "#/components/schemas/"} {
		if name, ok := strings.CutPrefix(ref, prefix); ok {
			return strings.ReplaceAll(strings.ReplaceAll(name, "~1", "/"), "~0", "~"), true
		}
	}
	return "", false
}

// Resolve returns the type that a $ref points to, in any of the documents, or nil.
func (a *API) Resolve(ref string) *Type {
	if name, ok := RefName(ref); ok {
		return a.Types[name]
	}
	return nil
}
