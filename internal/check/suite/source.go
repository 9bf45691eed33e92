package suite

import (
	"io"
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/project/input"
)

// This file has the steps that look at the source: generate and lint.

func (s *Suite) checkGenerated(step *Step) {
	if len(s.Entries) == 0 {
		step.skip(`the configuration has no section generate; "crdwright init" writes one`)
		return
	}
	var problems diag.List
	out := s.Generate(s.Entries, new(s.shipsGenerated()), &problems)
	step.add(s.Accepted.Warnings(append(problems.Sorted(), out.Doubtful...))...)
	if problems.HasErrors() {
		s.fatal, step.Detail = diag.Errors(problems.Sorted()), "a generator stops at an error"
		return
	}
	differences, err := output.Check(out.Files)
	if err != nil {
		step.add(diag.Errorf(diag.Range{}, "read", "%v", err))
	}
	step.add(out.Outdated(io.Discard, differences)...)
	step.Detail = diag.Count(len(out.Files), "file")
}

// newLinter returns the linter of the project's own settings, or else that of the rules for bugs.
func (s *Suite) newLinter(diags *diag.List) *lint.Linter {
	settings := lint.SettingsOf(s.Config(), s.Inputs.Options.Dir, diags)
	if settings.AreGiven() {
		return lint.New(settings, lint.Selection{}, diags)
	}
	return lint.New(settings, lint.Selection{Preset: "bugs"}, diags)
}

func (s *Suite) lint(step *Step) {
	options := s.linter.Options(s.Inputs.Options)
	p := s.project.WithCRD(s.Config().CRD.With(options.CRD))
	if len(options.MoreTags) > 0 {
		// Other build tags give other packages.
		var problems diag.List
		own := input.Resolver{Options: options, SearchPath: s.Inputs.SearchPath}
		defer own.Close()
		p = own.Read(nil, input.Packages, &problems).Project
		if step.stopped(&problems) {
			return
		}
	}
	// The step server has the API server's verdict, which costs more than all rules together.
	s.linted = s.linter.Without("serverrefusal", "celcost").Run(p)
	for _, d := range s.linted.Silenced {
		// That marks its entry as used.
		s.Accepted.Accepts(d)
	}
	names := lint.Names(s.linter.Rules)
	for _, d := range diag.Promoted(s.linted.Findings) {
		step.findings = append(step.findings, report.Finding{Diagnostic: d, Category: s.linter.Rules[slices.Index(names, d.Name)].Category()})
	}
	step.add(s.linted.Unresolved...)
	step.Detail, step.looksFor = diag.Count(len(names), "rule")+" for bugs", names
	if path, golangci := s.linter.ConfigPath(); golangci || s.Config().Lint != nil {
		step.Detail = diag.Count(len(names), "rule") + ", under " + s.Printer.Path(path)
	}
}
