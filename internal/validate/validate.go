// Package validate gives the API server's verdict on a stream of objects, in plain words.
package validate

import (
	"cmp"
	"runtime"
	"time"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/manifest"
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

// A Finding is one problem with the input.
type Finding struct {
	// Diagnostic's message names neither the object nor the field.
	diag.Diagnostic
	// Object is zero if the problem lies in the text.
	Object Identity
	// Field is a path such as spec.ports[0].name, or "" for the whole object.
	Field string
}

// An Identity names an object as its manifest does.
type Identity struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
}

// A Summary counts what a run met.
type Summary struct {
	Valid   int `json:"valid"`
	Invalid int `json:"invalid"`
	// Updates counts the valid and invalid objects that were judged against an old one.
	Updates int `json:"updates"`
	// Undecodable counts the objects that hold a value which their Go type cannot read.
	Undecodable int `json:"undecodable"`
	// NoSchema counts objects by "apiVersion kind".
	NoSchema map[string]int `json:"noSchema"`
	// NotObjects counts the documents that have neither an apiVersion nor a kind.
	NotObjects int `json:"notObjects"`
	// Malformed counts the documents that are not YAML or JSON, or are over a limit.
	Malformed int `json:"malformed"`
	// Incomplete is set if a file could not be read, or an object could not be judged.
	Incomplete bool `json:"incomplete"`
}

// A Validator judges objects.
type Validator struct {
	Catalog Catalog
	// Old may be nil.
	Old *Old
	// Timeout is how long one object may take. The default is the API server's limit for a request.
	Timeout time.Duration
}

type outcome uint8

const (
	judged outcome = iota
	noSchema
	notObject
	malformed
	failed
)

// A result is what became of one document.
type result struct {
	outcome  outcome
	object   Identity
	update   bool
	findings []Finding
}

// Run judges the documents on every core, and reports the findings in the order of the input.
// It holds only a few documents at a time.
func (v Validator) Run(documents manifest.Stream, report func(Finding)) Summary {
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
				done <- result{outcome: failed, findings: []Finding{{Diagnostic: *problem}}}
			default:
				done <- result{outcome: malformed, findings: []Finding{{Diagnostic: *problem}}}
			}
		}
	}()
	summary := Summary{NoSchema: map[string]int{}}
	brokenCRDs := map[string]bool{}
	for done := range pending {
		r := <-done
		summary.count(r)
		for _, f := range r.findings {
			if f.Name == manifest.NameCRD {
				if brokenCRDs[f.Message] {
					continue
				}
				brokenCRDs[f.Message] = true
			}
			report(f)
		}
	}
	if summary.Valid+summary.Invalid+summary.Malformed == 0 && !summary.Incomplete {
		report(Finding{Diagnostic: diag.Warnf(diag.Range{}, nameKind, "nothing was checked: the input has no object of a kind that has a schema")})
	} else if v.Old != nil && summary.Updates == 0 {
		report(Finding{Diagnostic: diag.Warnf(diag.Range{}, nameOld, "no object has an old one of the same kind, namespace and name, so none was judged as an update")})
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
		return result{outcome: failed, findings: []Finding{{Diagnostic: late, Object: identify(d)}}}
	}
}

func (s *Summary) count(r result) {
	switch r.outcome {
	case noSchema:
		s.NoSchema[r.object.APIVersion+" "+r.object.Kind]++
	case notObject:
		s.NotObjects++
	case malformed:
		s.Malformed++
	case failed:
		s.Incomplete = true
	case judged:
		var invalid, undecodable bool
		for _, f := range r.findings {
			invalid, undecodable = invalid || f.Severity == diag.Error, undecodable || f.Name == nameUndecodable
		}
		if invalid {
			s.Invalid++
		} else {
			s.Valid++
		}
		if undecodable {
			s.Undecodable++
		}
		if r.update {
			s.Updates++
		}
	}
}
