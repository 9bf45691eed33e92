package marker

import (
	"fmt"
	"strings"
)

const catCRD = "CRD"

// The markers of an API package.
var (
	GroupName = crd(catCRD, Def{
		Name: "groupName", Scope: OnPackage, Value: &Arg{Optional: true},
		Help: "The API group of the package's kinds.",
	})
	VersionName = crd(catCRD, Def{
		Name: "versionName", Scope: OnPackage, Value: &Arg{},
		Help: "The API version of the package's kinds, if it is not the package's name.",
	})
	Skip = crd(catCRD, Def{
		Name: "kubebuilder:skip", Scope: OnPackage,
		Help: "The package is no API version, and its kinds get no CRD.",
	})

	packageDefs = []*Def{GroupName, VersionName, Skip}
)

// kind completes the entry of a marker that describes a whole kind.
func kind(d Def) *Def {
	d.Name = "kubebuilder:" + d.Name
	d.Scope, d.Applies = OnType, Struct
	return crd(catCRD, d)
}

// The markers of a kind.
var (
	Resource = kind(Def{
		Name: "resource", Repeats: true, Help: "The names and the scope of the resource.",
		Args: []Arg{
			{Name: "path", Optional: true, Help: "The plural name."},
			{Name: "singular", Optional: true, Help: "The singular name."},
			{Name: "shortName", Type: StringsArg, Optional: true, Help: "Short names for kubectl."},
			{Name: "categories", Type: StringsArg, Optional: true, Help: "Groups of resources, such as all, that include this one."},
			{Name: "scope", Optional: true, Help: "Namespaced, the default, or Cluster."},
		},
	})
	Status = kind(Def{Name: "subresource:status", Help: "Serves /status, and ignores changes to the status through the main resource."})
	Scale  = kind(Def{
		Name: "subresource:scale", Help: "Serves /scale, for kubectl scale and autoscalers.",
		Args: []Arg{
			{Name: "specpath", Help: "The JSON path of the wanted number of replicas."},
			{Name: "statuspath", Help: "The JSON path of the observed number."},
			{Name: "selectorpath", Optional: true, Help: "The JSON path of the pods' label selector, as a string."},
		},
	})
	PrintColumn = kind(Def{
		Name: "printcolumn", Repeats: true, Help: "A column of kubectl get.",
		Args: []Arg{
			{Name: "name", Help: "The heading."},
			{Name: "type", Help: "integer, number, string, boolean or date."},
			{Name: "JSONPath", Help: "Where the value is."},
			{Name: "description", Optional: true, Help: "What the column shows."},
			{Name: "format", Optional: true, Help: "An OpenAPI format."},
			{Name: "priority", Type: IntArg, Optional: true, Help: "Above 0, the column appears only with -o wide."},
		},
	})
	SelectableField = kind(Def{
		Name: "selectablefield", Repeats: true, Help: "A field that field selectors can use.",
		Args: []Arg{{Name: "JSONPath", Help: "Where the field is."}},
	})
	Metadata = kind(Def{
		Name: "metadata", Repeats: true, Help: "Annotations and labels of the CRD itself.",
		Args: []Arg{
			{Name: "annotations", Type: StringsArg, Optional: true, Help: `Each is "key=value".`},
			{Name: "labels", Type: StringsArg, Optional: true, Help: `Each is "key=value".`},
		},
		Check: func(m *Marker) error {
			for _, pair := range append(m.Arg("annotations").Strings(), m.Arg("labels").Strings()...) {
				if !strings.Contains(pair, "=") {
					return fmt.Errorf(`%q is not of the form "key=value"`, pair)
				}
			}
			return nil
		},
	})
	StorageVersion    = kind(Def{Name: "storageversion", Help: "Objects are stored in this version. One of several versions must have it."})
	UnservedVersion   = kind(Def{Name: "unservedversion", Help: "Lists this version in the CRD without serving it."})
	SkipVersion       = kind(Def{Name: "skipversion", Help: "Leaves this version out of the CRD."})
	DeprecatedVersion = kind(Def{
		Name: "deprecatedversion", Help: "The API server warns the clients of this version.",
		Args: []Arg{{Name: "warning", Optional: true, Help: "The text, in place of the server's own."}},
	})
	Conversion = crd(catCRD, Def{
		Name: "crdwright:conversion", Scope: OnType, Applies: Struct,
		Help: "The webhook that converts between the kind's versions. Write it on one of them.",
		Args: []Arg{
			{Name: "service", Optional: true, Help: "The name of the Service in front of it."},
			{Name: "namespace", Optional: true, Help: "The namespace of that Service."},
			{Name: "path", Optional: true, Help: "The default is controller-runtime's, /convert."},
			{Name: "port", Type: IntArg, Optional: true, Help: "The port of the Service. The server's default is 443."},
			{Name: "reviewVersions", Type: StringsArg, Optional: true, Help: "The versions of ConversionReview that it reads. The default is v1."},
			{Name: "patched", Type: BoolArg, Optional: true, Help: "If true, spec.conversion is patched in later, so none is written."},
		},
	})

	kindDefs = []*Def{
		Resource, Status, Scale, PrintColumn, SelectableField, Metadata,
		StorageVersion, UnservedVersion, SkipVersion, DeprecatedVersion, Conversion,
	}
)

// KindDefs returns the markers that mean something only on the type of a kind.
func KindDefs() []*Def { return kindDefs }
