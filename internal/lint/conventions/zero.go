package conventions

import (
	"regexp"
	"slices"

	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/schema"
)

// A verdict is what the schema makes of the JSON of a zero value.
type verdict uint8

const (
	// unbounded values pass, perhaps only because nobody thought of a bound.
	unbounded verdict = iota
	admitted
	refused
)

// zero judges the zero value. Outer holds the structs that are being judged already.
func (v value) zero(outer []*model.Type) verdict {
	switch v.kind {
	case boolKind:
		return admitted
	case numberKind:
		return v.zeroNumber()
	case stringKind, bytesKind:
		return v.zeroString()
	case listKind:
		return v.atLeast(0, marker.MinItems.Name)
	case mapKind:
		return v.atLeast(0, marker.MinProperties.Name)
	case structKind:
		return v.zeroStruct(outer)
	}
	if v.writesNull() {
		return refused
	}
	if v.is(schema.Duration, schema.Quantity, schema.IntOrString) {
		return admitted
	}
	// Any other marshaler is taken to write its zero as "" or 0, whichever the markers are about.
	return max(v.zeroString(), v.zeroNumber())
}

// writesNull reports whether the value's own marshaler writes its zero as null.
func (v value) writesNull() bool {
	return v.is(schema.Time, schema.MicroTime, schema.RawExtension, schema.JSON, schema.JSONBeta)
}

// atLeast judges a size against the lower bounds with the names.
func (v value) atLeast(size int, names ...string) verdict {
	bound, ok := v.marks.value(names...)
	switch {
	case !ok:
		return unbounded
	case bound.Float64() > float64(size):
		return refused
	}
	return admitted
}

// inEnum judges a value by the Enum marker.
func (v value) inEnum(zero jsonval.Value) verdict {
	enum, ok := v.marks.value(marker.Enum.Name)
	switch {
	case !ok:
		return unbounded
	case slices.ContainsFunc(enum.Items, zero.Equal):
		return admitted
	}
	return refused
}

func (v value) zeroString() verdict {
	if pattern, ok := v.marks.value(marker.Pattern.Name); ok {
		if matches, err := regexp.MatchString(pattern.Text, ""); err == nil && !matches {
			return refused
		}
	}
	return max(v.inEnum(jsonval.Str("")), v.atLeast(0, marker.MinLength.Name))
}

func (v value) zeroNumber() verdict {
	// sign is 1 for a lower bound, and -1 for an upper one.
	side := func(sign float64, exclusive *marker.Def, names ...string) verdict {
		bound, ok := v.marks.value(names...)
		open, _ := v.marks.value(exclusive.Name)
		switch {
		case !ok:
			return unbounded
		case sign*bound.Float64() > 0 || bound.Float64() == 0 && open.IsTrue():
			return refused
		}
		return admitted
	}
	return max(v.inEnum(jsonval.Int(0)),
		side(1, marker.ExclusiveMinimum, marker.Minimum.Name, marker.TagMinimum.Name),
		side(-1, marker.ExclusiveMaximum, marker.Maximum.Name, marker.TagMaximum.Name))
}

// zeroStruct takes omitempty on an inner struct at its word: that it has no effect is the inner field's finding.
func (v value) zeroStruct(outer []*model.Type) verdict {
	if slices.ContainsFunc(outer, func(t *model.Type) bool { return t.At == v.under.At }) {
		return unbounded
	}
	written := 0
	for _, m := range v.under.Members() {
		f := m.Field
		switch {
		case f.JSON.Omits() || isPointer(f.Type()):
			if isRequired(f) {
				return refused
			}
		case fieldValue(f).zero(append(outer, v.under)) == refused:
			return refused
		default:
			written++
		}
	}
	if written > 0 {
		return max(admitted, v.atLeast(written, marker.MinProperties.Name))
	}
	if v.needsOneOf() {
		return refused
	}
	return v.atLeast(0, marker.MinProperties.Name)
}
