package api

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A Kind is a custom resource: all that a CustomResourceDefinition says.
type Kind struct {
	// Name is that of the CRD object.
	Name                  string
	Group                 string
	Names                 Names
	Scope                 Scope
	Annotations, Labels   map[string]string
	PreserveUnknownFields *bool
	Conversion            *Conversion
	// Patched is set if the project adds a conversion webhook to the CRD later, as kustomize does.
	Patched bool
	// IsJSONSchema is set for a kind from a catalogue. Its schema need not be structural, and its plural and scope are not known.
	IsJSONSchema bool
	// Versions from Go are sorted by name. Skipped holds those that are marked +kubebuilder:skipversion or lack a gate, without schemas.
	Versions, Skipped []*Version
	// StoredVersions comes from the status of a CRD that was read from a cluster.
	StoredVersions []string

	// At is the kind's name in its file, or its first Go type. NamesAt is the marker that set its names, if one did.
	At, NamesAt diag.Range
	// Variant names, for a kind from Go, the variant that it was built in.
	Variant string
	// Manifest is the CRD as its file has it, and null for a kind from Go.
	Manifest jsonval.Value
	// Problems are those of the kind and of its schemas.
	Problems *diag.Group
}

// Names are a kind's names.
type Names struct {
	Kind, ListKind, Plural, Singular string
	ShortNames, Categories           []string
}

// A Scope says where the objects of a kind live.
type Scope string

// The scopes.
const (
	Namespaced Scope = "Namespaced"
	Cluster    Scope = "Cluster"
	// Subresource is that of a kind in an OpenAPI document that is served only below others, such as Scale.
	Subresource Scope = "Subresource"
)

// A Version is one version of a kind.
type Version struct {
	Name string
	// Schema is nil if a CRD in a file has none.
	Schema                      *schema.Node
	Served, Storage, Deprecated bool
	DeprecationWarning          *string
	Subresources                *Subresources
	Columns                     []Column
	SelectableFields            []string

	// Decl is nil for a version that was read from a file. At is its name, there or in Go.
	Decl *model.Decl
	At   diag.Range
	// Markers are those of Decl that apply in the variant, and Gates the feature gates without which the version is left out.
	Markers marker.Set
	Gates   []string
}

// Subresources are those of a version.
type Subresources struct {
	Status bool
	Scale  *Scale
}

// Scale is the scale subresource.
type Scale struct {
	SpecPath, StatusPath string
	SelectorPath         *string
}

// A Column is a column of kubectl get.
type Column struct {
	Name, Type, JSONPath, Description, Format string
	Priority                                  int64
}

// Conversion says how the API server converts between a kind's versions.
type Conversion struct {
	// Strategy is "None" or "Webhook".
	Strategy string
	Webhook  *Webhook
	// At is the marker or the entry of the configuration that states it, for a kind from Go.
	At diag.Range
}

// A Webhook is a conversion webhook, at a URL or behind a Service.
type Webhook struct {
	URL     string
	Service *Service
	// CABundle is in base64.
	CABundle       string
	ReviewVersions []string
}

// A Service is the address of a webhook in the cluster. Path and Port are zero for their defaults.
type Service struct {
	Namespace, Name, Path string
	Port                  int64
}

// Version returns the version with a name, or nil.
func (k *Kind) Version(name string) *Version {
	for _, v := range k.Versions {
		if v.Name == name {
			return v
		}
	}
	return nil
}

// HasWebhook reports whether the CRD names a webhook that converts between its versions.
func (k *Kind) HasWebhook() bool { return k.Conversion != nil && k.Conversion.Strategy == "Webhook" }

// HasConversion reports whether a webhook converts between the versions, by the CRD or by a patch that is still to come.
func (k *Kind) HasConversion() bool { return k.HasWebhook() || k.Patched }

// StorageVersion returns the version in which objects are stored, or nil.
func (k *Kind) StorageVersion() *Version {
	if i := slices.IndexFunc(k.Versions, func(v *Version) bool { return v.Storage }); i >= 0 {
		return k.Versions[i]
	}
	return nil
}

// GVK returns the full name of one of the kind's versions.
func (k *Kind) GVK(v *Version) GroupVersionKind {
	return GroupVersionKind{GroupVersion{k.Group, v.Name}, k.Names.Kind}
}

// FileName returns "group_plural.yaml", with a suffix before the extension.
func (k *Kind) FileName(suffix string) string {
	return k.Group + "_" + k.Names.Plural + suffix + ".yaml"
}

// IsWhole reports whether no error has left a hole in the kind.
func (k *Kind) IsWhole() bool { return len(Holes(k.Problems)) == 0 }

// Holes returns the errors that have left a hole in a schema. A marker that was passed over leaves none.
func Holes(problems *diag.Group) []diag.Diagnostic {
	return slices.DeleteFunc(Blocking(problems), func(d diag.Diagnostic) bool {
		return slices.Contains([]string{"markerscope", "malformedmarker", "markervalue"}, d.Name)
	})
}

// CheckForClients returns, under a name, the errors that keep a client from being made of a CRD from a file:
// its malformed keywords, and the parts that it lacks. A kind from Go has none.
func (k *Kind) CheckForClients(name string) (ds []diag.Diagnostic) {
	if k.Manifest.Kind == jsonval.Null {
		return nil
	}
	ds = k.Problems.Sorted()
	if k.Group == "" || k.Names.Plural == "" || k.Scope != Cluster && k.Scope != Namespaced || len(k.Versions) == 0 {
		return append(ds, diag.Errorf(k.At, name, "the CRD of %s is incomplete", k.Names.Kind).
			WithHint("it needs spec.group, spec.names.kind, spec.names.plural, spec.versions, and a spec.scope of Namespaced or Cluster"))
	}
	for _, v := range k.Versions {
		switch {
		case v.Name == "" || k.Version(v.Name) != v:
			ds = append(ds, diag.Errorf(v.At, name, "the versions of %s need distinct names", k.Names.Kind))
		case v.Served && v.Schema == nil:
			ds = append(ds, diag.Errorf(v.At, name, "version %s of %s has no schema", v.Name, k.Names.Kind).WithHint("add schema.openAPIV3Schema"))
		}
	}
	return ds
}

// HasStatus reports whether the version has the status subresource.
func (v *Version) HasStatus() bool { return v.Subresources != nil && v.Subresources.Status }

// VersionAnnotation names the tool that wrote a CRD. Scripts look for this key, so it stays controller-gen's.
const VersionAnnotation = "controller-gen.kubebuilder.io/version"
