package derive

import (
	"go/constant"
	"slices"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A dialect holds every decision in which the default differs from controller-gen.
type dialect interface {
	// knows reports whether a known type's own schema replaces that of its declaration.
	knows(k *knownType, options Options) bool
	integerFormat(name string) string
	isBytes(t *model.Type) bool
	// seesList reports whether a marker can tell that a named list is one.
	seesList(t *model.Type) bool
	// writer says which marshaler decides a type's schema.
	writer(model.Codec) writer
	// correctBody returns the layer of a type whose declaration misleads about its JSON, or nil.
	correctBody(b *Builder, t *model.Type, codec model.Codec) *draft
	// followsTags reports whether json tags are taken at their word, where encoding/json does otherwise.
	followsTags() bool
	// cut returns what stands for a type inside itself, and the end of a sentence that says so.
	cut(t *model.Type) (*draft, string)
	// sharesCuts reports whether a kind takes over the cuts that earlier kinds have made in a recursive type.
	sharesCuts() bool
	// quantityPattern is the pattern of a Quantity before it is guarded.
	quantityPattern() string
	enumValues(consts []*model.Const) []string
	// nestedMeta returns the fields that are kept of an ObjectMeta.
	nestedMeta() []string
	// appliesTags reports whether constraints that controller-gen passes over reach the schema: most tags, and the bounds of a Quantity.
	appliesTags() bool
	// briefPatterns reports whether a long pattern of a known type is written behind a brief one.
	briefPatterns() bool
	// readsAs returns the known type that the markers of a wrapper name, or "".
	readsAs(marker.Set) string
	admitsNullTimestamp() bool
	// celName returns how a generated rule selects a property.
	celName(property string) string
	shorten(doc string, limit int) string
	// complete has the last word on a merged draft.
	complete(d *draft)
}

func dialectOf(options Options) dialect {
	if options.Compat {
		return compat{}
	}
	return sound{}
}

type writer uint8

const (
	writesFields writer = iota
	writesJSON
	writesText
)

// sound is the default dialect: the schema follows encoding/json.
type sound struct{}

func (sound) knows(*knownType, Options) bool { return true }

func (sound) integerFormat(name string) string {
	if name == "uint32" {
		return "int64"
	}
	return compat{}.integerFormat(name)
}

func (sound) isBytes(t *model.Type) bool { return t.IsBytes() }

func (sound) seesList(*model.Type) bool { return true }

func (sound) writer(c model.Codec) writer {
	switch {
	case c.MarshalJSON != nil:
		return writesJSON
	case c.MarshalText != nil, c.UnmarshalText != nil && c.UnmarshalJSON == nil:
		return writesText
	}
	return writesFields
}

func (sound) correctBody(b *Builder, t *model.Type, codec model.Codec) *draft {
	in := t.Decl.Pkg
	if m := codec.Any(); m != nil {
		// An embedded type's marshaler takes over the whole struct.
		if m.Promoted {
			if d := b.shape(m.Owner, nil); !d.canInline() || d.isIntOrString() {
				return d
			}
		}
		return nil
	}
	rhs := t.RHS()
	if t.Decl.Alias || rhs.Unalias().Kind != model.Named || rhs.Codec().Any() == nil && knownTypes[rhs.Unalias().Decl.ID()] == nil {
		return nil
	}
	// "type V T" has T's structure without T's marshalers.
	declared, actual := b.shape(rhs, in), b.shape(t.Underlying(), in)
	if declared.kinds() == actual.kinds() {
		return declared.note(needsCheck)
	}
	b.reportAt(actual, declaration{pkg: in}, diag.Warnf(t.Decl.At, nameCodec,
		"%s does not inherit the marshalers of %s, so Go writes it as a %s", t, rhs, actual.kinds()).
		WithHint("to keep them, write type %s = %s, or embed it in a struct", t.Decl.Name, rhs.At.Text()))
	return actual
}

func (sound) followsTags() bool { return false }

func (sound) cut(t *model.Type) (*draft, string) {
	d := freeForm()
	if kind := t.Deref().Underlying().Kind; kind == model.Struct || kind == model.Map {
		d.Type = schema.Object
	}
	return d, "so the schema ends here and keeps what lies below unchecked"
}

func (sound) sharesCuts() bool { return false }

func (sound) quantityPattern() string { return "" }

func (sound) enumValues(consts []*model.Const) []string {
	return slices.Compact(stringValues(consts))
}

func (sound) nestedMeta() []string { return metaFields }

func (sound) appliesTags() bool { return true }

func (sound) briefPatterns() bool { return true }

func (sound) readsAs(markers marker.Set) string { return markers.ReadsAs() }

func (sound) admitsNullTimestamp() bool { return true }

func (sound) celName(property string) string { return escapeName(property) }

func (sound) shorten(doc string, limit int) string { return schema.Shorten(doc, limit) }

func (sound) complete(d *draft) {
	d.simplify()
	d.guard()
}

// compat is the dialect of controller-gen v0.23.0.
type compat struct{}

func (compat) knows(k *knownType, options Options) bool { return k.inCompat(options) }

func (compat) integerFormat(name string) string {
	switch name {
	case "int32", "uint32":
		return "int32"
	case "int64", "uint64":
		return "int64"
	}
	return ""
}

func (compat) isBytes(t *model.Type) bool {
	return t.Kind == model.Slice && t.Elem.Kind == model.Basic && t.Elem.Name == "byte"
}

func (compat) seesList(t *model.Type) bool { return t.Underlying().Kind == model.Slice }

func (compat) writer(c model.Codec) writer {
	switch {
	case c.MarshalJSON != nil && !c.MarshalJSON.Hidden:
		return writesJSON
	case c.MarshalText != nil && !c.MarshalText.Hidden:
		return writesText
	}
	return writesFields
}

func (compat) correctBody(*Builder, *model.Type, model.Codec) *draft { return nil }

func (compat) followsTags() bool { return true }

func (compat) cut(*model.Type) (*draft, string) {
	return new(draft), "so the schema ends here without a type, as controller-gen's does"
}

func (compat) sharesCuts() bool { return true }

func (compat) quantityPattern() string { return knowntype.ControllerGenQuantity }

func (compat) enumValues(consts []*model.Const) []string {
	return stringValues(slices.DeleteFunc(consts, func(c *model.Const) bool { return !c.Literal }))
}

func (compat) nestedMeta() []string { return nil }

func (compat) appliesTags() bool { return false }

func (compat) briefPatterns() bool { return false }

func (compat) readsAs(marker.Set) string { return "" }

func (compat) admitsNullTimestamp() bool { return false }

func (compat) celName(property string) string { return property }

func (compat) shorten(doc string, limit int) string { return schema.ShortenBytes(doc, limit) }

func (compat) complete(*draft) {}

func stringValues(consts []*model.Const) []string {
	var values []string
	for _, c := range consts {
		if v := c.Value(); v.Kind() == constant.String {
			values = append(values, constant.StringVal(v))
		}
	}
	slices.Sort(values)
	return values
}
