package suite

import (
	"fmt"

	"github.com/crdwright/crdwright/internal/check/validate"
	"github.com/crdwright/crdwright/internal/check/verify"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
)

// This file has the steps that try objects on the CRDs: manifests and verify.

// collect gives a step the findings that a check writes, and returns the last line of its summary.
func (s *Suite) collect(step *Step, write func(*report.Reporter) report.Summary) string {
	to := report.NewCollector(report.Options{Printer: s.Printer, Relocate: s.Inputs.Relocate}, func(f report.Finding) {
		step.findings = append(step.findings, f)
	})
	summary := write(to)
	step.notes = append(step.notes, summary.Notes...)
	if summary.Incomplete {
		step.Status = incomplete
	}
	return summary.Lines[len(summary.Lines)-1]
}

func (s *Suite) validate(step *Step, shipped *shipment) {
	if len(s.Settings.Manifests) == 0 {
		step.skip("list them under check.manifests in crdwright.yaml")
		return
	}
	var problems diag.List
	inputs := validate.Inputs{Dir: s.Inputs.Options.Dir, SearchPath: s.Inputs.SearchPath}
	for _, path := range s.Settings.Manifests {
		inputs.Paths = append(inputs.Paths, s.Printer.Path(path))
	}
	v := &validate.Validator{Strict: s.Strict, Accepts: s.Accepted.Accepts, Catalog: validate.NewCatalog(s.Kubernetes, nil)}
	v.Configure(s.Config(), &inputs, &problems)
	v.Catalog.Add(shipped.API, shipped.name)
	v.Catalog.AddConfigured(s.Inputs, s.Config(), &problems)
	if step.stopped(&problems) {
		return
	}
	tree := validate.Gather(inputs)
	defer tree.Close()
	v.Catalog.AddManifests(tree)
	step.Detail = s.collect(step, func(to *report.Reporter) report.Summary { return v.Run(tree, to).Report() })
	for i, f := range step.findings {
		if f.Name == "unchecked" && f.Hint != "" {
			step.findings[i].Hint += "\nfor check, write such a flag as a key under validate in crdwright.yaml"
		}
	}
}

func (s *Suite) verify(step *Step, shipped *shipment) {
	if !s.Settings.Verify {
		step.skip("it compiles and runs the project's code; turn it on with verify: true under check")
		return
	}
	var problems diag.List
	subjects := verify.Pair(shipped.API, shipped.project, &problems)
	if step.stopped(&problems) {
		return
	}
	found, err := verify.Run(subjects, verify.OptionsFor(shipped.project, shipped.Go == nil, 1, s.Settings.Imports, s.Progress))
	if err != nil {
		step.add(verify.Failure(err))
		return
	}
	found.Settle(s.Accepted.Accepts, s.Strict)
	s.collect(step, found.Write)
	step.looksFor = diag.Verifying.List()
	step.Detail = fmt.Sprintf("%s and %s", diag.Count(found.Fields, "field"), diag.Count(len(found.Conversions), "conversion"))
}
