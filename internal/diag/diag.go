// Package diag is the one form in which crdwright reports a problem.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
)

// Severity says whether a diagnostic fails the run.
type Severity uint8

// The severities.
const (
	Warning Severity = iota
	Error
)

func (s Severity) String() string {
	if s == Error {
		return "error"
	}
	return "warning"
}

// A Diagnostic is one problem at one position.
type Diagnostic struct {
	Range    Range
	Severity Severity
	// Name is stable across releases, unlike Message.
	Name    string
	Message string
	// Hint says what to do about it.
	Hint  string
	Edits []Edit
	// About is set for a problem with a kind as a whole, or with a path in it.
	About About
}

// About names a part of an API. Path is in the form of schema.Path, and any field may be "".
type About struct{ Group, Version, Kind, Path string }

// An Edit replaces a range with new text.
type Edit struct {
	Range   Range
	NewText string
}

// Errorf returns an error at a position.
func Errorf(at Range, name, format string, args ...any) Diagnostic {
	return Diagnostic{Range: at, Severity: Error, Name: name, Message: fmt.Sprintf(format, args...)}
}

// Warnf returns a warning at a position.
func Warnf(at Range, name, format string, args ...any) Diagnostic {
	return Diagnostic{Range: at, Severity: Warning, Name: name, Message: fmt.Sprintf(format, args...)}
}

// WithHint returns d with a hint.
func (d Diagnostic) WithHint(format string, args ...any) Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// A List collects diagnostics. It is safe for concurrent use, and its zero value is empty.
type List struct {
	mu    sync.Mutex
	items []Diagnostic
}

// Add appends diagnostics.
func (l *List) Add(ds ...Diagnostic) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, ds...)
}

// HasErrors reports whether any diagnostic is an error.
func (l *List) HasErrors() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.items, func(d Diagnostic) bool { return d.Severity == Error })
}

// Sorted returns the diagnostics in the order of their positions, each once.
func (l *List) Sorted() []Diagnostic {
	l.mu.Lock()
	defer l.mu.Unlock()
	items := slices.Clone(l.items)
	slices.SortStableFunc(items, compare)
	return slices.CompactFunc(items, func(a, b Diagnostic) bool { return compare(a, b) == 0 })
}

func compare(a, b Diagnostic) int {
	// Offsets do not compare: a Source may be an excerpt of its file.
	aLine, aColumn := a.Range.Position()
	bLine, bColumn := b.Range.Position()
	return cmp.Or(
		cmp.Compare(a.Range.Path(), b.Range.Path()),
		cmp.Compare(aLine, bLine),
		cmp.Compare(aColumn, bColumn),
		cmp.Compare(b.Severity, a.Severity),
		cmp.Compare(a.Name, b.Name),
		cmp.Compare(a.Message, b.Message),
	)
}

// Errors returns those of the diagnostics that are errors.
func Errors(ds []Diagnostic) []Diagnostic {
	return slices.DeleteFunc(slices.Clone(ds), func(d Diagnostic) bool { return d.Severity != Error })
}

// Promoted returns the diagnostics as errors, which is what --strict makes of warnings.
func Promoted(ds []Diagnostic) []Diagnostic {
	ds = slices.Clone(ds)
	for i := range ds {
		ds[i].Severity = Error
	}
	return ds
}
