package derive

import (
	"math"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A leaf is a decoder, with the limits of what it reads.
type leaf struct {
	// name is a predeclared or a known type.
	name string
	// integers is the range of an integer.
	integers *knowntype.IntegerRange
	// pattern, maxLength and format limit a string.
	pattern   string
	maxLength int64
	format    string
	// maxItems is the length of an array, beyond which Go drops the items.
	maxItems *int64
	// object completes the schema of an object.
	object func(*draft)
	// quoted is set for the ",string" option.
	quoted bool
}

// DecoderOf returns the name of the decoder that reads a type, or "".
func (b *Builder) DecoderOf(t *model.Type) string {
	if l := b.leafOf(t); l != nil {
		return l.name
	}
	return ""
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
		// An unmarshaler may hand its data to its own type.
		b.leaves[id] = nil
		l = b.findLeaf(t)
		b.leaves[id] = l
	}
	return l
}

func (b *Builder) findLeaf(t *model.Type) *leaf {
	if t.Kind == model.Named {
		if id := b.knownAs(t); knownTypes[id] != nil {
			l := knownTypes[id].leaf
			l.name, l.pattern = knowntype.Canonical(id), knowntype.Pattern(id)
			return &l
		}
		switch reader := t.Codec().Decoder(); {
		case reader == nil || readsByFields(t):
		case reader.Promoted:
			return b.leafOf(reader.Owner)
		case delegate(reader) != nil:
			return b.leafOf(delegate(reader))
		default:
			return nil
		}
	}
	if t.IsBytes() {
		return &leaf{name: knowntype.Bytes, format: "byte"}
	}
	if u := t.Underlying(); u.Kind == model.Array && u.Len >= 0 {
		return &leaf{maxItems: &u.Len}
	}
	name := t.BasicName()
	if r, ok := knowntype.RangeOf(name); ok {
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
	if l == nil || l.integers == nil || schemaType != schema.Integer && schemaType != "" {
		return math.Inf(-1), math.Inf(1)
	}
	return float64(l.integers.Min), float64(l.integers.Max)
}
