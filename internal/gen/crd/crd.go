// Package crd generates CustomResourceDefinitions.
package crd

import (
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/schema"
)

// The arguments that SchemaOptions reads, and that other generators share.
var (
	MaxDescLenArg = marker.Arg{
		Name: "maxDescLen", Type: marker.IntArg, Optional: true,
		Help: "Shortens descriptions to about this many bytes, at a sentence if it can. 0 drops them.",
	}
	EmbeddedMetaArg = marker.Arg{
		Name: "generateEmbeddedObjectMeta", Type: marker.BoolArg, Optional: true,
		Help: "What a nested ObjectMeta keeps: labels and annotations by default, name, namespace and finalizers too if true, and nothing if false.",
	}
)

// Generator is the crd generator.
var Generator = gen.Generator{Run: run, Option: &marker.Def{
	Name: string(marker.CRD), Help: "Writes a CustomResourceDefinition for each kind.",
	Args: []marker.Arg{
		{Name: "allowDangerousTypes", Type: marker.BoolArg, Optional: true, Help: "If true, the same as floats=allow."},
		{
			Name: "builtinRanges", Type: marker.BoolArg, Optional: true,
			Help: "Gives the integers of embedded built-in types, such as a containerPort, the ranges that they have in their own kinds.",
		},
		{Name: "crdVersions", Type: marker.StringsArg, Optional: true, Help: "The versions of the CRD API to write; only v1 exists."},
		{
			Name: "deprecatedV1beta1CompatibilityPreserveUnknownFields", Type: marker.BoolArg, Optional: true,
			Help: "Writes spec.preserveUnknownFields. Only a CRD that was created through v1beta1 needs it, as false.",
		},
		{Name: "descriptions", Optional: true, OneOf: []string{"all", "own"}, Help: "all, or own to drop the descriptions of imported types."},
		{
			Name: "floats", Optional: true, OneOf: []string{string(schema.FloatsError), string(schema.FloatsWarn), string(schema.FloatsAllow)},
			Help: "error, warn or allow, for all floats. By default your own are errors, and imported ones are warnings.",
		},
		EmbeddedMetaArg, gen.HeaderFileArg,
		{Name: "ignoreUnexportedFields", Type: marker.BoolArg, Optional: true, Help: "Leaves out unexported fields even if they have a json tag."},
		MaxDescLenArg,
		{Name: "omitToolVersion", Type: marker.BoolArg, Optional: true, Help: "Leaves out the annotation " + VersionAnnotation + "."},
		{Name: "toolVersion", Optional: true, Help: "The value of that annotation."},
		gen.YearArg,
	},
}}

// SchemaOptions returns the schema options that a generator's arguments and the configuration ask for.
func SchemaOptions(r gen.Request, options *marker.Marker) schema.Options {
	o := schema.Options{
		Compat: r.Compat, Floats: schema.FloatPolicy(options.Arg("floats").Text),
		IgnoreUnexported: options.Arg("ignoreUnexportedFields").IsTrue(), OwnDescriptions: options.Arg("descriptions").Text == "own",
		BuiltinRanges: options.Arg("builtinRanges").IsTrue(), Overrides: overrides(r.Config, r.Diags),
	}
	if o.Floats == schema.FloatsByOwner && options.Arg("allowDangerousTypes").IsTrue() {
		o.Floats = schema.FloatsAllow
	}
	if options.Has(MaxDescLenArg.Name) {
		o.MaxDescLen = new(int(options.Arg(MaxDescLenArg.Name).Int64()))
	}
	if options.Arg(EmbeddedMetaArg.Name).IsTrue() {
		o.NestedMeta = schema.NamedMeta
	} else if options.Has(EmbeddedMetaArg.Name) {
		o.NestedMeta = schema.NoMeta
	}
	return o
}

// ToolVersion returns the default value of VersionAnnotation.
func ToolVersion(r gen.Request) string {
	if r.Compat {
		return gen.PeerVersion
	}
	return "crdwright/" + r.Version
}

func run(r gen.Request, options *marker.Marker) gen.Result {
	header := r.YAMLHeader(options)
	apiVersions := options.Arg("crdVersions").Strings()
	if i := slices.IndexFunc(apiVersions, func(v string) bool { return v != "v1" }); i >= 0 {
		r.Diags.Add(diag.Errorf(diag.Range{}, "usage", "crd:crdVersions: apiextensions.k8s.io/%s is not served by any supported Kubernetes", apiVersions[i]).
			WithHint("use v1, or leave the argument out"))
	}
	defs := Build(r.Roots, SchemaOptions(r, options), r.Diags)
	for _, d := range defs {
		switch {
		case options.Arg("omitToolVersion").IsTrue():
		case options.Has("toolVersion"):
			d.Annotations[VersionAnnotation] = options.Arg("toolVersion").Text
		default:
			d.Annotations[VersionAnnotation] = ToolVersion(r)
		}
		if name := "deprecatedV1beta1CompatibilityPreserveUnknownFields"; options.Has(name) {
			d.PreserveUnknownFields = new(options.Arg(name).IsTrue())
		}
	}
	CheckSize(defs, r.Diags)
	if !r.Compat {
		CheckWithServer(defs, r.Diags)
	}
	if r.Diags.HasErrors() {
		return gen.Result{}
	}
	result := gen.Result{Stale: staleAmong(r.Roots)}
	for i, data := range parallel.Map(defs, func(d *Definition) []byte { return d.YAML(header) }) {
		result.Files = append(result.Files, gen.File{Name: defs[i].FileName(""), Data: data})
		for _, version := range apiVersions[min(1, len(apiVersions)):] {
			result.Files = append(result.Files, gen.File{Name: defs[i].FileName("." + version), Data: data})
		}
	}
	return result
}
