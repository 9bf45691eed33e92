package schema

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/diag"
)

// An Origin ties a node to the Go source or the file that it came from.
type Origin struct {
	// At is the user's own Go field or type, and Name is how to call it, such as
	// "WidgetSpec.Size". Both are zero inside a dependency, and for a file.
	At   diag.Range
	Name string
	// Marks are the markers that shaped the node, the outermost last.
	Marks []Mark
	// Gates says what is missing for want of a feature gate. With all gates on, it says all that depends on one.
	Gates []GateNote
	// Type is the outermost named Go type, as "import/path.Name", or "".
	Type string
	// Decoder is the Go type whose decoder reads the value: a predeclared type such as "uint16",
	// one of package knowntype, or "" for a struct, a list, a map or a decoder that is not known.
	Decoder string

	// ImportedDoc is set if the description comes from a dependency.
	ImportedDoc bool

	// Declared is the schema of the named Go type that the node is or refines. It is set only in an API that keeps references.
	Declared *Node
	// Recursive is set if the node stands for Declared inside itself, and so lacks its structure.
	Recursive bool

	// File is set for a node that was read from a file.
	File Locator
}

// A Locator finds the parts of a value in its file. That takes time, so it is left until there is something to report.
type Locator interface {
	// At returns the position of the value at a path of keys, or else of the last key on the way that exists.
	At(path ...string) diag.Range
}

// A GateNote says that one part of a schema depends on a feature gate.
type GateNote struct {
	Gate string
	// One of these is set: a property of the object, a value of the enum, or a marker as it is written.
	Property, Value, Marker string
	// WhileOff is set for a marker that applies while the gate is off.
	WhileOff bool
	// IsMissing is set if the schema, in its variant, lacks that property or value.
	IsMissing bool
}

// A Mark is a marker that set a keyword. At is zero if the marker is in a dependency.
type Mark struct {
	Keyword string
	At      diag.Range
}

// Marked returns the user's own marker that last set a keyword, if there is one.
func (o Origin) Marked(keyword string) (diag.Range, bool) {
	for _, m := range slices.Backward(o.Marks) {
		if m.Keyword == keyword && m.At.IsValid() {
			return m.At, true
		}
	}
	return diag.Range{}, false
}

// Stated reports whether any marker set a keyword, which tells it from one that the Go type implies.
func (o Origin) Stated(keyword string) bool {
	return slices.ContainsFunc(o.Marks, func(m Mark) bool { return m.Keyword == keyword })
}

// Position returns where a keyword was set: its line in a file, or its marker, or else the Go field. It is zero inside a dependency.
func (o Origin) Position(keyword string) diag.Range {
	if o.File != nil {
		return o.File.At(keyword)
	}
	at, _ := o.Marked(keyword)
	return cmp.Or(at, o.At)
}

// KnownType returns the known Go type that reads a schema's strings, or "". Without a Go source, it goes by patterns and formats.
func (n *Node) KnownType() string {
	if n.Type != String && !n.IntOrString {
		return ""
	}
	if knowntype.FormOf(n.Origin.Decoder) != nil {
		return n.Origin.Decoder
	}
	for _, pattern := range n.Patterns() {
		if goType := knowntype.OfPattern(pattern); goType != "" {
			return goType
		}
	}
	if n.IntOrString {
		return knowntype.IntOrString
	}
	return knowntype.OfFormat(n.Format)
}

// LacksByGate reports whether a property is left out because its feature gate is off.
func (o Origin) LacksByGate(property string) bool {
	return property != "" && slices.ContainsFunc(o.Gates, func(note GateNote) bool { return note.IsMissing && note.Property == property })
}
