package suite

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/check/diff"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/project/checkout"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/input"
)

// This file has the step diff.

const nameAnother = "name the last release with against under check, or write against: " + config.NoRelease + " until there is one"

// readReleases returns the releases to compare with, or else nil and the reason in the step.
func (s *Suite) readReleases(step *Step) []input.Release {
	against := s.Settings.Against
	if slices.Equal(against, []string{config.NoRelease}) {
		step.skip("against is " + config.NoRelease)
		return nil
	}
	if len(against) == 0 {
		tag := s.lastTag(step)
		if tag == "" {
			return nil
		}
		against = []string{"git:" + tag}
	}
	current := s.crdFiles()
	if len(current) == 0 {
		current = s.crdPackages()
	}
	var problems diag.List
	releases := s.Inputs.ReleasesOf(s.variant, against, current, &problems)
	if step.stopped(&problems) {
		last := &step.findings[len(step.findings)-1]
		last.Hint = strings.TrimSpace(last.Hint + "\nif the API was elsewhere or did not exist in " + against[0] + ", " + nameAnother)
		step.Detail = "the last release cannot be read"
		return nil
	}
	for i := range releases {
		releases[i].API = s.withoutOmitted(releases[i].API)
	}
	return releases
}

// lastTag returns the newest release tag, or else "" and the reason in the step.
func (s *Suite) lastTag(step *Step) string {
	repository := locate.RepositoryRoot(s.Inputs.Options.Dir)
	if repository == "" {
		step.skip("the project is in no git repository")
		return ""
	}
	var folders []string
	for _, name := range append(s.crdPackages(), ".") {
		module := locate.ModuleRoot(locate.Abs(s.Inputs.Options.Dir, input.FixedPart(name)))
		if folder, err := filepath.Rel(repository, module); err == nil {
			folders = append(folders, filepath.ToSlash(folder))
		}
	}
	tag, err := checkout.LastRelease(context.Background(), repository, folders)
	switch {
	case err != nil:
		d := diag.Errorf(diag.Range{}, "source", "cannot find the last release: %v", err).WithHint(nameAnother)
		if errors.Is(err, checkout.ErrShallow) {
			d.Hint = "run git fetch --unshallow --tags; with actions/checkout, set fetch-depth: 0\nor " + nameAnother
		}
		step.add(d)
		step.Detail = "the last release is not known"
	case tag == "":
		step.skip("HEAD descends from no release tag")
	}
	return tag
}

func (s *Suite) compare(step *Step, earlier []input.Release, shipped *shipment) {
	if len(earlier) == 0 {
		return
	}
	policies := []bool{false}
	if s.Settings.OLM {
		policies = append(policies, true)
	}
	for _, olm := range policies {
		var problems diag.List
		found := diff.Against(earlier, shipped.API, diff.Options{
			Diff: s.Config().Diff, Conversions: s.Config().Conversion, OLM: olm, Kubernetes: s.Kubernetes, Accepts: s.Accepted.Accepts,
			Progress: s.Progress,
		}, &problems)
		if step.stopped(&problems) {
			return
		}
		found.Strict = s.Strict
		summary := s.collect(step, func(to *report.Reporter) report.Summary { return found.Write(to, report.JSON) })
		step.looksFor = append(step.looksFor, slices.DeleteFunc(diag.Changes.List(), func(name string) bool { return !found.Checks(name) })...)
		if !olm {
			step.release, step.Detail = strings.Join(found.Against, ", "), summary
		}
	}
}
