package schema

import (
	"math"

	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/model"
)

// A leaf is a decoder, with the limits of what it reads.
type leaf struct {
	// name is a predeclared or a known type.
	name string
	// integers is the range of an integer.
	integers *integerRange
	// pattern, maxLength and format limit a string.
	pattern   func() string
	maxLength int64
	format    string
	// object completes the schema of an object.
	object func(*draft)
	// quoted is set for the ",string" option.
	quoted bool
}

type integerRange struct {
	least int64
	most  uint64
}

// integerRanges takes int and uint as 64 bits wide, as they are wherever Kubernetes runs.
var integerRanges = map[string]integerRange{
	"int8": {math.MinInt8, math.MaxInt8}, "int16": {math.MinInt16, math.MaxInt16}, "int32": {math.MinInt32, math.MaxInt32},
	"int64": {math.MinInt64, math.MaxInt64}, "int": {math.MinInt64, math.MaxInt64},
	"uint8": {0, math.MaxUint8}, "uint16": {0, math.MaxUint16}, "uint32": {0, math.MaxUint32},
	"uint64": {0, math.MaxUint64}, "uint": {0, math.MaxUint64}, "uintptr": {0, math.MaxUint64},
}

// leafOf returns the decoder that reads a type, or nil for a container or a decoder that is not known.
func (b *Builder) leafOf(t *model.Type) *leaf {
	t = t.Deref()
	if t.Kind != model.Named && t.Kind != model.Basic {
		return b.findLeaf(t)
	}
	id := t.ID()
	l, ok := b.leaves[id]
	if !ok {
		l = b.findLeaf(t)
		b.leaves[id] = l
	}
	return l
}

func (b *Builder) findLeaf(t *model.Type) *leaf {
	if t.Kind == model.Named {
		if k := known[t.Decl.ID()]; k != nil {
			l := k.leaf
			l.name = t.Decl.ID()
			return &l
		}
		codec := t.Codec()
		for _, decoder := range []*model.Selection{codec.UnmarshalJSON, codec.UnmarshalText} {
			if decoder != nil && decoder.Promoted {
				return b.leafOf(decoder.Owner)
			} else if decoder != nil {
				return nil
			}
		}
	}
	if t.IsBytes() {
		return &leaf{name: Bytes, format: "byte"}
	}
	name := t.BasicName()
	if r, ok := integerRanges[name]; ok {
		return &leaf{name: name, integers: &r}
	}
	if name == "" {
		return nil
	}
	return &leaf{name: name}
}

func (l *leaf) inQuotes() *leaf {
	if l == nil {
		return nil
	}
	quoted := *l
	quoted.quoted = true
	return &quoted
}

// span returns the least and the greatest number that the decoder reads, for a schema of a type.
func (l *leaf) span(schemaType string) (least, most float64) {
	if l == nil || l.integers == nil || schemaType != jsonschema.Integer && schemaType != "" {
		return math.Inf(-1), math.Inf(1)
	}
	return float64(l.integers.least), float64(l.integers.most)
}
