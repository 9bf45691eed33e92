package config

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// CRD holds the arguments of the crd generator, from the configuration or the command line. A nil field was not given.
type CRD struct {
	AllowDangerousTypes    *bool    `json:"allowDangerousTypes" help:"If true, the same as floats=allow."`
	BuiltinRanges          *bool    `json:"builtinRanges" help:"Gives the integers of embedded built-in types, such as a containerPort, the ranges that they have in their own kinds."`
	CRDVersions            []string `json:"crdVersions" help:"The versions of the CRD API to write; only v1 exists."`
	PreserveUnknownFields  *bool    `json:"deprecatedV1beta1CompatibilityPreserveUnknownFields" help:"Writes spec.preserveUnknownFields. Only a CRD that was created through v1beta1 needs it, as false."`
	Descriptions           *string  `json:"descriptions" enum:"all,own" help:"Which descriptions to keep: all, or own to drop those of imported types."`
	Floats                 *string  `json:"floats" enum:"error,warn,allow" help:"What to do about floats: error, warn or allow. By default your own are errors, and imported ones are warnings."`
	Gates                  []string `json:"gates" help:"The feature gates that are on, besides those of the variant."`
	EmbeddedObjectMeta     *bool    `json:"generateEmbeddedObjectMeta" help:"What a nested ObjectMeta keeps: its name, namespace, labels, annotations and finalizers if true, and nothing if false. The default is true, except under --compat."`
	HeaderFile             *string  `json:"headerFile" help:"A file whose comments open each output, such as a licence."`
	IgnoreUnexportedFields *bool    `json:"ignoreUnexportedFields" help:"Leaves out unexported fields even if they have a json tag."`
	MaxDescLen             *int     `json:"maxDescLen" help:"Shortens descriptions to about this many bytes, at a sentence if it can. 0 drops them."`
	OmitToolVersion        *bool    `json:"omitToolVersion" help:"Leaves out the annotation controller-gen.kubebuilder.io/version."`
	Released               *string  `json:"released" help:"A file or a directory with the CRDs that you have shipped. Their fields get none of crdwright's additions that they lack."`
	ToolVersion            *string  `json:"toolVersion" help:"The value of the annotation controller-gen.kubebuilder.io/version; crdwright/VERSION by default, and v0.23.0 under --compat."`
	Variant                *string  `json:"variant" help:"The variant to write, of those that crdwright.yaml declares."`
	Year                   *string  `json:"year" help:"What replaces \" YEAR\" in the header."`
}

// CRDOption is the crd generator's word on the command line. Its arguments are the fields of CRD.
var CRDOption = &marker.Def{Name: string(marker.CRD), Help: "Writes a CustomResourceDefinition for each kind.", Args: crdArgs()}

func crdArgs() []marker.Arg {
	types := map[reflect.Type]marker.ArgType{
		reflect.TypeFor[*bool](): marker.BoolArg, reflect.TypeFor[*int](): marker.IntArg,
		reflect.TypeFor[*string](): marker.StringArg, reflect.TypeFor[[]string](): marker.StringsArg,
	}
	fields, keys := keyed(reflect.TypeFor[CRD]())
	args := make([]marker.Arg, len(fields))
	for i, f := range fields {
		args[i] = marker.Arg{Name: keys[i], Type: types[f.Type], Optional: true, OneOf: enumOf(f.Tag), Help: f.Tag.Get("help")}
	}
	return args
}

// CRDArg returns one argument of CRDOption, for a generator that shares it.
func CRDArg(name string) marker.Arg {
	return CRDOption.Args[slices.IndexFunc(CRDOption.Args, func(a marker.Arg) bool { return a.Name == name })]
}

// CRDOf returns those arguments of a generator's option that CRD has too.
func CRDOf(option *marker.Marker) (args CRD) {
	// The marker's parser has checked each value against the type of its field.
	_ = json.Unmarshal([]byte(option.Value.String()), &args)
	return args
}

// ParseCRD reads the crd generator's option, such as "crd:maxDescLen=0".
func ParseCRD(option string) (CRD, error) {
	switch m := marker.NewRegistry(CRDOption).Parse(option, diag.Range{}); {
	case m.Def == nil:
		return CRD{}, fmt.Errorf("%q is not the crd generator", option)
	case m.Err != nil:
		return CRD{}, fmt.Errorf("%s: %w", option, m.Err)
	default:
		return CRDOf(m), nil
	}
}

// With returns c with the arguments that other gives. An argument also replaces one that would outrank it.
func (c CRD) With(other CRD) CRD {
	if other.AllowDangerousTypes != nil {
		c.Floats = nil
	}
	if other.ToolVersion != nil {
		c.OmitToolVersion = nil
	}
	if other.SelectsVariant() {
		c.Variant, c.Gates = nil, nil
	}
	to, from := reflect.ValueOf(&c).Elem(), reflect.ValueOf(other)
	for i := range from.NumField() {
		if !from.Field(i).IsNil() {
			to.Field(i).Set(from.Field(i))
		}
	}
	return c
}

// Value returns an argument of CRD, or the zero value if it was not given.
func Value[T any](arg *T) (value T) {
	if arg != nil {
		value = *arg
	}
	return value
}
