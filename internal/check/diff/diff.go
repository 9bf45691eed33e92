// Package diff says whether a new release of an API breaks the users of an old one.
//
// Take a field whose pattern goes from ^[a-z]+$ to ^[a-z]{1,8}$, in a type that three kinds use:
//
//  1. The two schemas are walked side by side. Each constraint that is new is a question for package prove: does the old schema imply it?
//  2. A proof makes the change safe. Here there is none, but a partial value: "aaaaaaaaa".
//  3. The three occurrences have one cause, and become one finding.
//  4. The value is put into a whole object, which is repaired until the API server's code admits it under the old CRD, and then shrunk.
//     If that code refuses it under the new CRD, the change is breaking. If no such object turns up, it is undecided.
package diff

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project/config"
)

// A Release is an earlier state of the API.
type Release struct {
	Name string
	API  *api.API
}

// Options are the input of a comparison, besides the APIs.
type Options struct {
	config.Diff
	// Conversions are those of the configuration, which a kind from a file does not know of.
	Conversions config.Conversions
	// OLM asks for what OLM v1 would block, in place of what breaks users.
	OLM bool
	// Kubernetes is the oldest server that must take the new CRDs. Objects are validated as the newest does.
	Kubernetes kube.Version
	// Objects, unless it is nil, asks what the upgrade does to these stored objects. Of the other findings, only those that block it are kept.
	Objects []*manifest.Document
	// Accepts reports whether the user has accepted a finding. It may be nil.
	Accepts func(diag.Diagnostic) bool
	// Progress is told how far the comparison has got. It may be nil.
	Progress func(stage string, done, total int)
}

// A Report is the result of a comparison.
type Report struct {
	// Findings has the worst first. Additions are the new kinds, versions, fields and features.
	Findings, Additions []*Finding
	// Against names the releases. Kinds and Versions count what both sides have.
	Against         []string
	Kinds, Versions int
	// ShippedIn names the folders of the first release whose CRDs stand in for those of its Go packages.
	ShippedIn []string
	// Objects and Effects are set if Options.Objects is.
	Objects *ObjectCounts
	Effects []Effect
	// Unchecked says what was not compared.
	Unchecked []string
	// Lenient makes an undecided finding only a warning. Strict makes an error of a break in an alpha version.
	Lenient, Strict bool
	olm, fromGo     bool
}

type comparison struct {
	Options
	prover prove.Prover
	// goTypes are those of the new API, or nil.
	goTypes api.GoTypes
}

// Compare holds an API against its releases, the newest first. Each kind is compared with the first release that has it;
// the older ones tell which versions clusters may have stored. It fails if the API server could not use a schema that has changed.
func Compare(releases []Release, updated *api.API, o Options) (*Report, []diag.Diagnostic) {
	c := &comparison{Options: o, goTypes: updated.Go}
	r := &Report{olm: o.OLM, ShippedIn: releases[0].API.ShippedIn}
	for _, release := range releases {
		r.Against = append(r.Against, release.Name)
	}
	pairs, foreign := withoutForeignKinds(c.pairKinds(releases, updated), updated)
	if len(foreign) > 0 {
		r.Unchecked = append(r.Unchecked, "the cluster's kinds of other groups are not compared: "+brief(strings.Join(foreign, ", ")))
	}
	parallel.Each(pairs, (*kindPair).run)
	c.findRefusedCRDs(pairs)
	var occurrences []*occurrence
	for _, p := range pairs {
		occurrences = append(occurrences, p.found...)
		if p.old != nil && p.new != nil {
			r.Kinds, r.Versions = r.Kinds+1, r.Versions+len(p.versions)
		}
	}
	var problems []diag.Diagnostic
	if old := releases[0]; o.Objects != nil {
		occurrences = slices.DeleteFunc(occurrences, func(o *occurrence) bool { return !slices.Contains(o.affects, Upgrade) })
		problems = c.checkObjects(pairs, r)
		if n := r.Objects.Others; n > 0 {
			r.Unchecked = append(r.Unchecked, "passed over "+diag.Count(n, "object")+" of other kinds")
		}
	} else if !o.OLM && old.API.Go != nil && updated.Go != nil {
		occurrences, r.fromGo = append(occurrences, compareGo(old, updated, occurrences)...), true
	} else if !o.OLM && (old.API.Go != nil || updated.Go != nil) {
		r.Unchecked = append(r.Unchecked, "Go importers are not checked, since only one side has Go types")
	}
	causes := c.group(occurrences)
	var concluded atomic.Int64
	for _, findings := range parallel.Map(causes, func(cause []*occurrence) []*Finding {
		if o.Progress != nil {
			o.Progress("judging the changes", int(concluded.Add(1))-1, len(causes))
		}
		return c.conclude(cause)
	}) {
		for _, f := range findings {
			if isAddition(f.Name) {
				r.Additions = append(r.Additions, f)
			} else {
				r.Findings = append(r.Findings, f)
			}
		}
	}
	r.Findings = mergeGoFindings(r.Findings)
	slices.SortStableFunc(r.Findings, func(a, b *Finding) int { return cmp.Or(a.rank()-b.rank(), comparePlaces(a.Place, b.Place)) })
	slices.SortStableFunc(r.Additions, func(a, b *Finding) int { return comparePlaces(a.Place, b.Place) })
	for _, p := range pairs {
		for _, v := range p.versions {
			problems = append(problems, v.problems...)
		}
	}
	return r, problems
}

func isAddition(name string) bool {
	return slices.Contains([]string{nameKindAdded, nameVersionAdded, nameFieldAdded, nameFeatureAdded, nameVersionDeprecated}, name)
}

// rank orders findings by their verdict, and then by who is hurt.
func (f *Finding) rank() int {
	rank := 100 * slices.Index([]Verdict{Breaking, Undecided, Safe}, f.Verdict)
	if f.Waiver != "" {
		rank += 50
	}
	if len(f.Affects) == 0 {
		return rank + 10
	}
	return rank + slices.Index([]Party{Upgrade, Stored, Writers, Readers, Importers}, f.Affects[0])
}

func comparePlaces(a, b Place) int {
	return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind), kube.CompareVersions(b.Version, a.Version), cmp.Compare(a.Path, b.Path))
}

// Count returns how many findings have a verdict and no waiver.
func (r *Report) Count(v Verdict) (n int) {
	for _, f := range r.Findings {
		if f.Verdict == v && f.Waiver == "" {
			n++
		}
	}
	return n
}

// Checks reports whether the comparison looked for the findings of a name.
func (r *Report) Checks(name string) bool {
	// Which objects there are changes from run to run, so no entry for them is ever known to be unused.
	if r.Objects != nil || strings.HasPrefix(name, "object") {
		return false
	}
	return (r.olm == (name == nameOLM) || name == nameRefused) && (name != nameGoAPI || r.fromGo)
}
