package validate

import (
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project/kustomize"
)

// Inputs say what to check.
type Inputs struct {
	// Paths are files, folders, and "-" for Stdin. Relative ones start at Dir.
	Paths   []string
	Dir     string
	Stdin   io.Reader
	Exclude Globs
	// SearchPath lists the folders in which to look for kustomize.
	SearchPath string
}

// A Tree is the inputs as a deployment would see them: with kustomizations built, and without Helm charts.
type Tree struct {
	Inputs
	loader *kustomize.Loader
	parts  []inputStep
	// closers end the reading of pipes.
	closers []func()
}

// An inputStep is one step of the input. It has a file, a pipe, a kustomization or an item.
type inputStep struct {
	// source is the path of the file, the pipe or the folder.
	source string
	// named is set for a file that the user named, and isUnused for one that the kustomization beside it does not use.
	named, isUnused bool
	pipe            *spool
	kustomization   *kustomize.Kustomization
	build           *kustomize.Build
	item            *item
}

// An item is a document, or what stands in the way of one.
type item struct {
	source   string
	document *manifest.Document
	// origin is set if kustomize built the document.
	origin   *kustomize.Origin
	problem  *diag.Diagnostic
	omission *omission
	isUnused bool
}

// Gather finds the inputs, and builds their kustomizations. The tree must be closed.
func Gather(in Inputs) *Tree {
	t := &Tree{Inputs: in, loader: kustomize.NewLoader(in.Dir)}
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
	t.buildKustomizations()
	return t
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
	case name == chartFile:
		t.addChart(file)
	case slices.Contains(kustomize.FileNames, name) && t.addKustomization(filepath.Dir(file)):
	default:
		t.parts = append(t.parts, inputStep{source: file, named: true})
	}
}

const chartFile = "Chart.yaml"

// enter reports whether the files of a folder are inputs.
func (t *Tree) enter(folder string) bool {
	if t.Exclude.matchFile(t.Dir, folder) {
		return false
	}
	if _, err := os.Stat(filepath.Join(locate.Abs(t.Dir, folder), chartFile)); err == nil {
		t.addChart(filepath.Join(folder, chartFile))
		return false
	}
	t.addKustomization(folder)
	return true
}

func (t *Tree) addChart(file string) {
	const recipe = "leave each out with --exclude, and check it with: helm template --include-crds CHART | crdwright validate -"
	t.addItem(item{source: file, omission: &omission{reasonChart, "Helm charts", recipe, startOf(file)}})
}

func (t *Tree) addKustomization(folder string) bool {
	k := t.loader.Load(folder)
	if k != nil && !t.Exclude.matchFile(t.Dir, filepath.Join(folder, filepath.Base(k.File))) {
		t.parts = append(t.parts, inputStep{source: folder, kustomization: k})
	}
	return k != nil
}

// find returns the wanted documents, in order. Each of them has one of some texts. It must come before items.
func (t *Tree) find(texts []string, wanted func(*manifest.Document) bool) []item {
	return slices.Concat(parallel.Map(t.parts, func(p inputStep) (found []item) {
		if p.item != nil {
			return nil
		}
		t.read(p, manifest.Options{AsSent: true, Containing: texts}, func(it item) bool {
			if it.document != nil && wanted(it.document) {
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

// read yields the documents of a part, and reports whether to go on.
func (t *Tree) read(p inputStep, o manifest.Options, yield func(item) bool) bool {
	var documents manifest.Stream
	switch {
	case p.build != nil:
		documents = p.build.Documents(o)
	case p.pipe != nil && o.Containing != nil:
		documents = manifest.Read(p.source, p.pipe.record(), o)
	case p.pipe != nil:
		from, err := p.pipe.replay()
		if err != nil {
			return yield(item{source: p.source, problem: manifest.Unreadable(p.source, err)})
		}
		documents = manifest.Read(p.source, from, o)
	default:
		documents = manifest.ReadFile(t.Dir, p.source, o)
	}
	empty := true
	for d, problem := range documents {
		it := item{source: p.source, document: d, problem: problem, isUnused: p.isUnused}
		empty = false
		if p.build != nil && d != nil {
			it.origin = p.build.TakeOrigin(d)
			if t.Exclude.matchFile(t.Dir, t.loader.Rel(it.origin.File)) {
				continue
			}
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
