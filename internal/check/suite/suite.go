// Package suite runs all checks of a project on the CRDs that it ships, and makes one report of them.
//
// The steps run at once, on one load of the source. Each fault is then left to one step: a rule that the API server would
// reject is seen by the generator, the linter, the server's step and diff, and is reported by the server's step alone.
package suite

import (
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/accept"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/output/plan"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/input"
)

// A Suite is the checks of one project.
type Suite struct {
	*plan.Workspace
	Entries []config.Generation
	// Settings are those of the configuration, with the flags over them.
	Settings config.Check
	Strict   bool
	Accepted *accept.List
	// Printer names files in messages.
	Printer diag.Printer
	// Progress is told how far diff and verify have got. It may be nil.
	Progress func(stage string, done, total int)

	// variant and generatorAsksServer are set in a variantRun. The second says that the step generate has the server's verdict on each entry.
	variant             config.Variant
	generatorAsksServer bool

	project *project.Project
	linter  *lint.Linter
	linted  lint.Result
	// fatal holds the errors at which a generator stops, and broken those for which there are no CRDs to check.
	fatal, broken []diag.Diagnostic
}

// A Step is one of the checks, with its result.
type Step struct {
	Name string `json:"name"`
	// Status is "passed", "failed", "incomplete" or "not run".
	Status string `json:"status"`
	// Detail says what was checked, or why nothing was.
	Detail string `json:"detail"`
	// Errors counts the findings that fail the step, and Baselined those that the baseline accepts.
	Errors    int `json:"errors"`
	Baselined int `json:"baselined"`

	findings []report.Finding
	// notes say what the step has left out, with the user's consent.
	notes []diag.Diagnostic
	// looksFor names the findings that an accept entry could have matched.
	looksFor []string
	// release names what diff has compared with.
	release string
}

// The values of Step.Status.
const passed, failed, incomplete, notRun = "passed", "failed", "incomplete", "not run"

func (s *Step) add(ds ...diag.Diagnostic) {
	for _, d := range ds {
		s.findings = append(s.findings, report.Finding{Diagnostic: d})
	}
}

// stopped adds the errors among some problems, and reports whether there is one. The step cannot go on then.
func (s *Step) stopped(problems *diag.List) bool {
	errors := diag.Errors(problems.Sorted())
	s.add(errors...)
	if len(errors) > 0 {
		s.Status = incomplete
	}
	return len(errors) > 0
}

func (s *Step) skip(why string) { s.Status, s.Detail = notRun, why }

// Run runs the steps. It returns nil if the configuration or the packages cannot be read, and reports that.
func (s *Suite) Run(diags *diag.List) *Report {
	s.linter = s.newLinter(diags)
	r, runs, variants := &Report{suite: s}, s.variantRuns(), &Step{Name: "variants"}
	generate, linting, server, diff := r.step("generate"), r.step("lint"), r.step("server"), r.step("diff")
	if len(runs) > 1 {
		r.Steps = append(r.Steps, variants)
	}
	manifests, verify := r.step("manifests"), r.step("verify")
	var running sync.WaitGroup
	defer running.Wait()
	// The release is checked out while the packages are loaded.
	for _, run := range runs {
		run.releases = sync.OnceValue(func() []input.Release { return run.readReleases(&run.diff) })
		running.Go(func() { run.releases() })
	}
	s.project = s.Read(nil, input.Packages, diags).Project
	if diags.HasErrors() {
		return nil
	}
	running.Go(func() { s.checkGenerated(generate) })
	running.Go(func() { s.lint(linting) })
	parallel.Each(runs, func(run *variantRun) { run.shipped = run.readShipped(&run.server) })
	shipped := widest(runs)
	if shipped != nil {
		running.Go(func() { s.validate(manifests, shipped) })
		running.Go(func() { s.compareVariants(variants, runs) })
		for _, run := range runs {
			running.Go(func() { run.askServer(&run.server, run.shipped) })
			running.Go(func() { run.compare(&run.diff, run.releases(), run.shipped) })
			run.verify(&run.verified, run.shipped)
		}
	}
	running.Wait()
	join(server, runs, func(run *variantRun) *Step { return &run.server })
	join(diff, runs, func(run *variantRun) *Step { return &run.diff })
	join(verify, runs, func(run *variantRun) *Step { return &run.verified })
	for _, run := range runs {
		s.broken = append(s.broken, run.broken...)
	}
	if shipped == nil {
		for _, step := range []*Step{diff, variants, manifests, verify} {
			*step = Step{Name: step.Name, Status: notRun, Detail: "it needs the CRDs"}
		}
	} else if len(runs) > 1 && manifests.Status != notRun {
		manifests.Detail = shipped.variant + ": " + manifests.Detail
	}
	s.giveVerdictsTo(server, shipped, generate, linting, diff, variants, verify)
	s.leaveToLinter(generate)
	return r
}

// isVerdict reports whether a finding says that the API server rejects a CRD, or that its versions do not fit.
func isVerdict(f report.Finding) bool {
	return slices.Contains([]string{"serverrefusal", "celcost", "versions"}, f.Name) && f.About.Kind != ""
}

// giveVerdictsTo leaves the verdicts on CRDs to the step that has judged the shipped ones.
func (s *Suite) giveVerdictsTo(server *Step, shipped *shipment, generate *Step, others ...*Step) {
	if shipped == nil {
		return
	}
	for _, f := range generate.findings {
		if s.shipsGenerated() && isVerdict(f) && shipped.Kind(f.About.Group, f.About.Kind) != nil {
			server.add(diag.Promoted([]diag.Diagnostic{f.Diagnostic})...)
		}
	}
	hasSaid := func(f report.Finding, names ...string) bool {
		return slices.ContainsFunc(server.findings, func(said report.Finding) bool {
			return said.About.Group == f.About.Group && said.About.Kind == f.About.Kind && slices.Contains(names, said.Name)
		})
	}
	for _, step := range append(others, generate) {
		consequences := 0
		step.findings = slices.DeleteFunc(step.findings, func(f report.Finding) bool {
			isConsequence := f.Name == "crdrefused" && hasSaid(f, "serverrefusal", "celcost") || f.Name == "fieldnotstored" && hasSaid(f, "versions")
			// A rule that does not compile also rejects every object.
			isConsequence = isConsequence || (step.Name == "diff" || step.Name == "variants") && slices.ContainsFunc(server.findings, func(said report.Finding) bool {
				return said.Name == "serverrefusal" && said.Range.Path() == f.Range.Path() && said.Range.Start == f.Range.Start
			})
			if isConsequence {
				consequences++
			}
			return isVerdict(f) || isConsequence
		})
		if consequences > 0 {
			step.Detail = diag.Count(consequences, "break") + " reported under server; " + step.Detail
		}
	}
}

// leaveToLinter drops the generators' warnings that the linter has seen, or whose rule is off. The others fail as the linter's do.
func (s *Suite) leaveToLinter(generate *Step) {
	all, enabled := lint.Names(lint.Rules()), lint.Names(s.linter.Rules)
	generate.findings = slices.DeleteFunc(generate.findings, func(f report.Finding) bool {
		return f.Severity == diag.Warning && slices.Contains(all, f.Name) && (!slices.Contains(enabled, f.Name) || s.linted.Saw(f.Diagnostic))
	})
	for i, f := range generate.findings {
		if slices.Contains(all, f.Name) {
			generate.findings[i].Severity = diag.Error
		}
	}
}
