package suite

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/accept"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/golang/locate"
)

// A Report is the result of all steps.
type Report struct {
	Steps []*Step
	suite *Suite
}

func (r *Report) step(name string) *Step {
	r.Steps = append(r.Steps, &Step{Name: name})
	return r.Steps[len(r.Steps)-1]
}

// A fault is what two findings share if they are one.
type fault struct {
	name, path   string
	line, column int
	// what tells apart the findings of one step at one place, and those that have no place.
	what string
}

// dropRepeats leaves each fault to lint if that has it, and else to the first step that has.
func (r *Report) dropRepeats() {
	owners := map[fault]*Step{}
	for _, step := range slices.Concat(r.Steps[1:2], r.Steps[:1], r.Steps[2:]) {
		step.findings = slices.DeleteFunc(step.findings, func(f report.Finding) bool {
			line, column := f.Range.Position()
			place := fault{f.Name, f.Range.Path(), line, column, ""}
			whole := place
			whole.what = f.Subject + f.Object.String() + f.Field + f.Message
			// A marker that breaks the move between two variants is another fault than the one that diff sees in it.
			isRepeat := owners[whole] != nil || f.Range.IsValid() && owners[place] != nil && owners[place] != step && step.Name != "variants"
			if !isRepeat {
				owners[whole], owners[place] = step, step
			}
			return isRepeat
		})
	}
}

// keyOf returns a finding's entry in a baseline. A finding that must be fixed has none: one that a run of generate ends, one that stops
// a generator, and one for something that was not checked.
func (r *Report) keyOf(step *Step, f report.Finding, stopsGenerator bool) (lint.BaselineKey, bool) {
	key := lint.BaselineKey{Rule: f.Name, Package: f.About.Group, Subject: strings.TrimSpace(f.About.Kind + " " + f.About.Version + " " + f.About.Path)}
	switch {
	case f.Severity != diag.Error || isIncomplete(f) || f.Name == "outdated" || f.Name == "stalefile" || stopsGenerator:
		return key, false
	case step.release != "":
		// The entry ends with the next release, so that it cannot hide a later break of the same field.
		key.Package += "@" + step.release
	case step.Name == "manifests":
		file, _ := filepath.Rel(r.suite.Config().Dir(), locate.Abs(r.suite.Inputs.Options.Dir, f.Range.Path()))
		key.Package, key.Subject = filepath.ToSlash(file), strings.TrimSpace(f.Object.String()+" "+f.Field)
	case r.suite.linted.Input != nil && (step.Name == "lint" || filepath.Ext(f.Range.Path()) == ".go"):
		key = r.suite.linted.KeyOf(f.Diagnostic)
	}
	return key, true
}

func isIncomplete(f report.Finding) bool {
	return f.Severity == diag.Error && (diag.IsFailure(f.Name) && f.Name != "syntax" || f.Name == "unchecked" || f.Name == "skipped")
}

// Settle makes one finding of each fault, and drops those that a baseline accepts. With acceptAll it returns the baseline of all.
func (r *Report) Settle(baseline lint.Baseline, acceptAll bool) lint.Baseline {
	fatal := map[diag.Range]bool{}
	for _, d := range slices.Concat(r.suite.fatal, r.suite.broken) {
		fatal[d.Range] = true
	}
	r.dropRepeats()
	all := lint.Baseline{}
	for _, step := range r.Steps {
		step.findings = slices.DeleteFunc(step.findings, func(f report.Finding) bool {
			key, ok := r.keyOf(step, f, fatal[f.Range])
			if !ok {
				return false
			}
			all[key]++
			isKnown := acceptAll || all[key] <= baseline[key]
			if isKnown {
				step.Baselined++
			}
			return isKnown
		})
		r.conclude(step)
	}
	return all
}

func (r *Report) conclude(step *Step) {
	for i, f := range step.findings {
		if r.suite.Strict {
			step.findings[i].Severity = diag.Error
		}
		if step.findings[i].Severity == diag.Error {
			step.Errors++
		}
		if isIncomplete(f) {
			step.Status = incomplete
		}
	}
	switch {
	case step.Status != "":
	case step.Errors > 0 || step.Name == "generate" && len(r.suite.fatal) > 0:
		step.Status = failed
	default:
		step.Status = passed
	}
}

// Unused warns of the accept entries that no step has needed.
func (r *Report) Unused() []diag.Diagnostic {
	scope := accept.Scope{Roots: r.suite.project.Roots, Whole: r.suite.project.IsWhole}
	for _, step := range r.Steps {
		if step.Status == incomplete || len(r.suite.fatal)+len(r.suite.broken) > 0 {
			return nil
		}
		scope.Names = append(scope.Names, step.looksFor...)
	}
	return r.suite.Accepted.Unmatched(scope)
}

// Fails reports whether a step has found an error.
func (r *Report) Fails() bool {
	return slices.ContainsFunc(r.Steps, func(step *Step) bool { return step.Errors > 0 || step.Status == failed })
}

// Write reports the findings, and returns a summary with a line for each step.
func (r *Report) Write(to *report.Reporter) report.Summary {
	s := report.Summary{JSON: struct {
		Steps []*Step `json:"steps"`
	}{r.Steps}}
	var lines []string
	for _, step := range r.Steps {
		for _, f := range step.findings {
			f.Step = step.Name
			to.Add(f)
		}
		for _, note := range step.notes {
			s.Notes, s.Lines = append(s.Notes, note), append(s.Lines, report.OneLine(note))
		}
		var parts []string
		if step.Errors > 0 {
			parts = append(parts, diag.Count(step.Errors, "finding"))
		}
		if step.Baselined > 0 {
			parts = append(parts, fmt.Sprintf("%d in the baseline", step.Baselined))
		}
		if step.Detail != "" {
			parts = append(parts, step.Detail)
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%-10s %-10s %s", step.Name, step.Status, strings.Join(parts, "; "))))
		s.Incomplete = s.Incomplete || step.Status == incomplete
	}
	s.Lines = append(s.Lines, lines...)
	return s
}
