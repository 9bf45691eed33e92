package conventions

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A verdict is what the schema makes of the JSON of a zero value.
type verdict uint8

const (
	// unbounded values pass, perhaps only because nobody thought of a bound.
	unbounded verdict = iota
	admitted
	refused
)

// zero returns the verdict on the zero value. outer holds the structs that are being checked already.
func (v value) zero(outer []*model.Type) verdict {
	switch {
	case v.kind == boolKind, v.quoted && v.under.BasicName() == "bool":
		return admitted
	case v.kind == numberKind:
		return v.zeroNumber(jsonval.Int(0))
	case v.kind == stringKind, v.kind == bytesKind:
		return v.zeroString("")
	case v.kind == listKind:
		return v.atLeast(0, v.Flattened().MinItems)
	case v.kind == mapKind:
		return v.atLeast(0, v.Flattened().MinProperties)
	case v.kind == structKind:
		return v.zeroStruct(outer)
	case v.quoted && v.under.BasicName() == "string":
		return v.zeroString(`""`)
	case v.quoted:
		return v.zeroNumber(jsonval.Str("0"))
	case v.writesNull():
		return refused
	case v.is(knowntype.Duration, knowntype.Quantity, knowntype.IntOrString, knowntype.GoTime):
		return admitted
	}
	// Any other marshaler is taken to write its zero as "" or 0, whichever the markers are about.
	return max(v.zeroString(""), v.zeroNumber(jsonval.Int(0)))
}

// writesNull reports whether the value's own marshaler writes its zero as null.
func (v value) writesNull() bool {
	return v.is(knowntype.Time, knowntype.MicroTime, knowntype.RawExtension, knowntype.JSON, knowntype.JSONBeta)
}

// atLeast returns the verdict of a lower bound on a size.
func (v value) atLeast(size int64, bound *int64) verdict {
	switch {
	case bound == nil:
		return unbounded
	case *bound > size:
		return refused
	}
	return admitted
}

// zeroScalar returns the verdict on a scalar. isBounded says whether somebody chose a bound, which then admits it on purpose.
func (v value) zeroScalar(zero jsonval.Value, isBounded bool) verdict {
	switch {
	case rule.ZeroRefusal(zero, v.Node) != "":
		return refused
	case isBounded || len(v.Enum) > 0:
		return admitted
	}
	return unbounded
}

func (v value) zeroString(zero string) verdict {
	return v.zeroScalar(jsonval.Str(zero), v.Flattened().MinLength != nil)
}

// zeroNumber does not count the bounds of the Go type itself.
func (v value) zeroNumber(zero jsonval.Value) verdict {
	return v.zeroScalar(zero, v.Origin.Stated(marker.Minimum.Keyword) || v.Origin.Stated(marker.Maximum.Keyword))
}

// zeroStruct takes omitempty on an inner struct at its word: that it has no effect is the inner field's finding.
func (v value) zeroStruct(outer []*model.Type) verdict {
	if slices.ContainsFunc(outer, func(t *model.Type) bool { return t.At == v.under.At }) {
		return unbounded
	}
	written := int64(0)
	for _, m := range v.under.Members() {
		f := m.Field
		switch {
		case !f.JSON.Omits() && isNilByDefault(f.Type()):
			// The server drops the null that Go writes, unless the schema allows it.
			if declared := v.in.Field(f); declared.Schema != nil && (declared.Schema.Nullable || declared.Schema.Default != nil) {
				written++
			} else if declared.Required {
				return refused
			}
		case f.JSON.Omits() || isPointer(f.Type()):
			if isRequired(v.in, f) {
				return refused
			}
		case fieldValue(v.in, f).zero(append(outer, v.under)) == refused:
			return refused
		default:
			written++
		}
	}
	if written > 0 {
		return max(admitted, v.atLeast(written, v.Flattened().MinProperties))
	}
	if v.needsOneOf() {
		return refused
	}
	return v.atLeast(0, v.Flattened().MinProperties)
}

// isNilByDefault reports whether Go writes the zero value of a slice or a map as null.
func isNilByDefault(t *model.Type) bool {
	kind := t.Underlying().Kind
	return (kind == model.Slice || kind == model.Map) && t.Codec().Any() == nil
}
