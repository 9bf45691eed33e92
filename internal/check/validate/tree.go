package validate

import (
	"bytes"
	"cmp"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/parallel"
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
			t.parts = append(t.parts, omitted(path, omission{reasonEmpty, "folders without a manifest", "only .yaml, .yml and .json files are read", startOf(path)}))
		}
	}
	t.keepSmallFiles()
	t.followFlux()
	t.buildKustomizations()
	t.settleVariables()
	t.renderCharts()
	return t
}

// keepSmallFiles reads files into memory up to a limit, since each is searched several times before it is checked.
func (t *Tree) keepSmallFiles() {
	const mostEach, mostInAll = 256 << 10, 16 << 20
	var kept atomic.Int64
	t.parts = parallel.Map(t.parts, func(p inputStep) inputStep {
		if p.isFile() && kept.Load() < mostInAll {
			// Only plain text can be searched as it is.
			if text, err := (manifest.Limits{MaxBytes: mostEach}).ReadFile(locate.Abs(t.Dir, p.source)); err == nil && utf8.Valid(text) {
				p.text = text
				kept.Add(int64(cap(text)))
			}
		}
		return p
	})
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

// crds returns the CRDs among the documents, in order. It must come before items.
func (t *Tree) crds() []item { return t.find(t.parts, api.CRDKind, isCRD) }

// find returns the documents of some parts that match, in order. Only those that contain a text are looked at.
func (t *Tree) find(parts []inputStep, containing string, match func(*manifest.Document) bool) []item {
	return slices.Concat(parallel.Map(parts, func(p inputStep) (found []item) {
		if p.item != nil || p.chart != nil {
			return nil
		}
		t.read(p, manifest.Options{AsSent: true, Containing: containing}, func(it item) bool {
			if it.document != nil && match(it.document) {
				it.holder = t.holderOf(p)
				found = append(found, it)
			}
			return true
		})
		return found
	})...)
}

// items yields the documents in order.
func (t *Tree) items() iter.Seq[item] {
	return func(yield func(item) bool) {
		for _, p := range t.parts {
			if p.item != nil && !yield(*p.item) || p.item == nil && !t.read(p, manifest.Options{AsSent: true}, yield) {
				return
			}
		}
	}
}

// hasSharedPlaces reports whether several items may be from one place.
func (t *Tree) hasSharedPlaces() bool {
	return slices.ContainsFunc(t.parts, func(p inputStep) bool {
		return p.build != nil || p.rendering != nil || p.isShared || p.item != nil && p.item.isShared
	})
}

// read yields the documents of a part, and reports whether to go on. A pipe can be read again only after a search.
func (t *Tree) read(p inputStep, o manifest.Options, yield func(item) bool) bool {
	blank := item{source: p.source, deployment: p.deployment, isUnused: p.isUnused, isShared: p.isShared, isPiped: p.pipe != nil}
	switch {
	case p.build != nil:
		return t.readBuild(p.build, blank, o, yield)
	case p.rendering != nil:
		return t.readRendering(p.rendering, blank, o, yield)
	}
	isSearch := o.Containing != ""
	// kustomize, which reads the resources of a kustomization, has been held to its own separators.
	o.Separators = !p.isShared
	documents := manifest.ReadFile(t.Dir, p.source, o)
	switch {
	case p.pipe != nil:
		documents = manifest.Read(p.source, p.pipe.reader(isSearch), o)
	case p.text != nil && !bytes.Contains(p.text, []byte(o.Containing)):
		return true
	case p.text != nil:
		documents = manifest.Read(p.source, bytes.NewReader(p.text), o)
	}
	blank.mayBePatch = p.pipe == nil && !p.named && !p.isShared && filepath.Base(filepath.Dir(p.source)) == "patches"
	var seen objectLines
	empty := true
	for d, problem := range documents {
		it := blank
		it.document, it.problem, empty = d, problem, false
		if d != nil && !isSearch {
			seen.warnIfRepeated(d)
		}
		if !yield(it) {
			return false
		}
	}
	if empty && (p.pipe != nil || p.named) {
		const hint = "the command that should fill it may have failed"
		return yield(item{source: p.source, omission: &omission{reasonEmpty, "input that is empty", hint, startOf(p.source)}})
	}
	return true
}

func (t *Tree) readBuild(b *kustomize.Build, it item, o manifest.Options, yield func(item) bool) bool {
	it.isShared = true
	for it.document, it.problem = range b.Documents(o) {
		if it.origin = nil; it.document != nil {
			it.origin = b.TakeOrigin(it.document)
		}
		if (it.origin == nil || !t.Exclude.matchFile(t.Dir, t.loader.Rel(it.origin.File))) && !yield(it) {
			return false
		}
	}
	return true
}

func (t *Tree) readRendering(r *chart.Rendering, it item, o manifest.Options, yield func(item) bool) bool {
	it.isShared = true
	for _, piece := range r.Pieces(o) {
		if it.template = piece.Template; t.Exclude.matchFile(t.Dir, piece.Template.File()) {
			continue
		}
		for it.document, it.problem = range piece.Documents {
			if !yield(it) {
				return false
			}
		}
	}
	return true
}
