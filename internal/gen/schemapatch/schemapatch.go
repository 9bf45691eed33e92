// Package schemapatch puts generated schemas into CRDs that are otherwise written by hand.
package schemapatch

import (
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/parallel"
)

const name = "schemapatch"

// Generator is the schemapatch generator.
var Generator = gen.Generator{Run: run, ReadsSchemas: true, Option: &marker.Def{
	Name: name, Help: "Replaces the schemas in existing CRDs, and keeps the rest of each file.",
	Args: []marker.Arg{crd.EmbeddedMetaArg, {Name: "manifests", Help: "The folder whose *.yaml files hold the CRDs."}, crd.MaxDescLenArg},
}}

func run(r gen.Request, options *marker.Marker) gen.Result {
	files := readFolder(r, r.Path(options.Arg("manifests").Text))
	wanted := func(group, kind string) bool {
		return slices.ContainsFunc(files, func(f *file) bool {
			return slices.ContainsFunc(f.documents, func(doc *yaml.Node) bool { return defines(doc, group, kind) })
		})
	}
	defs := crd.Schemas(r.Roots, crd.SchemaOptions(r, options), wanted, r.Diags)
	if r.Diags.HasErrors() {
		return gen.Result{}
	}
	return gen.Result{Files: parallel.Map(files, func(f *file) gen.File {
		for _, doc := range f.documents {
			if i := slices.IndexFunc(defs, func(d *crd.Definition) bool { return defines(doc, d.Group, d.Kind) }); i >= 0 {
				patcher{r, f, defs[i]}.patch(doc)
			}
		}
		return gen.File{Name: filepath.Base(f.source.Path), Data: f.encode(r.Diags)}
	})}
}

// readFolder returns the files of a folder that hold a CRD.
func readFolder(r gen.Request, dir string) []*file {
	entries, err := os.ReadDir(dir)
	if err != nil {
		r.Diags.Add(diag.Errorf(diag.Range{}, "usage", "schemapatch:manifests: %v", err).WithHint("name a folder, relative to the working folder"))
		return nil
	}
	files := parallel.Map(entries, func(e os.DirEntry) *file {
		path := filepath.Join(dir, e.Name())
		if info, err := os.Stat(path); filepath.Ext(path) != ".yaml" || err == nil && !info.Mode().IsRegular() {
			return nil
		}
		return readFile(path, r.Compat, r.Diags)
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
	gen.Request
	file *file
	def  *crd.Definition
}

func (p patcher) patch(doc *yaml.Node) {
	versions := lookup(doc, "spec", "versions")
	if versions == nil || versions.Kind != yaml.SequenceNode {
		p.Diags.Add(diag.Warnf(p.file.at(doc), name, "the CRD of %s has no list of versions, so it gets no schema", p.def.Kind).WithHint("add spec.versions"))
		return
	}
	var listed []string
	for _, entry := range versions.Content {
		version := text(entry, "name")
		listed = append(listed, version)
		i := slices.IndexFunc(p.def.Versions, func(v *crd.Version) bool { return v.Name == version })
		switch {
		case entry.Kind != yaml.MappingNode || version == "":
			p.Diags.Add(diag.Errorf(p.file.at(entry), name, "a version of %s has no name", p.def.Kind).WithHint("write it as a mapping with the key name"))
		case i >= 0:
			p.setSchema(entry, p.def.Versions[i])
		case remove(entry, "schema"):
			p.Diags.Add(diag.Warnf(p.file.at(entry), name, "%s of %s loses its schema, because no named package declares that version", version, p.def.Kind).
				WithHint("add its package to paths="))
		}
	}
	for _, v := range p.def.Versions {
		if v.Decl.Pkg.Root && !slices.Contains(listed, v.Name) && !v.Decl.Markers.Has(marker.SkipVersion) {
			p.Diags.Add(diag.Warnf(v.Decl.At, name, "%s does not list %s of %s, so that gets no schema", filepath.Base(p.file.source.Path), v.Name, p.def.Kind).
				WithHint("add it to spec.versions, or mark the type +kubebuilder:skipversion"))
		}
	}
}

func (p patcher) setSchema(entry *yaml.Node, v *crd.Version) {
	value, err := kube.InFieldOrder(v.Schema)
	if err != nil {
		p.Diags.Add(diag.Errorf(v.Decl.At, name, "the schema of %s does not fit a CRD: %v", p.def.Kind, err))
		return
	}
	schema := toNode(value)
	for _, word := range ambiguous(schema) {
		if !p.Compat {
			word.Style = yaml.DoubleQuotedStyle
			continue
		}
		p.Diags.Add(diag.Warnf(v.Decl.At, name, "%q is written without quotes, as controller-gen does, so Kubernetes does not read it as a string", word.Value).
			WithHint("drop --compat"))
	}
	parent := slot(entry, "schema")
	if parent.Kind != yaml.MappingNode {
		*parent = yaml.Node{Kind: yaml.MappingNode}
	}
	old := slot(parent, "openAPIV3Schema")
	if !p.Compat {
		carryComments(old, schema)
	}
	*old = *schema
}
