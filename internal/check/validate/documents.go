package validate

// This file reads the documents of a tree: all in order, or those that a search finds.

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project/chart"
	"github.com/crdwright/crdwright/internal/project/kustomize"
)

// crds returns the CRDs among the documents, in order.
func (t *Tree) crds() []item {
	return t.find([]string{api.CRDKind}, func(it item) bool { return isCRD(it.document) })
}

// find returns the wanted documents, in order. Each of them has one of some texts. It must come before items.
func (t *Tree) find(texts []string, wanted func(item) bool) []item {
	return t.findIn(t.parts, texts, wanted)
}

// findIn is find for some parts.
func (t *Tree) findIn(parts []inputStep, texts []string, wanted func(item) bool) []item {
	return slices.Concat(parallel.Map(parts, func(p inputStep) (found []item) {
		if p.item != nil || p.chart != nil {
			return nil
		}
		t.read(p, manifest.Options{AsSent: true, Containing: texts}, func(it item) bool {
			if it.document != nil && wanted(it) {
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
	isSearch := o.Containing != nil
	// kustomize, which reads the resources of a kustomization, has been held to its own separators.
	o.Separators = !p.isShared
	documents := manifest.ReadFile(t.Dir, p.source, o)
	switch {
	case isSearch && !slices.ContainsFunc(o.Containing, func(text string) bool { return t.mayContain(p, text) }):
		return true
	case p.pipe != nil:
		documents = manifest.Read(p.source, p.pipe.reader(isSearch), o)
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
			it.template.Relocate(it.document, it.problem)
			if !yield(it) {
				return false
			}
		}
	}
	return true
}

// keepSmallFiles reads files into memory up to a limit, since each is searched several times before it is checked.
func (t *Tree) keepSmallFiles() {
	const mostEach, mostInAll = 256 << 10, 16 << 20
	var kept atomic.Int64
	t.parts = parallel.Map(t.parts, func(p inputStep) inputStep {
		if p.isFile() && kept.Load() < mostInAll {
			if text, err := (manifest.Limits{MaxBytes: mostEach}).ReadFile(locate.Abs(t.Dir, p.source)); err == nil {
				p.text = text
				kept.Add(int64(cap(text)))
			}
		}
		return p
	})
}

// mayContain reports whether a file or a pipe may have a text. That is much quicker to tell than which document has it.
func (t *Tree) mayContain(p inputStep, text string) bool {
	switch {
	case p.text != nil:
		return !isPlainText(p.text) || bytes.Contains(p.text, []byte(text))
	case p.pipe != nil:
		// Only the reader of documents stops on a pipe that has no end.
		return !p.pipe.hasEnded || streamMayContain(p.pipe.reader(true), text)
	}
	file, err := os.Open(locate.Abs(t.Dir, p.source))
	if err != nil {
		return true
	}
	defer file.Close()
	return streamMayContain(file, text)
}

func streamMayContain(from io.Reader, text string) bool {
	const blockSize = 64 << 10
	buffered := bufio.NewReaderSize(from, blockSize)
	if start, _ := buffered.Peek(1); !isPlainText(start) {
		return true
	}
	for {
		block, err := buffered.Peek(blockSize)
		if found := bytes.Contains(block, []byte(text)); found || err != nil {
			return found || !errors.Is(err, io.EOF)
		}
		_, _ = buffered.Discard(blockSize - len(text))
	}
}

// isPlainText reports whether the start of a file is neither that of gzip, nor the byte order mark of UTF-16.
func isPlainText(start []byte) bool { return len(start) == 0 || start[0] != 0x1f && start[0] < 0xfe }
