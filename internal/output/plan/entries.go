package plan

import (
	"bytes"
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/docs"
	"github.com/crdwright/crdwright/internal/gen/rust"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/output/folder"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/input"
)

// A publisher is a generator that has a command of its own. Its entry has that command's flags as keys.
type publisher struct {
	option *marker.Def
	plan   func(r Request, out string, args *marker.Marker) folder.Plan
}

var fromArg = marker.Arg{Name: "from", Type: marker.StringsArg, Optional: true, Help: "CRDs or documents to read, in place of Go packages."}

var publishers = []publisher{
	{
		&marker.Def{Name: "docs", Help: "Writes the API's reference to a directory, or to one page such as api.md.", Args: []marker.Arg{
			fromArg, gen.VariantArg,
			{Name: "format", Optional: true, OneOf: docs.Formats(), Help: "The format; by default that of the page or template, or markdown."},
			{Name: "header", Optional: true, Help: "A file of front matter or other text, with which each page starts."},
			{Name: "template", Optional: true, Help: "A Go template that lays out the whole reference as one page."},
			{Name: "against", Type: marker.StringsArg, Optional: true, Help: "Earlier releases, to say since when a field is there or has changed."},
			{Name: "release", Optional: true, Help: "The name of the present release, for the changes since the newest earlier one."},
		}},
		func(r Request, out string, args *marker.Marker) folder.Plan {
			layout := docs.Options{
				Out: out, Format: args.Arg("format").Text, Template: args.Arg("template").Text, Header: args.Arg("header").Text,
			}
			return r.Docs(DocsOptions{layout, args.Arg("release").Text, args.Arg("against").Strings()})
		},
	},
	{
		&marker.Def{Name: "jsonschema", Help: "Writes JSON Schemas for editors and kubeconform.", Args: []marker.Arg{fromArg, gen.VariantArg}},
		func(r Request, out string, _ *marker.Marker) folder.Plan { return r.JSONSchema(out) },
	},
	{
		&marker.Def{Name: "openapi", Help: "Writes an OpenAPI document to the file out.", Args: []marker.Arg{
			fromArg, gen.VariantArg,
			{Name: "format", Optional: true, OneOf: []string{"json", "yaml"}, Help: "The syntax; by default that which the name of out suggests."},
		}},
		func(r Request, out string, args *marker.Marker) folder.Plan {
			format := "json"
			if strings.HasSuffix(out, ".yaml") || strings.HasSuffix(out, ".yml") {
				format = "yaml"
			}
			return folder.Plan{Files: []output.File{{Path: out, Data: r.OpenAPI(cmp.Or(args.Arg("format").Text, format))}}}
		},
	},
	{
		&marker.Def{Name: "rust", Help: "Writes a crate of Rust types for kube-rs.", Args: []marker.Arg{
			fromArg, gen.VariantArg,
			{Name: "crate", Optional: true, Help: "The crate's name; by default that of its directory."},
			{Name: "groups", Type: marker.StringsArg, Optional: true, Help: "Only these API groups, and the types that they use."},
			{Name: "integers", Optional: true, OneOf: []string{"narrow", "wire"}, Help: "The smallest type that holds an integer's range, or i32 and i64."},
			{Name: "kube", Optional: true, OneOf: rust.KubeVersions(), Help: "The major version of kube-rs; by default the newest."},
			{Name: "derive", Type: marker.StringsArg, Optional: true, Help: "More traits to derive, each as TRAIT or TYPE=TRAIT."},
			{Name: "dependencies", Type: marker.StringsArg, Optional: true, Help: "The crates of those derives, each as NAME@VERSION."},
			{Name: "variants", Type: marker.StringsArg, Optional: true, Help: "Names for the variants of enums, each as VALUE=NAME."},
		}},
		func(r Request, out string, args *marker.Marker) folder.Plan {
			return r.Rust(out, RustOptions{
				Crate: args.Arg("crate").Text, Integers: args.Arg("integers").Text, Kube: args.Arg("kube").Text,
				Groups: args.Arg("groups").Strings(), Derive: args.Arg("derive").Strings(),
				Dependencies: args.Arg("dependencies").Strings(), Variants: args.Arg("variants").Strings(),
			})
		},
	},
}

// EntryOptions returns the option of each generator that can be an entry of the section generate.
func EntryOptions() (options []*marker.Def) {
	for _, g := range Generators {
		options = append(options, g.Option)
	}
	for _, p := range publishers {
		options = append(options, p.option)
	}
	return options
}

// Entries reads the section generate, and reports the keys that do not go together.
func Entries(file *config.File, diags *diag.List) []config.Generation {
	entries := file.Generations(EntryOptions(), diags)
	for _, e := range entries {
		fail := func(at diag.Range, hint, format string, args ...any) {
			diags.Add(diag.Errorf(at, "config", format, args...).WithHint("%s", hint))
		}
		name := e.Arguments.Name
		_, hasDefault := Generator(name)
		switch {
		case e.Layout.Value != "" && !slices.Contains(gen.ManifestGenerators, name):
			fail(e.Layout.At, "remove it", "layout is only for %s", strings.Join(gen.ManifestGenerators, ", "))
		case e.Omit != nil && name != config.CRDOption.Name:
			fail(e.At, "name fewer packages", "omit is only for crd")
		case e.Out.Value == "" && (!hasDefault || name == string(marker.Client) || name == string(marker.Definitions) ||
			e.Layout.Value == config.LayoutBundle || MakesTemplates(e.Layout.Value)):
			fail(e.At, "say where its output goes, relative to this file", "this entry needs the key out")
		case e.Out.Value != "" && name == string(marker.ApplyConfig):
			fail(e.Out.At, "name their directory with +"+marker.ApplyPackage.Name, "apply configurations import each other, so out cannot move them")
		case e.Out.Value != "" && slices.Contains([]marker.Generator{marker.Converter, marker.Defaulter, marker.Register}, marker.Generator(name)):
			fail(e.Out.At, "remove it", "the code of %s belongs beside each package, so out cannot move it", name)
		case e.Arguments.Has(fromArg.Name) && e.Packages != nil:
			fail(e.At, "remove one", "from and packages both name the API")
		case e.Arguments.Has("release") && !e.Arguments.Has("against"):
			fail(e.At, "add against, as in git:v1.2.0", "release names the changes since an earlier release")
		}
	}
	return entries
}

// Generate runs entries of the configuration, all at once. asksServer is as in gen.Request.
func (w *Workspace) Generate(entries []config.Generation, asksServer *bool, diags *diag.List) Outputs {
	entries, published := split(entries)
	var out Outputs
	var folders []folder.Plan
	parallel.Do(func() {
		var own diag.List
		jobs := parallel.Map(entries, func(e config.Generation) Job { return w.job(e, &own) })
		if !own.HasErrors() {
			out = Run(jobs, gen.Request{Version: w.Version, AsksServer: asksServer, Diags: &own})
		}
		diags.Add(own.Sorted()...)
	}, func() {
		folders = parallel.Map(published, func(e config.Generation) folder.Plan {
			var own diag.List
			p := publishers[slices.IndexFunc(publishers, func(p publisher) bool { return p.option == e.Arguments.Def })]
			plan := p.plan(Request{w, e.Arguments.Arg(fromArg.Name).Strings(), e.Packages, &own, config.CRDOf(e.Arguments).Selection()}, e.Out.Value, e.Arguments)
			diags.Add(placed(own.Sorted(), e.At)...)
			return plan
		})
	})
	out.printer = diag.Printer{Dir: w.Inputs.Options.Dir}
	for _, p := range folders {
		out.addFolder(p)
	}
	out.settleOverlaps(diags)
	return out
}

// split returns the entries of Generators, and those of publishers.
func split(entries []config.Generation) (generated, published []config.Generation) {
	for _, e := range entries {
		if _, ok := Generator(e.Arguments.Name); ok {
			generated = append(generated, e)
		} else {
			published = append(published, e)
		}
	}
	return generated, published
}

func (w *Workspace) job(e config.Generation, diags *diag.List) Job {
	var problems diag.List
	g, _ := Generator(e.Arguments.Name)
	j := Job{g, e.Arguments, w.Read(e.Packages, input.Packages, &problems).Project, w.RuleOf(e), e.Omit}
	diags.Add(placed(problems.Sorted(), e.At)...)
	if j.Project != nil && g.HasVariants() {
		args, selection := j.Project.CRD, w.CRDArguments(e)
		args.Variant, args.Gates = selection.Variant, selection.Gates
		j.Project = j.Project.WithCRD(args)
	}
	if j.Project != nil && g.Option == config.CRDOption {
		j.Project = j.Project.WithCRD(w.CRDArguments(e))
		j.Arguments = &marker.Marker{Name: g.Option.Name, Def: g.Option, At: e.At}
	}
	return j
}

// CRDArguments returns those of an entry of crd. The flags win over the entry, but for its variant, and no other entry has a say.
func (w *Workspace) CRDArguments(e config.Generation) config.CRD {
	own, flags := config.CRDOf(e.Arguments), w.Inputs.Options.CRD
	// Otherwise one variant would be written over another.
	flags.Variant, flags.Gates = nil, nil
	return w.Config().CRDSection.With(own).With(flags)
}

// RuleOf returns the output rule of an entry.
func (w *Workspace) RuleOf(e config.Generation) Rule {
	switch e.Layout.Value {
	case config.LayoutBundle:
		return Rule{Name: RuleFile, Manifests: e.Out.Value}
	case config.LayoutHelm, config.LayoutSubchart:
		return Rule{Name: e.Layout.Value, Manifests: e.Out.Value}
	}
	// schemapatch patches in place.
	dir := cmp.Or(e.Out.Value, e.Arguments.Arg("manifests").Text, filepath.Join(w.Config().Dir(), "config", e.Arguments.Name))
	return Rule{"artifacts", dir, e.Out.Value}
}

// placed gives the position of an entry to each diagnostic that has none.
func placed(ds []diag.Diagnostic, at diag.Range) []diag.Diagnostic {
	for i := range ds {
		if !ds[i].Range.IsValid() {
			ds[i].Range = at
		}
	}
	return ds
}

func (o *Outputs) addFolder(p folder.Plan) {
	o.Files, o.lost = append(o.Files, p.Files...), append(o.lost, p.Losses(o.printer)...)
	for _, path := range p.Stale {
		o.Stale = append(o.Stale, StaleFile{Diagnostic: output.StaleFile(o.printer.Path(path)), Path: path, Dir: p.Dir})
	}
}

// settleOverlaps reports a file that two entries would write differently. One entry's file is not stale for another.
func (o *Outputs) settleOverlaps(diags *diag.List) {
	written := map[string][]byte{}
	for _, f := range o.Files {
		if other, ok := written[f.Path]; ok && !bytes.Equal(other, f.Data) {
			diags.Add(diag.Errorf(diag.Range{}, "config", "two entries of generate write %s", o.printer.Path(f.Path)).
				WithHint("give each its own out, or name the packages of both in one entry"))
		}
		written[f.Path] = f.Data
	}
	o.Stale = slices.DeleteFunc(slices.Concat(o.Stale, o.orphans), func(s StaleFile) bool {
		_, isTaken := written[s.Path]
		written[s.Path] = nil
		return isTaken
	})
	for _, s := range o.Stale {
		if slices.ContainsFunc(o.orphans, func(orphan StaleFile) bool { return orphan.Path == s.Path }) {
			o.lose(s.Path)
		}
	}
}

// Outdated returns an error for each file that Generate's outputs would replace or delete, and prints the differences.
func (o Outputs) Outdated(diffTo io.Writer, differences []output.Difference) []diag.Diagnostic {
	const fix = "run crdwright generate"
	ds := output.Outdated(diffTo, differences, o.printer, fix)
	for _, stale := range o.Stale {
		ds = append(ds, stale.WithHint(fix))
	}
	return diag.Promoted(ds)
}
