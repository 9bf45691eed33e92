package verify

import (
	"fmt"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
)

func (f *Finding) message() string {
	if f.isSummarized() {
		return fmt.Sprintf("%s, for %s", f.Summary, diag.Count(len(f.Examples), "field"))
	}
	if message := f.Examples[0].Message; message != "" {
		return message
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
	return fmt.Sprintf("the server rejects %s, which Go writes for %s", value, f.Cause)
}

// mostOthers is how many further fields of a finding the text names.
const mostOthers = 5

// Write sends the findings to a reporter, and returns the summary with which to close it.
func (r *Report) Write(to *report.Reporter) report.Summary {
	for _, f := range r.Findings {
		d := diag.Errorf(f.position(), string(f.Problem), "%s", f.message())
		to.Add(report.Finding{Diagnostic: d, Details: f.details(to), Data: f.data(to)})
	}
	to.AddAll(diag.Promoted(r.Mismatches))
	for _, d := range byReason(r.Skipped) {
		to.Add(report.Finding{Diagnostic: d, Subject: "skipped"})
	}
	s := report.Summary{JSON: r.summary(to), Incomplete: len(r.Skipped) > 0}
	var warnings []diag.Diagnostic
	for _, g := range r.Unreached {
		warnings = append(warnings, g.warning())
	}
	for _, f := range r.Unguarded {
		warnings = append(warnings, unguarded(f))
	}
	if r.strict {
		to.AddAll(diag.Promoted(warnings))
		warnings = nil
	}
	for _, d := range byReason(r.acceptedSkips) {
		warnings = append(warnings, diag.Warnf(d.Range, d.Name, "skipped, as accepted: %s", d.Message))
	}
	for _, d := range warnings {
		s.Notes, s.Lines = append(s.Notes, d), append(s.Lines, lineOf(d.Range, to)+": "+d.Message)
	}
	s.Lines = append(s.Lines, fmt.Sprintf("%s. Probed %s of %s with seed %d; %d not reached.",
		diag.Count(r.Count(), "finding"), diag.Count(r.Fields, "field"), diag.Count(len(r.Kinds), "kind version"), r.Seed, len(r.Unreached)))
	if len(r.Conversions) > 0 {
		s.Lines = append(s.Lines, fmt.Sprintf("Sent %s through %s.", diag.Count(r.Converted, "object"), diag.Count(len(r.Conversions), "conversion")))
	}
	if s.Incomplete {
		s.Lines = append(s.Lines, fmt.Sprintf("The search is incomplete: %d skipped.", len(r.Skipped)))
	}
	if r.Accepted > 0 {
		s.Lines = append(s.Lines, diag.Count(r.Accepted, "more finding")+" accepted.")
	}
	if r.Count() == 0 && !s.Incomplete {
		s.Lines = append(s.Lines, "A clean run is evidence, not a proof: another --seed tries other values.")
	}
	return s
}

// byReason returns one diagnostic for each reason to skip, at its first place.
func byReason(skips []Skip) (ds []diag.Diagnostic) {
	others := map[string][]string{}
	for _, s := range skips {
		others[s.why] = append(others[s.why], s.what)
	}
	for _, s := range skips {
		all := others[s.why]
		if len(all) > 1 {
			s.Message += fmt.Sprintf(" (and %d more)", len(all)-1)
			s.Hint = "also: " + strings.Join(all[1:], "\nalso: ") + "\n" + s.Hint
		}
		if len(all) > 0 {
			ds = append(ds, s.Diagnostic)
		}
		delete(others, s.why)
	}
	return ds
}

func lineOf(at diag.Range, to *report.Reporter) string {
	p := to.Position(at)
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// details returns the lines below a finding's message: its first example, the fix, and the other fields.
func (f *Finding) details(to *report.Reporter) (lines []string) {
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
	if first.RefusedSince != 0 {
		add("servers:", fmt.Sprintf("those before %s store it; if you support none of them, add --kubernetes-version %[1]s", first.RefusedSince))
	}
	if at := first.Method.At; at.IsValid() && at != f.position() {
		add("method:", lineOf(at, to)+": "+first.Method.Name)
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
		also = append(also, lineOf(e.At, to)+": "+e.Field)
	}
	if more := len(others) - mostOthers; more > 0 {
		also = append(also, "and "+diag.Count(more, "more field")+"; --format json lists them")
	}
	add("also:", also...)
	return lines
}
