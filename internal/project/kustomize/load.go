// Package kustomize builds kustomizations with the user's own kustomize or kubectl, and traces each value back to its file.
//
// That program fetches whatever a kustomization names, so it never sees the user's. This package reads each one,
// leaves out every entry that is not a local file or folder, and has the program build a copy of the rest.
package kustomize

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
)

// Name is the name of this package's diagnostics.
const Name = "kustomize"

// Group is the API group of kustomizations. No server has it.
const Group = "kustomize.config.k8s.io"

// FileNames are the names that a kustomization may have.
var FileNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// A Kustomization is a kustomization file. Its paths are absolute, and those of folders have no links.
type Kustomization struct {
	File        string
	IsComponent bool
	// Bases are the kustomizations that it uses, components included.
	Bases []*Kustomization
	// PluginFolders are the kustomizations from which it takes the configurations of transformers and generators.
	PluginFolders []*Kustomization
	// Resources are the files of whole objects that it names, and Files all that it names.
	Resources, Files []string
	Omissions        []Omission
	Problems         []diag.Diagnostic

	document *manifest.Document
	// isEmpty is set if its only problem is that it sets nothing, which Flux allows.
	isEmpty bool
	// overlay is set for what a Flux Kustomization makes of a folder.
	overlay *Overlay
	// local is the document without the omissions.
	local   jsonval.Value
	patches []patch
	// parsed are those of the Files that kustomize reads as YAML.
	parsed []string
}

// An Omission is an entry of a kustomization that is left out of the build.
type Omission struct {
	Reason Reason
	// Entry is the address of a remote file or base, the name of a chart or a plugin, or the path of an encrypted patch.
	Entry string
	At    diag.Range
}

// A Reason says why an entry is left out.
type Reason uint8

// The reasons.
const (
	Remote Reason = iota
	Chart
	Plugin
	Encrypted
)

// At returns the position of the kustomization's start.
func (k *Kustomization) At() diag.Range {
	if k.overlay != nil {
		return k.overlay.Source("path").At()
	}
	if k.document == nil {
		return diag.Range{}
	}
	return k.document.At()
}

func (k *Kustomization) dir() string { return filepath.Dir(k.File) }

// All yields k and, once each, the kustomizations that it uses. An overlay comes before its bases, and a later base before an earlier one.
func (k *Kustomization) All() iter.Seq[*Kustomization] {
	var all []*Kustomization
	var add func(*Kustomization)
	add = func(k *Kustomization) {
		if !slices.Contains(all, k) {
			all = append(all, k)
			for _, base := range slices.Backward(k.Bases) {
				add(base)
			}
		}
	}
	add(k)
	return slices.Values(all)
}

// A Loader reads each kustomization once. Only Load and LoadFor are not safe for concurrent use.
type Loader struct {
	// dir is the working folder, without links.
	dir    string
	loaded map[string]*Kustomization
	// sources holds the documents of the files in which a value was looked for.
	sources sync.Map
	// screened holds what screen has found in each file.
	screened sync.Map
}

// NewLoader returns a loader whose positions are relative to the working folder.
func NewLoader(dir string) *Loader {
	return &Loader{dir: withoutLinks(dir), loaded: map[string]*Kustomization{}}
}

func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Abs returns the path by which a Kustomization names a file.
func (l *Loader) Abs(file string) string {
	file = locate.Abs(l.dir, file)
	return filepath.Join(withoutLinks(filepath.Dir(file)), filepath.Base(file))
}

// Rel returns the path by which positions name a file.
func (l *Loader) Rel(file string) string { return diag.Printer{Dir: l.dir}.Path(file) }

// Load returns the kustomization of a folder, or nil if it has none.
func (l *Loader) Load(folder string) *Kustomization {
	folder = withoutLinks(locate.Abs(l.dir, folder))
	if k, ok := l.loaded[folder]; ok {
		return k
	}
	names := slices.DeleteFunc(slices.Clone(FileNames), func(name string) bool { return !isFile(filepath.Join(folder, name)) })
	if len(names) == 0 {
		return nil
	}
	k := &Kustomization{File: filepath.Join(folder, names[0]), local: jsonval.Obj()}
	start := diag.Range{Source: diag.OneLine(l.Rel(k.File), 1, nil)}
	if len(names) > 1 {
		k.Problems = append(k.Problems, diag.Errorf(start, Name, "kustomize rejects a directory that has both %s and %s", names[0], names[1]).
			WithHint("remove one of them"))
	}
	for d, problem := range manifest.ReadFile(l.dir, l.Rel(k.File), manifest.Options{}) {
		if problem != nil {
			k.Problems = append(k.Problems, *problem)
		} else if k.document == nil {
			k.document = d
		}
	}
	if k.document != nil {
		// Flux has a kind of the same name, which users put into a file of this name.
		if apiVersion := k.document.Text("apiVersion"); apiVersion != "" && !strings.HasPrefix(apiVersion, Group+"/") {
			return nil
		}
		if k.document.Value.Kind != jsonval.Object {
			k.Problems = append(k.Problems, diag.Errorf(start, Name, "a kustomization must be an object").
				WithHint("list its files under resources"))
		}
		l.loaded[folder], k.IsComponent = k, k.document.Text("kind") == "Component"
		k.local, _ = localizer{l, k}.value(k.document.Root(), "")
	}
	l.loaded[folder] = k
	if len(k.Problems) == 0 && (k.document == nil || setsNothing(k.document.Value)) {
		k.isEmpty = true
		k.Problems = append(k.Problems, diag.Errorf(start, Name, "kustomize rejects an empty kustomization").
			WithHint("list a resource, or write resources: []"))
	}
	return k
}

// setsNothing reports whether a kustomization has no field but its type. An empty list counts as a field.
func setsNothing(v jsonval.Value) bool {
	return v.Kind == jsonval.Object && !slices.ContainsFunc(v.Members, func(m jsonval.Member) bool {
		return m.Key != "apiVersion" && m.Key != "kind" && m.Value.Kind != jsonval.Null && !m.Value.Equal(jsonval.Str(""))
	})
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// documents returns what can be read of a file.
func (l *Loader) documents(file string) []*manifest.Document {
	once, _ := l.sources.LoadOrStore(file, sync.OnceValue(func() []*manifest.Document {
		return collect(manifest.ReadFile(l.dir, l.Rel(file), manifest.Options{AsSent: true}))
	}))
	return once.(func() []*manifest.Document)()
}

func collect(stream manifest.Stream) (documents []*manifest.Document) {
	for d, problem := range stream {
		if problem == nil {
			documents = append(documents, d)
		}
	}
	return documents
}
