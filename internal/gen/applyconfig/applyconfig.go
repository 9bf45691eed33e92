// Package applyconfig generates apply configurations: the builders of requests for server-side apply.
package applyconfig

import (
	"bytes"
	"go/build"
	"go/token"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/gowrite"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/parallel"
)

const (
	suffix      = "ApplyConfiguration"
	externalArg = "externalApplyConfigurations"

	metaPath        = "k8s.io/apimachinery/pkg/apis/meta/v1"
	metaConfigsPath = "k8s.io/client-go/applyconfigurations/meta/v1"
)

// ExternalArg is the argument that names the builders of imported types.
var ExternalArg = marker.Arg{
	Name: externalArg, Type: marker.StringsArg, Optional: true, Help: "Where imported types have their apply configurations, each as PACKAGE.TYPE@PACKAGE.",
}

// Generator is the applyconfiguration generator.
var Generator = gen.Generator{Run: run, Option: &marker.Def{
	Name: string(marker.ApplyConfig), Help: "Writes apply configurations, the builders of requests for server-side apply.",
	Args: []marker.Arg{
		ExternalArg,
		gen.HeaderFileArg,
		{Name: "omitToolVersion", Type: marker.BoolArg, Optional: true, Help: "Has no effect: the files never name a version."},
		gen.YearArg,
	},
}}

// A tree is an output folder, which several API packages may share.
type tree struct {
	// path is the folder's import path.
	path string
	apis []*apiPackage
}

func run(r gen.Request, options *marker.Marker) gen.Result {
	preamble, external := r.GoPreamble(options, ""), externalConfigs(options, r.Diags)
	var trees []*tree
	for _, p := range r.Roots {
		r.CheckMarkers(p, marker.ApplyConfig, "kubebuilder:ac")
		a := newAPIPackage(p, external, r.Diags)
		if a == nil {
			continue
		}
		i := slices.IndexFunc(trees, func(t *tree) bool { return t.path == a.treePath })
		if i < 0 {
			i, trees = len(trees), append(trees, &tree{path: a.treePath})
		}
		if j := slices.IndexFunc(trees[i].apis, func(other *apiPackage) bool { return other.folder == a.folder }); j >= 0 {
			r.Diags.Add(diag.Errorf(a.at, "applyconfig", "the apply configurations of %s and %s would both go to %s", trees[i].apis[j].Path, p.Path, a.outPath()).
				WithHint("give one of them another +%s", marker.ApplyPackage.Name))
		}
		trees[i].apis = append(trees[i].apis, a)
	}
	if len(trees) == 0 {
		reportUnasked(r)
	}
	result := gen.Result{Stale: isConfiguration}
	for _, t := range trees {
		for _, a := range t.apis {
			result.Idle = append(result.Idle, a.file(a.folder+"/doc.go", nil))
			for _, d := range a.types {
				if usesSiblings(r) && external[d.ID()] == "" {
					external[d.ID()] = a.outPath()
				}
			}
		}
		t.apis = slices.DeleteFunc(t.apis, func(a *apiPackage) bool { return len(a.kinds) == 0 })
	}
	result.Files = slices.Concat(parallel.Map(trees, func(t *tree) []gen.File { return t.files(r, preamble) })...)
	return result
}

// reportUnasked says why a run writes nothing, although the packages have a kind.
func reportUnasked(r gen.Request) {
	var first *model.Decl
	for _, p := range r.Roots {
		for _, d := range p.Decls() {
			if m := d.Markers.First(marker.ApplyGenerate); m != nil && m.Value.IsTrue() {
				// That marker has a warning of its own.
				return
			}
			if first == nil && d.IsStruct && d.Meta().IsKind() && !p.Markers(marker.ApplyGenerate).Has(marker.ApplyGenerate) {
				first = d
			}
		}
	}
	if first != nil {
		r.Diags.Add(diag.Warnf(first.At, "applyconfig", "nothing is written for %s, because no named package asks for apply configurations", first.Name).
			WithHint("add +%s=true above the package clause", marker.ApplyGenerate.Name))
	}
}

func (t *tree) files(r gen.Request, preamble []byte) (files []gen.File) {
	if len(t.apis) == 0 {
		return nil
	}
	for _, a := range t.apis {
		taken := map[string]bool{}
		for _, d := range a.types {
			// Names that differ only in case need files of their own, and "node_windows.go" would be built only there.
			name := strings.TrimLeft(strings.ToLower(d.Name), "_")
			for taken[name] || !IsAlwaysBuilt(name+".go") {
				name += "_"
			}
			taken[name] = true
			files = append(files, a.file(a.folder+"/"+name+".go", a.builder(d).Bytes(preamble)))
		}
	}
	return append(files,
		t.apis[0].file("utils.go", t.index().Bytes(preamble)),
		t.apis[0].file("internal/internal.go", t.parser(r).Bytes(preamble)))
}

// IsAlwaysBuilt reports whether the go command builds a file of that name on every platform.
func IsAlwaysBuilt(name string) bool {
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }}
	matches, _ := nowhere.MatchFile("", "x"+name)
	return matches && !strings.HasSuffix(name, "_test.go")
}

// file returns an output; its name is relative to the tree.
func (a *apiPackage) file(name string, data []byte) gen.File {
	return gen.File{Name: filepath.FromSlash(path.Join(a.treeDir, name)), Data: data, Package: a.Package, Pinned: true}
}

func isConfiguration(name string, read func() []byte) bool {
	if !strings.HasSuffix(name, ".go") {
		return false
	}
	data := read()
	return bytes.Contains(data, []byte("// Code generated by controller-gen")) && bytes.Contains(data, []byte(suffix+" struct {"))
}

// externalConfigs returns the packages of imported types' apply configurations, by the types' IDs.
func externalConfigs(options *marker.Marker, diags *diag.List) map[string]string {
	configs := map[string]string{}
	for _, name := range []string{
		"Condition", "DeleteOptions", "LabelSelector", "LabelSelectorRequirement", "ManagedFieldsEntry", "ObjectMeta", "OwnerReference", "TypeMeta",
	} {
		configs[metaPath+"."+name] = metaConfigsPath
	}
	for _, entry := range options.Arg(externalArg).Strings() {
		id, to, _ := strings.Cut(entry, "@")
		if dot := strings.LastIndexByte(id, '.'); dot <= 0 || !token.IsIdentifier(id[dot+1:]) || to == "" {
			diags.Add(diag.Errorf(diag.Range{}, "usage", "%s:%s: %q is not PACKAGE.TYPE@PACKAGE", options.Name, externalArg, entry).
				WithHint("for example k8s.io/api/core/v1.LocalObjectReference@k8s.io/client-go/applyconfigurations/core/v1"))
			continue
		}
		configs[id] = to
	}
	return configs
}

// newFile returns a file of the package with an import path.
func newFile(importPath string) *gowrite.File {
	f := gowrite.New(gowrite.PackageName(path.Base(importPath)), importPath)
	f.Taken = func(name string) bool {
		return gowrite.IsPredeclared(name) || slices.Contains([]string{"b", "entries", "err", "kind", "obj", "scheme", "value", "values"}, name)
	}
	return f
}
