package plan

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/gen/jsonschema"
	"github.com/crdwright/crdwright/internal/gen/openapi"
	"github.com/crdwright/crdwright/internal/gen/rust"
	"github.com/crdwright/crdwright/internal/output/folder"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/input"
)

// A Request is the input of a generator that takes any source of an API, and not only Go packages.
type Request struct {
	*Workspace
	// From names files, and Names any source. With neither, the source is the project's packages.
	From, Names []string
	Diags       *diag.List
	// Selection holds the variant that is asked for, if any is.
	Selection config.CRD
}

// source reads the API. After From, a folder is one of files even if it has Go code.
func (r Request) source(files input.Content) input.Source {
	if len(r.From) == 0 {
		files |= input.Packages
	}
	source := r.Read(slices.Concat(r.From, r.Names), files, r.Diags)
	if source.Project != nil && r.Selection.SelectsVariant() {
		source.Project = source.Project.WithCRD(source.Project.CRD.With(r.Selection))
	} else if r.Selection.Variant != nil && !r.Diags.HasErrors() {
		r.Diags.Add(diag.Errorf(diag.Range{}, "usage", "a variant has no effect, since the source is not Go packages").WithHint("leave it out"))
	}
	return source
}

// described returns the API without the arguments that cut descriptions. They keep CRDs small, which is no reason for other files.
func (r Request) described(source input.Source) *api.API {
	if p := source.Project; p == nil || p.CRD.MaxDescLen == nil && p.CRD.Descriptions == nil {
		// This is the API that the crd generator has, and so is built once.
		return source.API(r.Diags)
	}
	return source.APIWith(config.CRD{MaxDescLen: new(-1), Descriptions: new("all")}, r.Diags)
}

// JSONSchema plans the JSON Schemas in a folder.
func (r Request) JSONSchema(dir string) folder.Plan {
	a := r.described(r.source(input.CRDs))
	return jsonschema.Plan(dir, jsonschema.Generate(a, r.Diags), r.Diags)
}

// RustOptions are the arguments of the generator rust.
type RustOptions struct {
	Crate, Integers, Kube string
	Groups                []string
	// These add to the configuration's.
	Derive, Dependencies, Variants []string
}

// Rust plans a crate in a folder.
func (r Request) Rust(dir string, o RustOptions) folder.Plan {
	settings := r.Config().Rust
	kubeVersion := cmp.Or(o.Kube, settings.Kube)
	// A core is idle while the source is read.
	go rust.WarmUp(kubeVersion)
	source := r.source(input.CRDs | input.OpenAPI)
	options := rust.Options{
		Crate: cmp.Or(o.Crate, rust.CrateName(filepath.Base(dir))), Groups: o.Groups, Shipped: source.API(r.Diags),
		Wire: cmp.Or(o.Integers, settings.Integers) == "wire", WireFields: settings.WireFields, Names: settings.Names, BuiltinTypes: settings.BuiltinTypes,
		Kube: kubeVersion, Derive: withTexts(settings.Derive, o.Derive),
		Dependencies: withTexts(settings.Dependencies, o.Dependencies), Variants: withTexts(settings.Variants, o.Variants),
	}
	// A type is as wide as Go has it, whether or not a released CRD lacks its bounds.
	var unreleased config.CRD
	if source.Project != nil && source.Project.CRD.Released != nil {
		unreleased.Released = new("")
	}
	return rust.Plan(dir, rust.Generate(source.APIWith(unreleased, r.Diags), options, r.Diags), r.Diags)
}

func withTexts(configured []config.Text, given []string) []config.Text {
	for _, text := range given {
		configured = append(slices.Clip(configured), config.Text{Value: text})
	}
	return configured
}

// OpenAPI returns the document as "json" or "yaml", or for "" in the syntax of its source. It is nil after an error.
func (r Request) OpenAPI(format string) []byte {
	var a *api.API
	if source := r.source(input.CRDs | input.OpenAPI); source.Project != nil {
		a = source.Project.APIWithReferences()
		r.Diags.Add(api.WithoutFloats(a.Problems)...)
	} else {
		a = source.API(r.Diags)
	}
	if r.Diags.HasErrors() {
		return nil
	}
	doc := openapi.Of(a, r.Diags)
	switch {
	case doc == nil:
		return nil
	case format == "yaml":
		doc.Syntax = manifest.YAML
	case format == "json" && doc.Syntax == manifest.YAML:
		doc.Syntax = manifest.IndentedJSON
	}
	return doc.Encode()
}
