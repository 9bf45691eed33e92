package validate

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/project/chart"
	"github.com/crdwright/crdwright/internal/project/kustomize"
)

// Inputs say what to check.
type Inputs struct {
	// Paths are files, folders, and "-" for Stdin. Relative ones start at Dir.
	Paths   []string
	Dir     string
	Stdin   io.Reader
	Exclude Globs
	// SearchPath lists the folders in which to look for kustomize and helm.
	SearchPath string
	// Charts and Repositories have the local copies of Helm charts, and of Flux's sources.
	Charts, Repositories Folders
	// validator has the variables, and the kinds that a chart may ask for. Configure sets it.
	validator *Validator
}

// A Tree is the inputs as a deployment would see them: with kustomizations built, Flux's followed, and Helm charts rendered.
type Tree struct {
	Inputs
	loader *kustomize.Loader
	parts  []inputStep
	// closers end the reading of pipes.
	closers []func()
	// builds holds the outcome of each kustomization that has been built, and charts each chart by its folder.
	builds sync.Map
	charts map[string]*chart.Chart

	index       fluxIndex
	deployments []*deployment
	usedByFlux  usage
	// roots has the root of the repository for the folder of each cluster, and remotes the addresses of each root.
	roots   map[string]string
	remotes map[string][]string
}

// An inputStep is one step of the input. It has a file, a pipe, a kustomization, a chart, what one of those two makes, or an item.
type inputStep struct {
	// source is the path of the file, the pipe or the folder.
	source string
	// named is set for a file that the user named, and isUnused for one that the kustomization beside it does not use.
	named, isUnused bool
	// isShared is set for a resource of a kustomization that is not built. Others may have it too.
	isShared bool
	// text is that of a small file, which is then read from the disk only once.
	text          []byte
	pipe          *spool
	kustomization *kustomize.Kustomization
	build         *kustomize.Build
	chart         *chart.Chart
	rendering     *chart.Rendering
	deployment    *deployment
	item          *item
}

// An item is a document, or what stands in the way of one.
type item struct {
	source   string
	document *manifest.Document
	// holder is the absolute path of its file, or of the kustomization that has built it. It is set only by find.
	holder string
	// origin is set if kustomize built the document, and template if Helm rendered it.
	origin   *kustomize.Origin
	template *chart.Template
	// deployment is set if Flux applies the document.
	deployment *deployment
	problem    *diag.Diagnostic
	omission   *omission
	// about is the object that the omission is about, if any.
	about report.Object
	// isShared is set if other items may be from the same place.
	isShared, isUnused, isPiped bool
	// mayBePatch is set for a file that nothing uses, in a folder named patches.
	mayBePatch bool
}

// isBuilt reports whether a program has made the document, so that its own positions are in no file.
func (it item) isBuilt() bool { return it.origin != nil || it.template != nil }

// Gather finds the inputs, builds their kustomizations and renders their charts. The tree must be closed.
func Gather(in Inputs) *Tree {
	in.validator = cmp.Or(in.validator, &Validator{})
	t := &Tree{Inputs: in, loader: kustomize.NewLoader(in.Dir)}
	t.charts, t.roots, t.remotes = map[string]*chart.Chart{}, map[string]string{}, map[string][]string{}
	for _, path := range in.Paths {
		if path == "-" {
			t.addPipe(manifest.StdinName, in.Stdin)
			continue
		}
		before, found := len(t.parts), t.Exclude.matchFile(t.Dir, path)
		for file, problem := range manifest.Files(in.Dir, path, manifest.Options{}, t.enter) {
			found = true
			switch {
			case t.Exclude.matchFile(t.Dir, file):
			case problem != nil:
				t.addItem(item{source: file, problem: problem})
			case file == path:
				t.addNamed(file)
			default:
				t.parts = append(t.parts, inputStep{source: file})
			}
		}
		if !found && len(t.parts) == before {
			t.parts = append(t.parts, omitted(path, omission{reasonEmpty, "directories without a manifest", "only .yaml, .yml and .json files are read", startOf(path)}))
		}
	}
	t.keepSmallFiles()
	t.followFlux()
	t.buildKustomizations()
	t.settleVariables()
	t.renderCharts()
	return t
}

func (p inputStep) isFile() bool {
	return p.item == nil && p.pipe == nil && p.kustomization == nil && p.build == nil && p.chart == nil && p.rendering == nil
}

// holderOf returns the absolute path of a part's file, or of its kustomization.
func (t *Tree) holderOf(p inputStep) string {
	if p.kustomization != nil {
		return p.kustomization.File
	}
	return t.loader.Abs(p.source)
}

// Close releases the pipes.
func (t *Tree) Close() {
	for _, closer := range t.closers {
		closer()
	}
}

func (t *Tree) addItem(it item) { t.parts = append(t.parts, inputStep{item: &it}) }

func (t *Tree) addPipe(name string, from io.Reader) {
	pipe := &spool{from: from}
	t.parts, t.closers = append(t.parts, inputStep{source: name, pipe: pipe}), append(t.closers, pipe.close)
}

func (t *Tree) addNamed(file string) {
	full := locate.Abs(t.Dir, file)
	if info, err := os.Stat(full); err == nil && !info.Mode().IsRegular() {
		pipe, err := os.Open(full)
		if err != nil {
			t.addItem(item{source: file, problem: manifest.Unreadable(file, err)})
			return
		}
		t.addPipe(file, pipe)
		t.closers = append(t.closers, func() { _ = pipe.Close() })
		return
	}
	switch name := filepath.Base(file); {
	case name == chart.FileName:
		t.addChart(filepath.Dir(file))
	case slices.Contains(kustomize.FileNames, name) && t.addKustomization(filepath.Dir(file)):
	default:
		t.parts = append(t.parts, inputStep{source: file, named: true})
	}
}

// enter reports whether the files of a folder are inputs.
func (t *Tree) enter(folder string) bool {
	if t.Exclude.matchFile(t.Dir, folder) {
		return false
	}
	if chart.IsIn(locate.Abs(t.Dir, folder)) {
		t.addChart(folder)
		return false
	}
	t.addKustomization(folder)
	return true
}

func (t *Tree) addChart(folder string) {
	if !t.Exclude.matchFile(t.Dir, filepath.Join(folder, chart.FileName)) {
		t.parts = append(t.parts, inputStep{source: folder, chart: t.loadChart(folder)})
	}
}

func (t *Tree) addKustomization(folder string) bool {
	k := t.loader.Load(folder)
	if k != nil && !t.Exclude.matchFile(t.Dir, filepath.Join(folder, filepath.Base(k.File))) {
		t.parts = append(t.parts, inputStep{source: folder, kustomization: k})
	}
	return k != nil
}
