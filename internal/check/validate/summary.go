package validate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
)

// A Summary counts what a run met.
type Summary struct {
	Valid   int `json:"valid"`
	Invalid int `json:"invalid"`
	// Updates counts the valid and invalid objects that were checked against an old one.
	Updates int `json:"updates"`
	// Undecodable counts the objects that hold a value which their Go type cannot read.
	Undecodable int `json:"undecodable"`
	// NoSchema counts objects by "apiVersion kind".
	NoSchema map[string]int `json:"noSchema"`
	// NotObjects counts the documents that have neither an apiVersion nor a kind.
	NotObjects int `json:"notObjects"`
	// Malformed counts the documents that are not YAML or JSON, or are over a limit.
	Malformed int `json:"malformed"`
	// Incomplete is set if a file could not be read, or an object could not be checked.
	Incomplete bool `json:"incomplete"`
	// Skipped counts the objects that were left out on purpose.
	Skipped   int          `json:"skipped"`
	Unchecked []*Unchecked `json:"unchecked"`
	HasErrors bool         `json:"-"`
}

func (s *Summary) count(r result) {
	has := func(match func(report.Finding) bool) bool { return slices.ContainsFunc(r.findings, match) }
	invalid := has(func(f report.Finding) bool { return f.Severity == diag.Error })
	s.HasErrors = s.HasErrors || invalid
	switch r.outcome {
	case skipped:
		s.Skipped++
	case noSchema:
		s.NoSchema[r.object.APIVersion+" "+r.object.Kind]++
	case notObject:
		s.NotObjects++
	case malformed:
		s.Malformed++
	case failed:
		s.Incomplete = true
	case checked:
		if invalid {
			s.Invalid++
		} else {
			s.Valid++
		}
		if has(func(f report.Finding) bool { return f.Name == nameUndecodable }) {
			s.Undecodable++
		}
		if r.update {
			s.Updates++
		}
	}
}

// String returns one sentence for people.
func (s Summary) String() string {
	text := fmt.Sprintf("%s checked", diag.Count(s.Valid+s.Invalid, "object"))
	if s.Updates > 0 {
		text += fmt.Sprintf(" (%s)", diag.Count(s.Updates, "update"))
	}
	text += fmt.Sprintf(": %d valid, %d invalid", s.Valid, s.Invalid)
	if s.Undecodable > 0 {
		text += fmt.Sprintf("; Go cannot decode %d", s.Undecodable)
	}
	if s.Malformed > 0 {
		text += "; " + diag.Count(s.Malformed, "malformed document")
	}
	if s.Skipped > 0 {
		text += fmt.Sprintf("; %d skipped", s.Skipped)
	}
	var kinds []string
	total := 0
	for _, kind := range slices.Sorted(maps.Keys(s.NoSchema)) {
		kinds, total = append(kinds, fmt.Sprintf("%d %s", s.NoSchema[kind], kind)), total+s.NoSchema[kind]
	}
	if total > 0 {
		text += fmt.Sprintf("; no schema for %d (%s)", total, enumerate(kinds, "and"))
	}
	if s.NotObjects > 0 {
		text += "; " + diag.Count(s.NotObjects, "document") + " without apiVersion and kind"
	}
	return text
}

// Report returns the summary for a reporter.
func (s Summary) Report() report.Summary {
	r := report.Summary{JSON: s, Incomplete: s.Incomplete}
	for _, u := range s.Unchecked {
		if !u.fails {
			r.Notes, r.Lines = append(r.Notes, u.warning()), append(r.Lines, report.OneLine(u.warning()))
		}
	}
	r.Lines = append(r.Lines, s.String())
	return r
}
