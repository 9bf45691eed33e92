// Package validate gives the API server's verdict on a stream of objects, in plain words.
package validate

import (
	"cmp"
	"runtime"
	"time"

	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/manifest"
	"github.com/crdwright/crdwright/internal/report"
)

// The names of findings, besides those of package manifest.
const (
	nameInvalid     = "invalid"
	nameRule        = "rule"
	nameUnknown     = "unknown-field"
	nameUndecodable = "undecodable"
	nameKind        = "kind"
	nameDeprecated  = "deprecated"
	nameOld         = "old"
)

// Rules describes the names of the findings about objects.
func Rules() []report.Rule {
	return []report.Rule{
		{Name: nameInvalid, Summary: "The API server refuses the value."},
		{Name: nameRule, Summary: "A CEL rule of the schema fails."},
		{Name: nameUnknown, Summary: "The schema has no such field."},
		{Name: nameUndecodable, Summary: "The Go type cannot decode the value."},
	}
}

// A Validator checks objects.
type Validator struct {
	Catalog Catalog
	// Old may be nil.
	Old *Old
	// Timeout is how long one object may take. The default is the API server's limit for a request.
	Timeout time.Duration
}

type outcome uint8

const (
	checked outcome = iota
	noSchema
	notObject
	malformed
	failed
)

// A result is what became of one document.
type result struct {
	outcome  outcome
	object   report.Object
	update   bool
	findings []report.Finding
}

// Run checks the documents on every core, and reports the findings in the order of the input.
// It holds only a few documents at a time.
func (v Validator) Run(documents manifest.Stream, found func(report.Finding)) Summary {
	type job struct {
		document *manifest.Document
		done     chan result
	}
	workers := runtime.GOMAXPROCS(0)
	jobs, pending := make(chan job, 4*workers), make(chan chan result, 4*workers)
	for range workers {
		go func() {
			for j := range jobs {
				j.done <- v.checkInTime(j.document)
			}
		}()
	}
	go func() {
		defer close(pending)
		defer close(jobs)
		for d, problem := range documents {
			done := make(chan result, 1)
			pending <- done
			switch {
			case problem == nil:
				jobs <- job{d, done}
			case problem.Name == manifest.NameRead:
				done <- result{outcome: failed, findings: []report.Finding{{Diagnostic: *problem}}}
			default:
				done <- result{outcome: malformed, findings: []report.Finding{{Diagnostic: *problem}}}
			}
		}
	}()
	summary := Summary{NoSchema: map[string]int{}}
	brokenCRDs := map[string]bool{}
	for done := range pending {
		r := <-done
		summary.count(r)
		for _, f := range r.findings {
			if f.Name == fromfile.NameCRD {
				if brokenCRDs[f.Message] {
					continue
				}
				brokenCRDs[f.Message] = true
			}
			found(f)
		}
	}
	if summary.Valid+summary.Invalid+summary.Malformed == 0 && !summary.Incomplete {
		found(report.Finding{Diagnostic: diag.Warnf(diag.Range{}, nameKind, "nothing was checked: the input has no object of a kind that has a schema")})
	} else if v.Old != nil && summary.Updates == 0 {
		found(report.Finding{Diagnostic: diag.Warnf(diag.Range{}, nameOld, "no object has an old one of the same kind, namespace and name, so none was validated as an update")})
	}
	return summary
}

// checkInTime gives up on an object that stalls. CEL's cost limit does not stop quantity("1e-2147483647").
func (v Validator) checkInTime(d *manifest.Document) result {
	limit, done := cmp.Or(v.Timeout, time.Minute), make(chan result, 1)
	go func() { done <- v.check(d) }()
	select {
	case r := <-done:
		return r
	case <-time.After(limit):
		late := diag.Errorf(d.At(), manifest.NameLimit, "there is no verdict after %v", limit).WithHint("look for a quantity with a huge exponent")
		return result{outcome: failed, findings: []report.Finding{{Diagnostic: late, Object: identify(d)}}}
	}
}
