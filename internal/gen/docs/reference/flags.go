package reference

// A Flag is a short fact, which every format shows beside the name of a field, a kind or a value of an enum.
type Flag struct {
	// Class is one word, by which the site colours it.
	Class string
	Text  string
}

var (
	required   = Flag{"required", "required"}
	immutable  = Flag{"immutable", "immutable"}
	deprecated = Flag{"deprecated", "deprecated"}
)

// Flags returns the short facts of a field, or of a kind.
func (f *Field) Flags() (flags []Flag) {
	if f.Required {
		flags = append(flags, required)
	}
	if f.Immutable {
		flags = append(flags, immutable)
	}
	if f.Deprecated {
		flags = append(flags, deprecated)
	}
	return append(flags, gateFlags(f.Gates)...)
}

// Flags returns the short facts of a value.
func (m Member) Flags() (flags []Flag) {
	if m.Deprecated {
		flags = append(flags, deprecated)
	}
	return append(flags, gateFlags(m.Gates)...)
}
