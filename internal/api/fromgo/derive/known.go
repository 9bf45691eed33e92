package derive

import (
	"math"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A knownType is a type whose JSON is not what its declaration suggests.
type knownType struct {
	// shape replaces the schema of the declaration, unless it is nil.
	shape func(*Builder) *draft
	// inCompat reports whether shape holds under Compat: controller-gen has the same, or fails.
	inCompat func(Options) bool
	leaf     leaf
	// reads holds the JSON kinds that its unmarshaler takes, and is zero if it has none.
	reads       marker.Kinds
	refusesNull bool
}

func always(Options) bool { return true }

func plain(schemaType, format string) func(*Builder) *draft {
	return func(*Builder) *draft { return typed(schemaType, format) }
}

func intOrString(*Builder) *draft {
	d := &draft{anyOf: &alternatives{{Type: schema.Integer}, {Type: schema.String}}}
	d.IntOrString = true
	return d
}

func anyJSON(*Builder) *draft { return freeForm() }

var knownTypes = map[string]*knownType{
	knowntype.Quantity: {reads: marker.String | marker.Numeric, inCompat: always, leaf: leaf{maxLength: knowntype.MaxNumeralLength}, shape: func(b *Builder) *draft {
		d := intOrString(b)
		d.Pattern = b.dialect.quantityPattern()
		return d
	}},
	knowntype.IntOrString: {reads: marker.String | marker.Integer, inCompat: always, shape: intOrString, leaf: leaf{integers: &knowntype.IntegerRange{Min: math.MinInt32, Max: math.MaxInt32}}},
	knowntype.Duration:    {reads: marker.String, refusesNull: true, inCompat: always, shape: plain(schema.String, ""), leaf: leaf{maxLength: knowntype.MaxNumeralLength}},
	knowntype.Time:        {reads: marker.String, inCompat: always, shape: plain(schema.String, dateTime), leaf: leaf{format: dateTime}},
	knowntype.MicroTime:   {reads: marker.String, inCompat: always, shape: plain(schema.String, dateTime), leaf: leaf{format: dateTime}},
	knowntype.GoTime: {
		reads:    marker.String,
		inCompat: func(o Options) bool { return !o.IgnoreUnexported },
		shape:    plain(schema.String, dateTime), leaf: leaf{format: dateTime},
	},
	knowntype.IP:           {reads: marker.String, inCompat: always, shape: plain(schema.String, "")},
	knowntype.Addr:         {reads: marker.String, inCompat: always, shape: plain(schema.String, "")},
	knowntype.Prefix:       {reads: marker.String, inCompat: always, shape: plain(schema.String, "")},
	knowntype.BigInt:       {reads: marker.Integer},
	knowntype.JSONValue:    {reads: marker.AnyKind, inCompat: always, shape: anyJSON},
	knowntype.JSONNumber:   {reads: marker.Numeric, inCompat: func(Options) bool { return false }, shape: plain(schema.Number, "")},
	knowntype.RawMessage:   {reads: marker.AnyKind, inCompat: always, shape: anyJSON},
	knowntype.JSON:         {reads: marker.AnyKind, inCompat: always, shape: anyJSON},
	knowntype.JSONBeta:     {reads: marker.AnyKind, inCompat: always, shape: anyJSON},
	knowntype.ObjectMeta:   {inCompat: always, shape: (*Builder).nestedMeta},
	knowntype.Unstructured: {reads: marker.Objects, refusesNull: true, inCompat: always, shape: plain(schema.Object, ""), leaf: leaf{object: guardUnstructured}},
	knowntype.FieldsV1:     {reads: marker.AnyKind, leaf: leaf{object: func(d *draft) { d.PreserveUnknownFields = true }}},
	knowntype.RawExtension: {reads: marker.AnyKind, inCompat: always, shape: func(*Builder) *draft {
		d := freeForm()
		d.Type = schema.Object
		return d
	}},

	// controller-gen does not know that these have moved.
	knowntype.MovedJSON:     {reads: marker.AnyKind, inCompat: func(Options) bool { return false }, shape: anyJSON},
	knowntype.MovedJSONBeta: {reads: marker.AnyKind, inCompat: func(Options) bool { return false }, shape: anyJSON},
}

// guardUnstructured keeps the content, and requires the kind without which the decoder fails.
func guardUnstructured(d *draft) {
	d.PreserveUnknownFields = true
	if d.EmbeddedResource || len(d.properties) > 0 {
		return
	}
	kind, version := typed(schema.String, ""), typed(schema.String, "")
	kind.MinLength, version.Pattern = new(int64(1)), `^[^/]*(/[^/]*)?$`
	d.properties = []property{{"apiVersion", version}, {"kind", kind}}
	d.Required = append(d.Required, "kind")
}

// knownAs returns the known type that a named type reads as by its marker, or else the type's own ID.
func (b *Builder) knownAs(t *model.Type) string {
	if id := b.dialect.readsAs(b.markersOf(t.Decl)); id != "" && canReadAs(t) {
		return id
	}
	return t.Decl.ID()
}

// canReadAs reports whether a type can decode the strings of a known type.
func canReadAs(t *model.Type) bool { return t.Codec().Decoder() != nil || t.BasicName() == "string" }

// wrapper returns the draft of a type that is marked as reading what a known type does, or nil if it is no such type.
func (b *Builder) wrapper(t *model.Type, s declaration) *draft {
	id := b.dialect.readsAs(s.markers)
	if id == "" {
		return nil
	}
	if !canReadAs(t) {
		b.report(diag.Errorf(s.markers.Last(marker.ReadsAs).At, nameValue, "%s has no unmarshaler and is no string, so it does not read that", t).
			WithHint("give it an UnmarshalJSON, or embed the known type in a struct and remove the marker"))
		return nil
	}
	d := knownTypes[id].shape(b)
	if t.Codec().UnmarshalJSON == nil {
		// Only an UnmarshalJSON can read a bare number too.
		d = typed(schema.String, d.Format)
	}
	d.leaf = b.leafOf(t)
	b.describe(d, t.Decl.Doc, t.Decl.Pkg)
	s.custom = true
	b.apply(d, s, t.Decl)
	return b.finishDeclared(d, s)
}
