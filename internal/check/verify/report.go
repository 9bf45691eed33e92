package verify

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/check/verify/conversion"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/kube"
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
	// strict makes findings of the fields that were not reached or are unguarded.
	strict bool
	// acceptedSkips are those that the user has left out.
	acceptedSkips []Skip
}

// A Finding is one cause of a problem.
type Finding struct {
	Problem Problem
	// Cause is a Go type or field.
	Cause string
	// Summary is set if the fault lies with a conversion's method once several fields are affected. It is then the message.
	Summary string
	// Examples has one entry for each of the user's fields that is affected, the one with the shortest path first.
	Examples []Example
	// Paths counts the paths to the cause through those fields.
	Paths int
	// Markers solve the problem at the first example's field. Either they or Advice may be empty.
	Markers []string
	Advice  string
}

// isSummarized reports whether the finding's message is its Summary.
func (f *Finding) isSummarized() bool { return f.Summary != "" && len(f.Examples) > 1 }

// position returns the first example's field, or else the method, for a fault that is not that of one field.
func (f *Finding) position() diag.Range {
	if f.isSummarized() || f.Problem == Problem(conversion.Metadata) {
		return f.Examples[0].Method.At
	}
	return f.Examples[0].At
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
	// RefusedSince is the first server that refuses the value, or zero if all store it.
	RefusedSince kube.Version
	// Message and Method are set for a conversion.
	Message string
	Method  conversion.Method
}

// A Gap is a field about which the search can say nothing.
type Gap struct {
	Field        string
	At           diag.Range
	Kind         *Kind
	Path, Reason string
}

// Settle removes what the user has accepted, a finding only with every example. With strict, the warnings that are left count as findings.
func (r *Report) Settle(accepts func(diag.Diagnostic) bool, strict bool) {
	r.strict, r.Accepted = strict, len(r.Findings)+len(r.Mismatches)
	r.Mismatches = slices.DeleteFunc(r.Mismatches, accepts)
	r.Unreached = slices.DeleteFunc(r.Unreached, func(g Gap) bool { return accepts(g.warning()) })
	r.Unguarded = slices.DeleteFunc(slices.Clone(r.Unguarded), func(f api.Field) bool { return accepts(unguarded(f)) })
	r.Skipped = slices.DeleteFunc(r.Skipped, func(s Skip) bool {
		if accepts(s.Diagnostic) {
			r.acceptedSkips = append(r.acceptedSkips, s)
		}
		return accepts(s.Diagnostic)
	})
	r.Findings = slices.DeleteFunc(r.Findings, func(f *Finding) bool {
		f.Examples = slices.DeleteFunc(f.Examples, func(e Example) bool {
			acceptsAt := func(at diag.Range) bool {
				return accepts(diag.Diagnostic{Name: string(f.Problem), Range: at, About: about(e.Kind.GroupVersionKind, e.Path)})
			}
			return acceptsAt(e.At) || e.Method.At.IsValid() && acceptsAt(e.Method.At)
		})
		return len(f.Examples) == 0
	})
	r.Accepted -= len(r.Findings) + len(r.Mismatches)
}

// Count returns the number of findings.
func (r *Report) Count() int {
	if r.strict {
		return len(r.Findings) + len(r.Mismatches) + len(r.Unreached) + len(r.Unguarded)
	}
	return len(r.Findings) + len(r.Mismatches)
}

func about(k api.GroupVersionKind, path string) diag.About {
	return diag.About{Group: k.Group, Version: k.Version, Kind: k.Kind, Path: path}
}

func (g Gap) warning() diag.Diagnostic {
	d := diag.Warnf(g.At, "unreached", "not reached: %s in %s: %s", g.Path, g.Kind, g.Reason)
	d.About = about(g.Kind.GroupVersionKind, g.Path)
	return d
}

func unguarded(f api.Field) diag.Diagnostic {
	d := diag.Warnf(f.At, "unguarded", "unguarded: %s in %s was released without crdwright's guard", f.Path, f.Kind)
	d.About = about(f.Kind, f.Path.String())
	return d
}

func comparePositions(a, b diag.Range) int {
	return cmp.Or(cmp.Compare(a.Path(), b.Path()), cmp.Compare(a.Start, b.Start))
}

func (r *Report) sort() {
	slices.SortStableFunc(r.Findings, func(a, b *Finding) int { return comparePositions(a.position(), b.position()) })
	slices.SortStableFunc(r.Unreached, func(a, b Gap) int { return comparePositions(a.At, b.At) })
}
