package verify

import (
	"encoding/json"
	"fmt"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
)

func (f *Finding) message() string {
	if f.Message != "" {
		return f.Message
	}
	value := cut(f.Examples[0].Value)
	switch f.Problem {
	case Undecodable:
		return fmt.Sprintf("the server admits %s, which %s cannot decode", value, f.Cause)
	case Panics:
		return fmt.Sprintf("the server admits %s, which crashes the decoder of %s", value, f.Cause)
	case Hangs:
		return fmt.Sprintf("the server admits %s, which hangs the decoder of %s", value, f.Cause)
	case Pruned:
		return fmt.Sprintf("the server prunes what Go writes for %s", f.Cause)
	}
	return fmt.Sprintf("the server refuses %s, which Go writes for %s", value, f.Cause)
}

// mostOthers is how many further fields of a finding the text names.
const mostOthers = 5

// Write sends the findings to a reporter, and returns the summary with which to close it.
func (r *Report) Write(to *report.Reporter, p diag.Printer) report.Summary {
	for _, f := range r.Findings {
		to.Add(report.Finding{Diagnostic: diag.Errorf(f.Examples[0].At, string(f.Problem), "%s", f.message()), Details: f.details(p)})
	}
	s := report.Summary{JSON: r.document(p)}
	for _, g := range r.Unreached {
		d := diag.Warnf(g.At, "unreached", "not reached: %s in %s: %s", g.Path, g.Kind, g.Reason)
		s.Remarks, s.Lines = append(s.Remarks, d), append(s.Lines, lineOf(g.At, p)+": "+d.Message)
	}
	for _, f := range r.Unguarded {
		d := diag.Warnf(f.At, "unguarded", "unguarded: %s in %s was released without crdwright's guard", f.Path, f.Kind)
		s.Remarks, s.Lines = append(s.Remarks, d), append(s.Lines, lineOf(f.At, p)+": "+d.Message)
	}
	for _, why := range r.Skipped {
		d := diag.Warnf(diag.Range{}, "skipped", "skipped: %s", why)
		s.Remarks, s.Lines = append(s.Remarks, d), append(s.Lines, d.Message)
	}
	s.Lines = append(s.Lines, fmt.Sprintf("%s. Probed %s of %s with seed %d; %d not reached.",
		diag.Count(len(r.Findings), "finding"), diag.Count(r.Fields, "field"), diag.Count(len(r.Kinds), "kind version"), r.Seed, len(r.Unreached)))
	if len(r.Conversions) > 0 {
		s.Lines = append(s.Lines, fmt.Sprintf("Sent %s through %s.", diag.Count(r.Converted, "object"), diag.Count(len(r.Conversions), "conversion")))
	}
	if r.Accepted > 0 {
		s.Lines = append(s.Lines, diag.Count(r.Accepted, "more finding")+" accepted.")
	}
	if len(r.Findings) == 0 {
		s.Lines = append(s.Lines, "A clean run is evidence, not a proof: another --seed tries other values.")
	}
	return s
}

func lineOf(at diag.Range, p diag.Printer) string {
	line, _ := at.Position()
	return fmt.Sprintf("%s:%d", p.Path(at.Path()), line)
}

// details returns the lines below a finding's message: its first example, the fix, and the other fields.
func (f *Finding) details(p diag.Printer) (lines []string) {
	// Only the first line of each part bears its label.
	add := func(label string, texts ...string) {
		for _, text := range texts {
			lines, label = append(lines, fmt.Sprintf("%-9s %s", label, text)), ""
		}
	}
	first, others := f.Examples[0], f.Examples[1:]
	add("path:", first.Path+" in "+first.Kind.String())
	add("error:", first.Error)
	add("manifest:", first.Manifest)
	if first.ViaStatus {
		add("", "(write its status through the subresource)")
	}
	var fixes, also []string
	for _, m := range f.Markers {
		fixes = append(fixes, "// "+m)
	}
	if f.Advice != "" {
		fixes = append(fixes, f.Advice)
	}
	add("fix:", fixes...)
	for _, e := range others[:min(len(others), mostOthers)] {
		also = append(also, lineOf(e.At, p)+": "+e.Field)
	}
	if more := len(others) - mostOthers; more > 0 {
		also = append(also, "and "+diag.Count(more, "more field")+"; --format json lists them")
	}
	add("also:", also...)
	return lines
}

type jsonLocation struct {
	File       string `json:"file"`
	Line       int    `json:"line"`
	Column     int    `json:"column"`
	Field      string `json:"field"`
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Path       string `json:"path"`
}

type jsonExample struct {
	jsonLocation
	Value     json.RawMessage `json:"value"`
	Error     string          `json:"error"`
	Manifest  json.RawMessage `json:"manifest"`
	ViaStatus bool            `json:"viaStatus,omitempty"`
}

type jsonFinding struct {
	Problem  Problem       `json:"problem"`
	Message  string        `json:"message"`
	Cause    string        `json:"cause"`
	Markers  []string      `json:"markers,omitempty"`
	Advice   string        `json:"advice,omitempty"`
	Paths    int           `json:"paths"`
	Examples []jsonExample `json:"examples"`
}

type jsonGap struct {
	jsonLocation
	Reason string `json:"reason"`
}

type jsonDocument struct {
	Version     int            `json:"version"`
	Seed        uint64         `json:"seed"`
	Kinds       int            `json:"kindVersions"`
	Fields      int            `json:"fields"`
	Distinct    int            `json:"distinctFields"`
	Values      int            `json:"values"`
	Findings    []jsonFinding  `json:"findings"`
	Unreached   []jsonGap      `json:"unreached"`
	Skipped     []string       `json:"skipped"`
	Conversions int            `json:"conversions"`
	Converted   int            `json:"convertedObjects"`
	Accepted    int            `json:"accepted"`
	Unguarded   []jsonLocation `json:"unguarded"`
}

// document returns the report for programs. Its form has a version, and grows only by new keys.
func (r *Report) document(p diag.Printer) jsonDocument {
	locate := func(at diag.Range, field string, k api.GroupVersionKind, path string) jsonLocation {
		line, column := at.Position()
		return jsonLocation{p.Path(at.Path()), line, column, field, k.GroupVersion.String(), k.Kind, path}
	}
	out := jsonDocument{
		Version: 1, Seed: r.Seed, Kinds: len(r.Kinds), Fields: r.Fields, Distinct: r.Distinct, Values: r.Values,
		Conversions: len(r.Conversions), Converted: r.Converted, Accepted: r.Accepted,
		Findings: []jsonFinding{}, Unreached: []jsonGap{}, Skipped: append([]string{}, r.Skipped...), Unguarded: []jsonLocation{},
	}
	for _, f := range r.Unguarded {
		out.Unguarded = append(out.Unguarded, locate(f.At, f.Name, f.Kind, f.Path.String()))
	}
	for _, f := range r.Findings {
		finding := jsonFinding{Problem: f.Problem, Message: f.message(), Cause: f.Cause, Markers: f.Markers, Advice: f.Advice, Paths: f.Paths}
		for _, e := range f.Examples {
			finding.Examples = append(finding.Examples,
				jsonExample{locate(e.At, e.Field, e.Kind.GroupVersionKind, e.Path), json.RawMessage(e.Value), e.Error, json.RawMessage(e.Manifest), e.ViaStatus})
		}
		out.Findings = append(out.Findings, finding)
	}
	for _, g := range r.Unreached {
		out.Unreached = append(out.Unreached, jsonGap{locate(g.At, g.Field, g.Kind.GroupVersionKind, g.Path), g.Reason})
	}
	return out
}
