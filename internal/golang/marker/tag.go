package marker

import "strings"

// A Tag says where validation-gen accepts a "+k8s:" tag. That may differ from where the tag reaches a CRD.
type Tag struct {
	Scope Scope
	// Applies is the kinds that the tag can describe; zero is every kind.
	Applies Kinds
	// NeedsNil is set if the tag must be able to tell that a value is not set, as it cannot for a struct.
	NeedsNil bool
	// Reach is what the tag inside a wrapper describes.
	Reach Reach

	byValue func(string) Kinds
}

// A Reach leads from the value that a wrapper stands on to the one that its inner tag describes.
type Reach uint8

// The reaches.
const (
	SameValue Reach = iota
	EachValue
	EachKey
	Subfield
	KeyedItem
)

// KindsFor returns the kinds that one use of the tag can describe; zero is every kind.
func (t *Tag) KindsFor(m *Marker) Kinds {
	if t.byValue != nil {
		return t.byValue(m.Value.Text)
	}
	return t.Applies
}

func (t *Tag) details() string {
	text := "validation-gen reads it on: " + strings.Join(t.Scope.Names(), ", ")
	if t.Applies != 0 {
		text += " (" + t.Applies.String() + ")"
	}
	return text + "."
}

// AllScopes returns where some tool reads the marker.
func (d *Def) AllScopes() Scope {
	if d.Tag != nil {
		return d.Scope | d.Tag.Scope
	}
	return d.Scope
}
