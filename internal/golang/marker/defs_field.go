package marker

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// crd completes an entry that the crd generator reads.
func crd(category string, d Def) *Def {
	d.Generator, d.Category = CRD, category
	return &d
}

// like returns an alias of a marker.
func like(d *Def, name string, scope Scope) *Def {
	other := *d
	other.Name, other.Scope, other.Help = name, scope, "The same as "+d.Name+"."
	return &other
}

// The markers for presence, defaults and documentation.
var (
	Optional = crd(catValidation, Def{
		Name: "optional", Scope: OnField,
		Help: "The field may be left out. Without a marker, that follows from omitempty or omitzero.",
	})
	Required = crd(catValidation, Def{
		Name: "required", Scope: OnField,
		Help: "The field must be present, whatever its JSON tag says.",
	})
	KubebuilderOptional = crd(catValidation, Def{
		Name: validationPrefix + "Optional", Scope: OnField | OnPackage, Prefer: "optional",
		Help: "On a field, optional, and it outranks every other marker. On a package, makes fields optional unless they are marked required.",
	})
	KubebuilderRequired = crd(catValidation, Def{
		Name: validationPrefix + "Required", Scope: OnField | OnPackage, Prefer: "required",
		Help: "On a field, required, and it outranks optional. On a package, restates the default.",
	})
	Nullable = crd(catValidation, Def{
		Name: "nullable", Scope: OnField, Keyword: "nullable",
		Help:   "Keeps a null, which the API server otherwise drops.",
		Effect: func(k *keywords, _ *Marker) { k.Nullable = true },
	})
	Default = crd(catValidation, Def{
		Name: "kubebuilder:default", Scope: OnField, Value: &Arg{Type: AnyArg}, Keyword: "default",
		Help:   "The value that the API server fills in when the field is absent: a scalar, {a,b} or {key: value}.",
		Effect: setDefault,
	})
	JSONDefault = crd(catValidation, Def{
		Name: "default", Scope: OnField, Value: &Arg{Type: JSONArg}, Keyword: "default", Stage: Early,
		Help:   "A default, written as JSON. kubebuilder:default outranks it, and the form ref(Constant) sets none.",
		Effect: setDefault,
	})
	Example = crd(catValidation, Def{
		Name: "kubebuilder:example", Scope: OnField, Value: &Arg{Type: AnyArg}, Keyword: "example",
		Help:   "A sample value for documentation, written as for kubebuilder:default.",
		Effect: func(k *keywords, m *Marker) { k.Example = &m.Value },
	})
	Title = crd(catValidation, Def{
		Name: "kubebuilder:title", Scope: OnField | OnType, Value: &Arg{Type: AnyArg}, Keyword: "title",
		Help:   "A short heading for documentation.",
		Effect: func(k *keywords, m *Marker) { k.Title = m.Value.Text },
		Check: func(m *Marker) error {
			if m.Value.Kind != jsonval.String {
				return errors.New("a title is a string; put it in double quotes")
			}
			return nil
		},
	})
	ExternalDocs = crd(catCRD, Def{
		Name: "kubebuilder:externalDocs", Scope: OnField | OnType, Keyword: "externalDocs",
		Help: "A link to more documentation.",
		Args: []Arg{{Name: "url", Help: "The address."}, {Name: "description", Optional: true, Help: "What is there."}},
		Effect: func(k *keywords, m *Marker) {
			k.ExternalDocs = &schema.ExternalDocs{URL: m.Arg("url").Text, Description: m.Arg("description").Text}
		},
		Check: func(m *Marker) error {
			if _, err := url.ParseRequestURI(m.Arg("url").Text); err != nil {
				return fmt.Errorf("%q is not an absolute URL", m.Arg("url").Text)
			}
			return nil
		},
	})
	Schemaless = crd(catValidation, Def{
		Name: validationPrefix + "Schemaless", Scope: OnField,
		Help: "Ignores the field's Go type: its other markers alone make the schema.",
	})
	AllowFloat = crd(catValidation, Def{
		Name: "crdwright:allowFloat", Scope: OnField | OnType,
		Help: "Accepts the floats in this field or type, those inside imported types included.",
	})
	EmbeddedResource      = like(XEmbeddedResource, validationPrefix+"EmbeddedResource", OnField)
	PreserveUnknownFields = like(XPreserveUnknownFields, "kubebuilder:pruning:PreserveUnknownFields", OnField|OnType)

	AtMostOneOf = fieldGroup("AtMostOneOf", Late, "At most one of these fields, by JSON name, may be set.",
		"at most one of the fields in %v may be set", sumOfSet(" <= 1"))
	ExactlyOneOf = fieldGroup("ExactlyOneOf", Later, "Exactly one of these fields, by JSON name, must be set.",
		"exactly one of the fields in %v must be set", sumOfSet(" == 1"))
	AtLeastOneOf = fieldGroup("AtLeastOneOf", Last, "At least one of these fields, by JSON name, must be set.",
		"at least one of the fields in %v must be set",
		func(fields []string) string { return "has(self." + strings.Join(fields, ")||has(self.") + ")" })

	fieldDefs = []*Def{
		Optional, Required, KubebuilderOptional, KubebuilderRequired, Nullable, Default, JSONDefault, Example, Title,
		ExternalDocs, Schemaless, AllowFloat, DropDescriptions, Omit, KeepFields, ForEachValue, ForEachKey, ReadsAs,
		EmbeddedResource, PreserveUnknownFields, AtMostOneOf, ExactlyOneOf, AtLeastOneOf,
	}
)

func setDefault(k *keywords, m *Marker) {
	switch v := m.Value; {
	case v.Kind == jsonval.Null:
	case m.Def.Value.Type == AnyArg && v.Kind == jsonval.Object && len(v.Members) == 0 && k.Type == schema.Array:
		k.Default = new(jsonval.List())
	default:
		k.Default = &v
	}
}

// fieldGroup defines a marker that becomes a CEL rule over a struct's fields.
func fieldGroup(name string, stage Stage, help, message string, rule func(fields []string) string) *Def {
	return crd(catValidation, Def{
		Name: validationPrefix + name, Scope: OnType, Applies: Struct, Value: &Arg{Type: StringsArg}, Repeats: true,
		Help: help, Keyword: "x-kubernetes-validations", Stage: stage,
		Effect: func(k *keywords, m *Marker) {
			if fields := m.Value.Strings(); len(fields) > 0 {
				k.Rules = append(k.Rules, schema.Rule{Rule: rule(fields), Message: fmt.Sprintf(message, fields)})
			}
		},
		Check: func(m *Marker) error {
			for _, field := range m.Value.Strings() {
				if strings.Contains(field, ".") {
					return fmt.Errorf("%s is a nested field; use XValidation for those", field)
				}
			}
			return nil
		},
	})
}

func sumOfSet(comparison string) func([]string) string {
	return func(fields []string) string {
		return "(has(self." + strings.Join(fields, ")?1:0)+(has(self.") + ")?1:0)" + comparison
	}
}

const catTopology = "CRD processing"

// The markers that tell server-side apply how to merge.
var (
	ListType = crd(catTopology, Def{
		Name: "listType", Scope: OnField | OnType, Applies: List, Keyword: "x-kubernetes-list-type", Stage: Early,
		Value:  &Arg{OneOf: []string{"atomic", "set", "map"}},
		Help:   "How the list merges: whole (atomic), by value (set) or by the keys that listMapKey names (map).",
		Effect: func(k *keywords, m *Marker) { k.ListType = m.Value.Text },
	})
	ListMapKey = crd(catTopology, Def{
		Name: "listMapKey", Scope: OnField | OnType, Applies: List, Value: &Arg{}, Repeats: true, Keyword: "x-kubernetes-list-map-keys",
		Help: "A field, by JSON name, that identifies an item of a listType=map list. It must be required or have a default.",
		Effect: func(k *keywords, m *Marker) {
			if !slices.Contains(k.ListMapKeys, m.Value.Text) {
				k.ListMapKeys = append(k.ListMapKeys, m.Value.Text)
			}
		},
	})
	MapType = crd(catTopology, Def{
		Name: "mapType", Scope: OnField | OnType, Applies: Objects, Keyword: "x-kubernetes-map-type",
		Value:  &Arg{OneOf: []string{"atomic", "granular"}},
		Help:   "Whether the map merges whole (atomic) or key by key (granular).",
		Effect: func(k *keywords, m *Marker) { k.MapType = m.Value.Text },
	})
	StructType = like(MapType, "structType", OnField|OnType)

	topologyDefs = []*Def{ListType, ListMapKey, MapType, StructType}
)
