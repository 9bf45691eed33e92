package verify

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
)

func (f *Finding) message() string {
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

// Text returns the report for people.
func (r *Report) Text(p diag.Printer) string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(diag.Printable(fmt.Sprintf(format, args...)) + "\n") }
	place := func(at diag.Range) string {
		n, _ := at.Position()
		return fmt.Sprintf("%s:%d", p.Path(at.Path()), n)
	}
	for _, f := range r.Findings {
		first := f.Examples[0]
		b.WriteString(p.Render(diag.Errorf(first.At, string(f.Problem), "%s", f.message())))
		line("    path:     %s in %s", first.Path, first.Kind)
		line("    error:    %s", first.Error)
		line("    manifest: %s", first.Manifest)
		if first.ViaStatus {
			line("              (write its status through the subresource)")
		}
		label := "fix:"
		for _, m := range f.Markers {
			line("    %-9s // %s", label, m)
			label = ""
		}
		if f.Advice != "" {
			line("    %-9s %s", label, f.Advice)
		}
		label = "also:"
		others := f.Examples[1:]
		for _, e := range others[:min(len(others), mostOthers)] {
			line("    %-9s %s: %s", label, place(e.At), e.Field)
			label = ""
		}
		if more := len(others) - mostOthers; more > 0 {
			line("    %-9s and %s; --format json lists them", "", diag.Count(more, "more field"))
		}
		line("")
	}
	for _, g := range r.Unreached {
		line("%s: not reached: %s in %s: %s", place(g.At), g.Path, g.Kind, g.Reason)
	}
	for _, why := range r.Skipped {
		line("skipped: %s", why)
	}
	line("%s. Probed %s of %s with seed %d; %d not reached.",
		diag.Count(len(r.Findings), "finding"), diag.Count(r.Fields, "field"), diag.Count(len(r.Kinds), "kind version"), r.Seed, len(r.Unreached))
	if len(r.Findings) == 0 {
		line("A clean run is evidence, not a proof: another --seed tries other values.")
	}
	return b.String()
}

type jsonPlace struct {
	File       string `json:"file"`
	Line       int    `json:"line"`
	Column     int    `json:"column"`
	Field      string `json:"field"`
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Path       string `json:"path"`
}

type jsonExample struct {
	jsonPlace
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
	jsonPlace
	Reason string `json:"reason"`
}

// JSON returns the report for programs. Its form has a version, and grows only by new keys.
func (r *Report) JSON(p diag.Printer) string {
	place := func(at diag.Range, field string, k *Kind, path string) jsonPlace {
		line, column := at.Position()
		return jsonPlace{p.Path(at.Path()), line, column, field, k.APIVersion(), k.Kind, path}
	}
	out := struct {
		Version   int           `json:"version"`
		Seed      uint64        `json:"seed"`
		Kinds     int           `json:"kindVersions"`
		Fields    int           `json:"fields"`
		Distinct  int           `json:"distinctFields"`
		Values    int           `json:"values"`
		Findings  []jsonFinding `json:"findings"`
		Unreached []jsonGap     `json:"unreached"`
		Skipped   []string      `json:"skipped"`
	}{1, r.Seed, len(r.Kinds), r.Fields, r.Distinct, r.Values, []jsonFinding{}, []jsonGap{}, append([]string{}, r.Skipped...)}
	for _, f := range r.Findings {
		finding := jsonFinding{Problem: f.Problem, Message: f.message(), Cause: f.Cause, Markers: f.Markers, Advice: f.Advice, Paths: f.Paths}
		for _, e := range f.Examples {
			finding.Examples = append(finding.Examples,
				jsonExample{place(e.At, e.Field, e.Kind, e.Path), json.RawMessage(e.Value), e.Error, json.RawMessage(e.Manifest), e.ViaStatus})
		}
		out.Findings = append(out.Findings, finding)
	}
	for _, g := range r.Unreached {
		out.Unreached = append(out.Unreached, jsonGap{place(g.At, g.Field, g.Kind, g.Path), g.Reason})
	}
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	// The raw values came from the same encoder.
	_ = e.Encode(out)
	return b.String()
}
