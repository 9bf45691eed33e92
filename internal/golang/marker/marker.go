package marker

import (
	"iter"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A Marker is one "+name..." comment line, whether or not it is known or well formed.
type Marker struct {
	// Text is the marker as written, without its "+". At includes the "+".
	Text string
	At   diag.Range
	// Name is Def.Name, or what appears before the arguments of an unknown marker.
	Name string
	// Def is nil for an unknown marker.
	Def *Def
	// Err says why a known marker is malformed.
	Err error
	// Misread says how the marker's value differs from what it seems to say.
	Misread   string
	Placement Placement
	// LacksPlus is set for a comment line that would be a known marker if it had a "+". It is unknown and astray.
	LacksPlus bool

	// Value is the argument of Def.Value, or an object of the Def.Args that were given.
	Value jsonval.Value
	// Ref is the constant in "+default=ref(Name)".
	Ref string
	// Params is the text in the parentheses of "+k8s:name(params)".
	Params string
	// Inner is the marker that a wrapper such as "+k8s:alpha=" holds, and Outer is the wrapper around this one.
	Inner, Outer *Marker
}

// Placement is where a marker stands relative to its declaration.
type Placement uint8

// The placements. A marker has no effect in the last two.
const (
	// InDoc is the declaration's doc comment.
	InDoc Placement = iota
	// Above is a comment that a blank line sets apart.
	Above
	// Trailing is a comment after the declaration, on its line.
	Trailing
	// Astray is a comment that belongs to nothing that takes markers.
	Astray
)

// IsEffective reports whether the marker is known, well formed and in a comment that counts.
func (m *Marker) IsEffective() bool { return m.Def != nil && m.Err == nil && m.Placement <= Above }

// Arg returns a named argument, or null if it was not given.
func (m *Marker) Arg(name string) jsonval.Value {
	v, _ := m.Value.Get(name)
	return v
}

// Has reports whether a named argument was given.
func (m *Marker) Has(name string) bool {
	_, ok := m.Value.Get(name)
	return ok
}

// A Set is the markers of one declaration, in source order.
type Set []*Marker

// All yields the effective markers that have one of the definitions.
func (s Set) All(defs ...*Def) iter.Seq[*Marker] {
	return func(yield func(*Marker) bool) {
		for _, m := range s {
			if m.IsEffective() && slices.Contains(defs, m.Def) && !yield(m) {
				return
			}
		}
	}
}

// First returns the first effective marker that has one of the definitions, or nil.
func (s Set) First(defs ...*Def) *Marker {
	for m := range s.All(defs...) {
		return m
	}
	return nil
}

// Last returns the last effective marker that has one of the definitions, or nil.
func (s Set) Last(defs ...*Def) (last *Marker) {
	for m := range s.All(defs...) {
		last = m
	}
	return last
}

// Has reports whether an effective marker has one of the definitions.
func (s Set) Has(defs ...*Def) bool { return s.First(defs...) != nil }
