// Package api is the one value that stands for a Kubernetes API. Every command that needs schemas is a function of it.
//
// Packages fromgo and fromfile make one. Nothing changes it afterwards, so it is safe for concurrent use.
package api

import (
	"iter"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
)

// An API is a set of kinds and named types, with their schemas.
type API struct {
	// Kinds are the custom resources: sorted by group and name if they come from Go, else in the order of the input.
	Kinds []*Kind
	// Omitted are the Go kinds that get no CRD, because every version is skipped or a schema is too large.
	Omitted []*Kind
	// Types are the named schemas of OpenAPI documents, by name.
	Types     map[string]*Type
	Documents []*Document
	// JSONSchemas are the files of catalogues, by JSONSchemaPath.
	JSONSchemas map[string]*JSONSchema
	// Go is nil for an API that was read from files.
	Go GoTypes

	// ShippedIn names the folders from which the Go kinds of a release have their CRDs, as it shipped them.
	// AlsoShipped holds the CRDs there, with those of kinds that the named packages do not declare.
	ShippedIn   []string
	AlsoShipped []*Kind

	// HasGates is set if anything in the API's Go types depends on a feature gate.
	HasGates bool

	// Unguarded lists the user's fields at or below which the argument released has left out a guard.
	Unguarded []Field

	// Problems holds all that was found while the API was derived from Go, those of its kinds included.
	// SourceProblems is the part that bears on every schema, such as a wrong entry of the configuration.
	Problems, SourceProblems *diag.Group
}

// A Field is one of the user's Go fields, with a path that leads to it or below it.
type Field struct {
	// Name is as in "WidgetSpec.Size".
	Name string
	At   diag.Range
	Kind GroupVersionKind
	Path schema.Path
}

// NameFloat names the diagnostics of the policy on floats, which has no effect on a schema.
const NameFloat = "float"

// WithoutFloats returns all problems but those with floats. Whether an API should have floats is for the crd generator and the linter to say.
func WithoutFloats(problems *diag.Group) []diag.Diagnostic {
	return slices.DeleteFunc(problems.Sorted(), func(d diag.Diagnostic) bool { return d.Name == NameFloat })
}

// Blocking returns the errors after which schemas cannot be relied on.
func Blocking(problems *diag.Group) []diag.Diagnostic { return diag.Errors(WithoutFloats(problems)) }

// Kind returns the kind with a group and a name, or nil.
func (a *API) Kind(group, name string) *Kind {
	for _, k := range a.Kinds {
		if k.Group == group && k.Names.Kind == name {
			return k
		}
	}
	return nil
}

// Served yields each served version with its kind.
func (a *API) Served() iter.Seq2[*Kind, *Version] {
	return func(yield func(*Kind, *Version) bool) {
		for _, k := range a.Kinds {
			for _, v := range k.Versions {
				if v.Served && !yield(k, v) {
					return
				}
			}
		}
	}
}

// A GroupVersion names one version of an API group. The core group is "".
type GroupVersion struct{ Group, Version string }

// String returns the apiVersion of a manifest.
func (gv GroupVersion) String() string { return strings.TrimPrefix(gv.Group+"/"+gv.Version, "/") }

// A GroupVersionKind names one version of a kind.
type GroupVersionKind struct {
	GroupVersion
	Kind string
}

// String returns "Kind group/version".
func (gvk GroupVersionKind) String() string { return gvk.Kind + " " + gvk.GroupVersion.String() }
