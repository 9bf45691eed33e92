package verify

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/check/verify/conversion"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
)

// A Problem is a way in which a schema and a Go type disagree. Its text is stable across releases.
type Problem string

// The server admits the value, and the decoder fails, panics or hangs.
const (
	Undecodable Problem = "undecodable"
	Panics      Problem = "panic"
	Hangs       Problem = "hang"
)

// Go writes the value, and the server refuses its kind, prunes it, or has no use for a null.
const (
	Refused Problem = "refused"
	Pruned  Problem = "pruned"
	Null    Problem = "null"
)

func (p Problem) breaksDecoding() bool { return p == Undecodable || p == Panics || p == Hangs }

// Rules describes the names of the findings.
func Rules() []report.Rule {
	return []report.Rule{
		{Name: string(Undecodable), Summary: "The API server admits a value that Go cannot decode."},
		{Name: string(Panics), Summary: "The API server admits a value that crashes the decoder."},
		{Name: string(Hangs), Summary: "The API server admits a value that hangs the decoder."},
		{Name: string(Refused), Summary: "The API server refuses a value that Go writes."},
		{Name: string(Pruned), Summary: "The API server prunes a value that Go writes."},
		{Name: string(Null), Summary: "Go writes a null that the schema does not allow."},
		{Name: string(conversion.Lost), Summary: "A conversion and its reverse lose a field."},
		{Name: string(conversion.Changed), Summary: "A conversion and its reverse change a field."},
		{Name: string(conversion.Stale), Summary: "A conversion restores old data over an edit."},
		{Name: string(conversion.Failed), Summary: "A conversion fails for an object that the API server admits."},
		{Name: string(conversion.Panics), Summary: "A conversion panics or hangs for an object that the API server admits."},
		{Name: string(conversion.Refused), Summary: "A version refuses the result of a conversion."},
		{Name: string(conversion.Missing), Summary: "The result of a conversion lacks a field that its version requires."},
		{Name: string(conversion.Pruned), Summary: "A version prunes the result of a conversion."},
	}
}

// A Report is the result of a run.
type Report struct {
	Seed uint64
	Subjects
	Findings []*Finding
	// Fields counts the paths that were searched, Distinct the pairs of a Go type
	// and a schema among them, and Values those that Go was given to decode.
	Fields, Distinct, Values int
	// Converted counts the objects that went through a conversion, and Accepted the findings that were dropped.
	Converted, Accepted int
	Unreached           []Gap
}

// A Finding is one cause of a problem.
type Finding struct {
	Problem Problem
	// Cause is a Go type or field.
	Cause string
	// Message is set for a finding of a conversion.
	Message string
	// Examples has one entry for each of the user's fields that is affected, the one with the shortest path first.
	Examples []Example
	// Paths counts the paths to the cause through those fields.
	Paths int
	// Markers solve the problem at the first example's field. Either they or Advice may be empty.
	Markers []string
	Advice  string
}

// An Example shows a problem at one position.
type Example struct {
	// Field and At are the last of the user's own fields on the path.
	Field string
	At    diag.Range
	Kind  *Kind
	Path  string
	// Value and Manifest are JSON.
	Value, Manifest string
	Error           string
	// ViaStatus is set if the manifest's status must be written through the subresource.
	ViaStatus bool
}

// A Gap is a field about which the search can say nothing.
type Gap struct {
	Field        string
	At           diag.Range
	Kind         *Kind
	Path, Reason string
}

// Drop removes the findings of which every example is accepted.
func (r *Report) Drop(accepts func(diag.Diagnostic) bool) {
	r.Accepted = len(r.Findings)
	r.Findings = slices.DeleteFunc(r.Findings, func(f *Finding) bool {
		f.Examples = slices.DeleteFunc(f.Examples, func(e Example) bool {
			return accepts(diag.Diagnostic{Name: string(f.Problem), Range: e.At, About: diag.About{Group: e.Kind.Group, Version: e.Kind.Version, Kind: e.Kind.Kind, Path: e.Path}})
		})
		return len(f.Examples) == 0
	})
	r.Accepted -= len(r.Findings)
}

func comparePositions(a, b diag.Range) int {
	return cmp.Or(cmp.Compare(a.Path(), b.Path()), cmp.Compare(a.Start, b.Start))
}

func (r *Report) sort() {
	slices.SortStableFunc(r.Findings, func(a, b *Finding) int { return comparePositions(a.Examples[0].At, b.Examples[0].At) })
	slices.SortStableFunc(r.Unreached, func(a, b Gap) int { return comparePositions(a.At, b.At) })
}
