package kustomize

// This file holds the limits of our own reader for what kustomize is given. It has none: a few aliases make it take all memory.

import (
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

// Screen returns an error for each file of a build that is past a limit, or of which kustomize would drop a document.
func (l *Loader) Screen(root *Kustomization) (problems []diag.Diagnostic) {
	for k := range root.All() {
		for _, file := range k.Files {
			if slices.Contains(k.parsed, file) {
				once, _ := l.screened.LoadOrStore(file, sync.OnceValue(func() []diag.Diagnostic { return l.screen(file) }))
				problems = append(problems, once.(func() []diag.Diagnostic)()...)
			} else if info, err := os.Stat(file); err == nil && info.Size() > int64(manifest.ObjectLimits.MaxBytes) {
				start := diag.Range{Source: diag.OneLine(l.Rel(file), 1, nil)}
				problems = append(problems, diag.Errorf(start, manifest.NameLimit,
					"the file is larger than %d MiB", manifest.ObjectLimits.MaxBytes>>20))
			}
		}
	}
	return problems
}

func (l *Loader) screen(file string) (problems []diag.Diagnostic) {
	for _, problem := range manifest.ReadFile(l.dir, l.Rel(file), manifest.Options{Separators: true}) {
		if problem == nil {
			continue
		}
		// Unlike kubectl, kustomize takes text after the --- of a file's first line.
		line, _ := problem.Range.Position()
		if problem.Name == manifest.NameLimit || problem.Name == manifest.NameSeparator && line > 1 {
			problems = append(problems, *problem)
		}
	}
	return problems
}

// screenInline refuses the YAML in a string if it is past a limit.
func (l localizer) screenInline(c manifest.Cursor) {
	for _, problem := range manifest.Read("", strings.NewReader(c.Text), manifest.Options{}) {
		if problem != nil && problem.Name == manifest.NameLimit {
			problem.Range = c.At()
			l.k.Problems = append(l.k.Problems, *problem)
		}
	}
}
