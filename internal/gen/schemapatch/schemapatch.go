// Package schemapatch puts generated schemas into CRDs that are otherwise written by hand.
package schemapatch

import (
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project/config"
)

const name = "schemapatch"

// Generator is the schemapatch generator.
var Generator = gen.Generator{Run: run, ReadsSchemas: true, Option: &marker.Def{
	Name: name, Help: "Replaces the schemas in existing CRDs, and keeps the rest of each file.",
	Args: []marker.Arg{
		config.CRDArg("generateEmbeddedObjectMeta"), {Name: "manifests", Help: "The directory whose *.yaml files hold the CRDs."},
		config.CRDArg("maxDescLen"), gen.GatesArg, gen.VariantArg,
	},
}}

func run(r gen.Request, options *marker.Marker) gen.Result {
	files := readFolder(r, locate.Abs(r.Dir, options.Arg("manifests").Text))
	a := r.APIWith(config.CRDOf(options))
	// The files say which versions exist, so no marker of a kind counts here, nor any problem of a kind that they lack.
	kinds, problems := map[*yaml.Node]*api.Kind{}, new(diag.Group).Include(a.SourceProblems)
	all := slices.Concat(a.Kinds, a.Omitted)
	for _, f := range files {
		for _, doc := range f.documents {
			id, ok := identify(doc)
			i := slices.IndexFunc(all, func(k *api.Kind) bool { return ok && k.Group == id.Group && k.Names.Kind == id.Kind })
			if i < 0 {
				continue
			}
			kinds[doc] = all[i]
			for _, v := range slices.Concat(all[i].Versions, all[i].Skipped) {
				_, found := a.Go.Root(v.Decl)
				problems.Include(found)
			}
		}
	}
	r.Diags.Add(problems.Sorted()...)
	if r.Diags.HasErrors() {
		return gen.Result{}
	}
	return gen.Result{Files: parallel.Map(files, func(f *file) gen.File {
		for _, doc := range f.documents {
			if k := kinds[doc]; k != nil {
				patcher{dialectOf(r), r.Diags, a.Go, f, k}.patch(doc)
			}
		}
		return gen.File{Name: filepath.Base(f.source.Path), Data: f.encode(r.Diags)}
	})}
}

// readFolder returns the files of a folder that hold a CRD.
func readFolder(r gen.Request, dir string) []*file {
	entries, err := os.ReadDir(dir)
	if err != nil {
		r.Diags.Add(diag.Errorf(diag.Range{}, "usage", "schemapatch:manifests: %v", err).WithHint("name a directory, relative to the working directory"))
		return nil
	}
	files := parallel.Map(entries, func(e os.DirEntry) *file {
		path := filepath.Join(dir, e.Name())
		if info, err := os.Stat(path); filepath.Ext(path) != ".yaml" || err == nil && !info.Mode().IsRegular() {
			return nil
		}
		return readFile(path, dialectOf(r), r.Diags)
	})
	files = slices.DeleteFunc(files, func(f *file) bool { return f == nil })
	if len(files) == 0 && !r.Diags.HasErrors() {
		r.Diags.Add(diag.Warnf(diag.Range{}, name, "no *.yaml file in %s holds a CRD", diag.Printer{Dir: r.Dir}.Path(dir)).
			WithHint("subfolders and *.yml files are not read"))
	}
	return files
}

// A patcher puts the schemas of one kind into one file.
type patcher struct {
	dialect
	diags *diag.List
	types api.GoTypes
	file  *file
	kind  *api.Kind
}

func (p patcher) patch(doc *yaml.Node) {
	versions := lookup(doc, "spec", "versions")
	if versions == nil || versions.Kind != yaml.SequenceNode {
		p.diags.Add(diag.Warnf(p.file.at(doc), name, "the CRD of %s has no list of versions, so it gets no schema", p.kind.Names.Kind).WithHint("add spec.versions"))
		return
	}
	var listed []string
	declared := slices.Concat(p.kind.Versions, p.kind.Skipped)
	for _, entry := range versions.Content {
		version := text(entry, "name")
		listed = append(listed, version)
		i := slices.IndexFunc(declared, func(v *api.Version) bool { return v.Name == version })
		switch {
		case entry.Kind != yaml.MappingNode || version == "":
			p.diags.Add(diag.Errorf(p.file.at(entry), name, "a version of %s has no name", p.kind.Names.Kind).WithHint("write it as a mapping with the key name"))
		case i >= 0:
			p.setSchema(entry, declared[i])
		case !p.dropsSchemas:
			p.diags.Add(diag.Warnf(p.file.at(entry), name, "%s of %s is left as it is, because no named package declares that version", version, p.kind.Names.Kind).
				WithHint("add its package to paths=, or remove the version from the file"))
		case remove(entry, "schema"):
			p.diags.Add(diag.Warnf(p.file.at(entry), "dropped", "%s of %s loses its schema, because no named package declares that version", version, p.kind.Names.Kind).
				WithHint("add its package to paths="))
		}
	}
	for _, v := range p.kind.Versions {
		if v.Decl.Pkg.Root && !slices.Contains(listed, v.Name) {
			p.diags.Add(diag.Warnf(v.Decl.At, name, "%s does not list %s of %s, so that gets no schema", filepath.Base(p.file.source.Path), v.Name, p.kind.Names.Kind).
				WithHint("add it to spec.versions, or mark the type +kubebuilder:skipversion"))
		}
	}
}

func (p patcher) setSchema(entry *yaml.Node, v *api.Version) {
	root, _ := p.types.Root(v.Decl)
	value, err := kube.InFieldOrder(root)
	if err != nil {
		p.diags.Add(diag.Errorf(v.Decl.At, name, "the schema of %s does not fit a CRD: %v", p.kind.Names.Kind, err))
		return
	}
	schema := toNode(value)
	for _, word := range ambiguous(schema) {
		if !p.bareBooleans {
			word.Style = yaml.DoubleQuotedStyle
			continue
		}
		p.diags.Add(diag.Warnf(v.Decl.At, name, "%q is written without quotes, as controller-gen does, so Kubernetes does not read it as a string", word.Value).
			WithHint("drop --compat"))
	}
	parent := slot(entry, "schema")
	if parent.Kind != yaml.MappingNode {
		*parent = yaml.Node{Kind: yaml.MappingNode}
	}
	old := slot(parent, "openAPIV3Schema")
	if !p.dropsComments {
		carryComments(old, schema)
	}
	*old = *schema
}
