// Package validate gives the API server's verdict on the objects of files, folders and kustomizations, in plain words.
package validate

import (
	"cmp"
	"runtime"
	"slices"
	"time"

	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

// The names of findings, besides those of packages manifest, kustomize and chart.
const (
	nameInvalid     = "invalid"
	nameRule        = "rule"
	nameUnknown     = "unknownfield"
	nameUndecodable = "undecodable"
	nameSuspect     = "suspect"
	nameKind        = "kind"
	nameRemoved     = "removed"
	nameDeprecated  = "deprecated"
	nameOld         = "old"
	nameUnchecked   = "unchecked"

	nameDuplicate    = "duplicateobject"
	nameSubstitution = "substitution"
	nameFlux         = "flux"
)

// A Validator checks objects.
type Validator struct {
	Catalog *Catalog
	// Old may be nil.
	Old *Old
	// Apply is the field manager as which objects are merged into the old ones. If it is "", they replace them.
	Apply string
	// Strict makes errors of warnings. IgnoreMissing lets an object without a schema pass.
	Strict, IgnoreMissing bool
	// Accepts reports whether the user has accepted a finding. It may be nil.
	Accepts func(diag.Diagnostic) bool
	// Progress is told how many documents are done. It may be nil.
	Progress func(stage string, done, total int)
	Skip     Kinds
	Ignore   Fields
	As       TypedFields
	// Variables are Flux's, by name.
	Variables map[string]string
	// Timeout is how long one object may take. The default is the API server's limit for a request.
	Timeout time.Duration

	// policies is nil if the manifests have none.
	policies *policySet
}

type verdict uint8

const (
	checked verdict = iota
	skipped
	noSchema
	notObject
	malformed
	failed
	// absent stands for objects that could not be had.
	absent
)

// A result is what became of one item.
type result struct {
	outcome   verdict
	source    string
	object    report.Object
	update    bool
	findings  []report.Finding
	omissions []omission
	// rulesSkipped is set if errors kept the CEL rules from running, and at is the object's position.
	rulesSkipped bool
	at           func() diag.Range
	// builtFrom names the build that has made the item, and isShared is set if another item may be from the same place.
	builtFrom string
	isShared  bool
}

// A Reporter takes the findings of each item, and then the item.
type Reporter interface {
	Add(report.Finding)
	EndCase(report.Case)
}

// Run checks the documents on every core, and reports the findings in the order of the input.
// It holds only a few documents at a time. If some are built, it holds the findings until the end, to report each place once.
func (v *Validator) Run(t *Tree, to Reporter) Summary {
	v.policies = v.readPolicies(t)
	summary := Summary{NoSchema: map[string]int{}, Unchecked: []*Unchecked{}}
	brokenCRDs := map[string]bool{}
	var held *merger
	if t.hasSharedPlaces() {
		held = newMerger()
	}
	omitted := map[[2]string]bool{}
	documents := 0
	for done := range v.start(t) {
		r := <-done
		if documents++; v.Progress != nil {
			v.Progress("validating documents", documents, 0)
		}
		r.findings = v.settle(r.findings)
		if r.rulesSkipped && !slices.ContainsFunc(r.findings, func(f report.Finding) bool { return f.Severity == diag.Error }) {
			r.omissions = append(r.omissions, omission{reasonRules, "the CEL rules of objects that have an ignored or unjudged value", "", r.at})
		}
		summary.count(r)
		for _, o := range r.omissions {
			if r.isShared {
				place := [2]string{o.what, o.at().String()}
				if omitted[place] {
					continue
				}
				omitted[place] = true
			}
			summary.omit(o, v.fails(o, r.object))
		}
		r.findings = slices.DeleteFunc(r.findings, func(f report.Finding) bool {
			isKnown := brokenCRDs[f.Message]
			if f.Name == fromfile.NameCRD {
				brokenCRDs[f.Message] = true
			}
			return isKnown
		})
		if held != nil {
			held.add(r.testCase(), r.findings, r.builtFrom)
			continue
		}
		for _, f := range r.findings {
			to.Add(f)
		}
		to.EndCase(r.testCase())
	}
	if held != nil {
		held.flush(to)
	}
	var last []report.Finding
	for _, u := range summary.Unchecked {
		if u.fails {
			summary.Incomplete, last = true, append(last, report.Finding{Diagnostic: u.warning()})
			last[len(last)-1].Severity = diag.Error
		}
	}
	if summary.Valid+summary.Invalid+summary.Malformed+summary.Skipped+len(summary.NoSchema) == 0 && !summary.Incomplete && !summary.HasErrors {
		nothing := diag.Errorf(diag.Range{}, nameUnchecked, "nothing was checked: the input has no Kubernetes object")
		summary.Incomplete, last = true, append(last, report.Finding{Diagnostic: nothing})
	} else if v.Old != nil && summary.Updates == 0 {
		unmatched := diag.Warnf(diag.Range{}, nameOld, "no object has an old one of the same kind, namespace and name, so none was validated as an update")
		last = append(last, v.settle([]report.Finding{{Diagnostic: unmatched}})...)
	}
	for _, f := range last {
		summary.HasErrors = summary.HasErrors || f.Severity == diag.Error
		to.Add(f)
	}
	return summary
}

func (v *Validator) accepts(d diag.Diagnostic) bool { return v.Accepts != nil && v.Accepts(d) }

// settle drops the accepted findings, and applies Strict to the others.
func (v *Validator) settle(findings []report.Finding) (kept []report.Finding) {
	for _, f := range findings {
		if v.Strict {
			f.Severity = diag.Error
		}
		if !v.accepts(f.Diagnostic) {
			kept = append(kept, f)
		}
	}
	return kept
}

// fails reports whether something that went unchecked fails the run.
func (v *Validator) fails(o omission, object report.Object) bool {
	if !o.reason.fails() || o.reason == reasonNoSchema && v.IgnoreMissing {
		return false
	}
	gvk := gvkOf(object)
	return !v.accepts(diag.Diagnostic{Range: o.at(), Name: nameUnchecked, About: diag.About{Group: gvk.Group, Version: gvk.Version, Kind: gvk.Kind}})
}

// A job is an item, and the channel for its result.
type job struct {
	item item
	done chan result
}

// finish adds to a result what the item says of its origin, and hands it over.
func (j job) finish(r result) {
	r.hide(j.item.secrets())
	if r.isShared = j.item.isShared; len(r.findings) > 0 {
		r.builtFrom = j.item.builtFrom()
	}
	j.done <- r
}

// start returns a channel for each item, in order, on which its result will come.
func (v *Validator) start(t *Tree) <-chan chan result {
	workers := runtime.GOMAXPROCS(0)
	jobs, pending := make(chan job, 32*workers), make(chan chan result, 32*workers)
	for range workers {
		go v.work(jobs)
	}
	go func() {
		defer close(pending)
		defer close(jobs)
		for it := range t.items() {
			done := make(chan result, 1)
			pending <- done
			jobs <- job{it, done}
		}
	}()
	return pending
}

// work checks items. If one stalls, another worker takes over: CEL's cost limit does not stop quantity("1e-2147483647").
func (v *Validator) work(jobs <-chan job) {
	limit := cmp.Or(v.Timeout, time.Minute)
	for j := range jobs {
		if j.item.document == nil {
			j.finish(withoutDocument(j.item))
			continue
		}
		timer := time.AfterFunc(limit, func() {
			d := j.item.document
			late := diag.Errorf(d.At(), manifest.NameLimit, "there is no verdict after %v", limit).WithHint("look for a quantity with a huge exponent")
			findings := []report.Finding{{Diagnostic: late, Object: identify(d.Value)}}
			j.finish(result{outcome: failed, source: j.item.source, findings: findings})
			v.work(jobs)
		})
		r := v.check(j.item)
		if !timer.Stop() {
			return
		}
		j.finish(r)
	}
}

// withoutDocument returns the result for an item that is no document.
func withoutDocument(it item) result {
	only := func(o verdict, d diag.Diagnostic) result {
		return result{outcome: o, source: it.source, findings: []report.Finding{{Diagnostic: d}}}
	}
	switch o := it.omission; {
	case o != nil:
		return result{outcome: absent, source: it.source, object: it.about, omissions: []omission{*o}}
	case it.problem.Name == manifest.NameRead:
		return only(failed, *it.problem)
	}
	return only(malformed, *it.problem)
}

func (r result) testCase() report.Case {
	c := report.Case{File: r.source, Object: r.object}
	if r.outcome != checked && len(r.omissions) > 0 {
		c.Skipped = "not checked: " + r.omissions[0].what
	} else if r.outcome != checked {
		c.Skipped = "not checked"
	}
	return c
}
