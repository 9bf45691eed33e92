package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/check/diff"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/input"
)

// This file runs the steps server, diff and verify once for each variant, and has the step variants.

// A variantRun is the suite as it is for one variant, with the results of its steps.
type variantRun struct {
	Suite
	server, diff, verified Step
	releases               func() []input.Release
	shipped                *shipment
}

// variantRuns returns a run for each variant that an entry writes, or else for each that is declared. There is always one.
func (s *Suite) variantRuns() (runs []*variantRun) {
	file, flags := s.Config(), s.Inputs.Options.CRD
	selected, _ := file.VariantOf(file.CRD.With(flags))
	var variants []config.Variant
	for _, e := range s.entriesOf(crdGenerators...) {
		variants = append(variants, s.VariantOf(e))
	}
	if len(variants) == 0 {
		variants = file.Variants
	}
	if flags.SelectsVariant() || len(variants) == 0 {
		variants = []config.Variant{selected}
	}
	for _, v := range variants {
		if slices.ContainsFunc(runs, func(r *variantRun) bool { return r.variant.String() == v.String() }) {
			continue
		}
		run := &variantRun{Suite: *s}
		run.variant, run.generatorAsksServer = v, s.shipsGenerated()
		run.Entries = slices.DeleteFunc(slices.Clone(s.Entries), func(e config.Generation) bool {
			return slices.Contains(crdGenerators, e.Arguments.Name) && s.VariantOf(e).String() != v.String()
		})
		// The files under check are one set of CRDs: that of the first entry.
		if first := s.entriesOf(crdGenerators...); len(runs) > 0 || len(first) > 0 && s.VariantOf(first[0]).String() != v.String() {
			run.Settings.CRDs = nil
		}
		if len(v.Against) > 0 && slices.Equal(s.Settings.Against, file.Check.Against) {
			run.Settings.Against = v.Against
		}
		runs = append(runs, run)
	}
	return runs
}

// join makes one step of those of each variant.
func join(into *Step, runs []*variantRun, stepOf func(*variantRun) *Step) {
	var names, details []string
	var findings [][]report.Finding
	joined := *stepOf(runs[0])
	for i, run := range runs {
		step := stepOf(run)
		names, findings = append(names, run.variant.String()), append(findings, step.findings)
		details = append(details, run.variant.String()+": "+step.Detail)
		if i == 0 {
			continue
		}
		if step.Status == incomplete || joined.Status == notRun {
			joined.Status = step.Status
		}
		joined.notes = new(diag.Group).Add(joined.notes...).Add(step.notes...).Sorted()
		joined.looksFor, joined.release = append(joined.looksFor, step.looksFor...), cmp.Or(joined.release, step.release)
	}
	if slices.ContainsFunc(runs, func(run *variantRun) bool { return stepOf(run).Detail != joined.Detail }) {
		joined.Detail = strings.Join(details, " | ")
	} else if len(runs) > 1 && joined.Status != notRun {
		joined.Detail = strings.Join(names, ", ") + ": " + joined.Detail
	}
	if len(runs) > 1 {
		joined.findings = diag.Join(names, findings, func(f *report.Finding) (*diag.Diagnostic, string) { return &f.Diagnostic, f.Subject })
	}
	joined.Name = into.Name
	*into = joined
}

// widest returns the CRDs of all variants as one shipment, in which each kind is that of the variant with the most gates.
func widest(runs []*variantRun) *shipment {
	if slices.ContainsFunc(runs, func(r *variantRun) bool { return r.shipped == nil }) {
		return nil
	}
	runs = slices.Clone(runs)
	slices.SortStableFunc(runs, func(a, b *variantRun) int { return len(b.variant.Gates) - len(a.variant.Gates) })
	all := *runs[0].shipped
	all.API = new(*all.API)
	for _, run := range runs[1:] {
		for _, k := range run.shipped.Kinds {
			if all.Kind(k.Group, k.Names.Kind) == nil {
				all.Kinds = append(slices.Clip(all.Kinds), k)
			}
		}
	}
	return &all
}

// compareVariants is the step in which each variant must admit all that one with fewer gates does.
func (s *Suite) compareVariants(step *Step, runs []*variantRun) {
	var moves []string
	for _, from := range runs {
		for _, to := range runs {
			// A move past a variant between the two follows from the two shorter ones.
			isBetween := func(r *variantRun) bool {
				return from.variant.HasFewerGates(r.variant) && r.variant.HasFewerGates(to.variant)
			}
			if from.variant.HasFewerGates(to.variant) && !slices.ContainsFunc(runs, isBetween) && s.compareMove(step, from, to) {
				moves = append(moves, "from "+from.variant.String()+" to "+to.variant.String())
			}
		}
	}
	step.Detail = "compared " + strings.Join(moves, ", ")
	if len(moves) == 0 && step.Status == "" {
		step.skip("no variant has the gates of another, and more")
	}
}

// compareMove reports what keeps users from moving up, and notes what they lose on the way back. It returns false if nothing was compared.
func (s *Suite) compareMove(step *Step, from, to *variantRun) bool {
	up, down := s.changes(step, from, to, s.Accepted.Accepts), s.changes(step, to, from, nil)
	if up == nil || down == nil {
		return false
	}
	up.Strict, up.Findings = s.Strict, slices.DeleteFunc(up.Findings, isHarmless)
	before := len(step.findings)
	s.collect(step, func(to *report.Reporter) report.Summary { return up.Write(to, report.JSON) })
	for i := before; i < len(step.findings); i++ {
		step.findings[i].Message += fmt.Sprintf(", on the move from %s to %s", from.variant, to.variant)
	}
	step.looksFor = slices.DeleteFunc(diag.Changes.List(), func(name string) bool { return !up.Checks(name) })
	for _, f := range slices.DeleteFunc(down.Findings, isHarmless) {
		step.notes = append(step.notes, diag.Warnf(diag.Range{}, f.Name, "back from %s to %s: %s: %s", to.variant, from.variant, f.Place, f.Message))
	}
	return true
}

// isHarmless reports whether every object is still admitted after a change, though a client may meet a value that is new to it.
func isHarmless(f *diff.Finding) bool {
	return f.Verdict == diff.Safe || len(f.Affects) > 0 && !slices.ContainsFunc(f.Affects, func(p diff.Party) bool { return p != diff.Readers && p != diff.Importers })
}

// changes compares the kinds of the packages that two variants both have. It returns nil if there are none, or after an error.
func (s *Suite) changes(step *Step, from, to *variantRun, accepts func(diag.Diagnostic) bool) *diff.Report {
	shared := *from.shipped.generated
	shared.Kinds = slices.DeleteFunc(slices.Clone(shared.Kinds), func(k *api.Kind) bool {
		return !slices.ContainsFunc(to.shipped.project.Roots, func(p *model.Package) bool { return p.Path == k.Versions[0].Decl.Pkg.Path })
	})
	if len(shared.Kinds) == 0 {
		return nil
	}
	var problems diag.List
	options := diff.Options{Diff: s.Config().Diff, Conversions: s.Config().Conversion, Kubernetes: s.Kubernetes, Accepts: accepts}
	found := diff.Against([]input.Release{{Name: from.variant.String(), API: &shared}}, to.shipped.generated, options, &problems)
	step.stopped(&problems)
	return found
}
