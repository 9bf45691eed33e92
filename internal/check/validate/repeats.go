package validate

// This file has what concerns several objects at once: one place that many builds use, and one object that a file has twice.

import (
	"hash/maphash"
	"regexp"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

// A merger makes one finding of those that a place in the source has in several builds. It holds all back until it is flushed.
type merger struct {
	cases []heldCase
	first map[findingKey]*heldFinding
	// listIndex matches an index in a path, which depends on what a build has put before the item.
	listIndex *regexp.Regexp
}

type heldCase struct {
	report.Case
	findings []*heldFinding
}

type heldFinding struct {
	report.Finding
	builds []string
}

type findingKey struct{ position, name, kind, field, message string }

func newMerger() *merger {
	return &merger{first: map[findingKey]*heldFinding{}, listIndex: regexp.MustCompile(`\[\d+\]`)}
}

// add takes the findings of one item. build names what it is from, and may be "".
func (m *merger) add(c report.Case, findings []report.Finding, build string) {
	held := heldCase{Case: c}
	for _, f := range findings {
		key := findingKey{f.Range.String(), f.Name, f.Object.Kind, m.listIndex.ReplaceAllString(f.Field, ""), f.Message}
		first := m.first[key]
		if first == nil || slices.Contains(held.findings, first) {
			first = &heldFinding{Finding: f}
			held.findings, m.first[key] = append(held.findings, first), first
		}
		if build != "" && !slices.Contains(first.builds, build) {
			first.builds = append(first.builds, build)
		}
	}
	if len(held.findings) == 0 && slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Severity == diag.Error }) {
		held.Skipped = "an earlier case has the same errors, at the same place"
	}
	m.cases = append(m.cases, held)
}

func (m *merger) flush(to Reporter) {
	for _, c := range m.cases {
		for _, f := range c.findings {
			if f.builds != nil {
				f.Hint = addLine(f.Hint, "as built from "+enumerate(f.builds, "and"))
			}
			to.Add(f.Finding)
		}
		to.EndCase(c.Case)
	}
}

// builtFrom names the build or the rendering that has made an item, or returns "".
func (it item) builtFrom() string {
	switch {
	case it.deployment != nil && (it.isBuilt() || it.problem != nil):
		by := it.deployment.by.cursor().At().Path()
		if start := it.deployment.start; start != by {
			by += " (via " + start + ")"
		}
		return it.source + " for " + by
	case it.isBuilt():
		return it.source
	}
	return ""
}

// objectLines holds the line of each object of one file, by a hash of its identity, since a pipe may have millions.
type objectLines struct {
	seed  maphash.Seed
	lines map[uint64]int32
}

// warnIfRepeated adds a warning to a document if the file has had its object before.
func (o *objectLines) warnIfRepeated(d *manifest.Document) {
	id := identify(d.Value)
	// What a server has stored is not applied, and may be the output of several clusters.
	if id.Name == "" || id.Kind == "" || isStored(d.Value) {
		return
	}
	if o.lines == nil {
		o.seed, o.lines = maphash.MakeSeed(), map[uint64]int32{}
	}
	key := maphash.Comparable(o.seed, [4]string{gvkOf(id).Group, id.Kind, id.Namespace, id.Name})
	if first, ok := o.lines[key]; ok {
		const message = "the object is also at %s:%d, and kubectl apply replaces that with this one"
		warning := diag.Warnf(d.At("metadata", "name"), nameDuplicate, message, d.File(), first)
		d.Warnings = append(slices.Clip(d.Warnings), warning.WithHint("merge the two, or rename one"))
		return
	}
	o.lines[key] = int32(d.Line("metadata", "name"))
}
