package validate

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// goTypes works out how each type is read, once a value reaches it. It is safe for concurrent use.
type goTypes struct {
	api.GoTypes
	byID sync.Map
}

// A goType is the typing of a Go type. Markers have no say in it, so it goes on where a schema ends.
type goType struct {
	resolve func() *goParts
	// pointer and quoted belong to one use of the type.
	pointer, quoted bool
}

type goParts struct {
	decoding
	fields  map[string]goField
	element *goType
	// length is that of an array, whose further items Go ignores. It is negative for any other type.
	length int64
}

type goField struct {
	goType func() *goType
	// name is "" in a dependency.
	name string
}

func (ts *goTypes) of(t *model.Type) *goType {
	target := t.Deref()
	resolve := sync.OnceValue(func() *goParts { return ts.partsOf(target) })
	if target.Kind == model.Named {
		shared, _ := ts.byID.LoadOrStore(target.ID(), resolve)
		resolve = shared.(func() *goParts)
	}
	return &goType{resolve: resolve, pointer: t.Underlying().Kind == model.Pointer}
}

func (ts *goTypes) partsOf(t *model.Type) *goParts {
	p, underlying := &goParts{length: -1}, t.Underlying()
	if decoder := ts.DecoderOf(t); decoder != "" && decoder != knowntype.ObjectMeta {
		p.decoder = decoder
		return p
	}
	switch {
	case hasUnmarshaler(t):
		p.unmarshaler = t.String()
	case underlying.Kind == model.Array:
		p.container, p.element, p.length = schema.Array, ts.of(underlying.Elem), underlying.Len
	case underlying.Kind == model.Slice:
		p.container, p.element = schema.Array, ts.of(underlying.Elem)
	case underlying.Kind == model.Map:
		p.container, p.element = schema.Object, ts.of(underlying.Elem)
		if _, isInteger := knowntype.RangeOf(underlying.Key.BasicName()); isInteger && !hasUnmarshaler(underlying.Key) {
			p.keys = underlying.Key.BasicName()
		}
	case underlying.Kind == model.Struct:
		p.container, p.fields = schema.Object, map[string]goField{}
		for _, m := range t.Members() {
			p.fields[m.Key] = ts.field(m.Field)
		}
	}
	return p
}

func hasUnmarshaler(t *model.Type) bool {
	codec := t.Codec()
	return codec.UnmarshalJSON != nil || codec.UnmarshalText != nil
}

func (ts *goTypes) field(f *model.Field) goField {
	field := goField{goType: sync.OnceValue(func() *goType {
		t := ts.of(f.Type())
		t.quoted = f.Quoted()
		return t
	})}
	if f.Owner.Pkg.Own {
		field.name = f.String()
	}
	return field
}

func (t *goType) decoding(jsonval.Value) decoding {
	d := t.resolve().decoding
	d.quoted, d.refusesNull = t.quoted, !t.pointer && d.decoder == knowntype.Duration
	return d
}

func (t *goType) child(key string) (typing, string) {
	p := t.resolve()
	if f, ok := p.fields[key]; ok {
		return f.goType(), f.name
	}
	if index, _ := strconv.ParseInt(key, 10, 64); p.element == nil || p.length >= 0 && index >= p.length {
		return nil, ""
	}
	return p.element, ""
}

// A schemaTyping recognises a Go type by the schema that generators give it.
type schemaTyping struct{ *schema.Node }

func (s schemaTyping) child(key string) (typing, string) {
	if child := s.Lookup(schema.Path{schema.Key(key)}); child != nil {
		return schemaTyping{child}, ""
	}
	return nil, ""
}

func (s schemaTyping) decoding(v jsonval.Value) decoding {
	if s.Type == schema.Array || s.Type == schema.Object {
		return decoding{container: s.Type}
	}
	switch n, known := v.Float64(), s.KnownType(); {
	case s.IntOrString && strings.Contains(s.Pattern, "[KMGTPE]i"):
		return decoding{decoder: knowntype.Quantity}
	case known != "" && (known != knowntype.IntOrString || !s.PreserveUnknownFields):
		return decoding{decoder: known}
	case s.Type == schema.Integer && s.Format == "int32" && n > math.MaxInt32 && n <= math.MaxUint32 && (s.Minimum == nil || *s.Minimum >= 0):
		// controller-gen gives a uint32 this format too.
		return decoding{decoder: "int32", doubt: "unless the Go field is a uint32, this breaks every typed list and watch; --as PATH=int32 says so"}
	case s.Type == schema.Number && s.Format == "float":
		return decoding{decoder: "float32"}
	case s.Type == schema.String && s.mayBeDuration(v):
		return decoding{decoder: knowntype.Duration, doubt: "if the Go field is a metav1.Duration, this breaks every typed list and watch\n" +
			"say which it is, with --as PATH=duration or --as PATH=string"}
	}
	return decoding{decoder: publishedDecoder(s.Node, true)}
}

// likeDuration matches numbers with units of time, whether or not Go knows them.
var likeDuration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[+-]?(\d+(\.\d+)? ?([nuµm]?s|m|h|d|w|y|(sec|second|min|minute|hr|hour|day|week|month|year)s?) ?)+$`)
})

// mayBeDuration reports whether a string is meant as a duration. A metav1.Duration leaves no trace in controller-gen's schema,
// but a pattern or an enum that admits days shows a type that knows them, as Prometheus has.
func (s schemaTyping) mayBeDuration(v jsonval.Value) bool {
	if v.Kind != jsonval.String || len(s.Enum) > 0 || strings.Contains(strings.ReplaceAll(s.Pattern, `\d`, ""), "d") {
		return false
	}
	return s.Format == "duration" || v.Text != "" && v.Text[0] <= '9' && likeDuration().MatchString(v.Text)
}

// schemaTypeOf returns the type of the schema that a decoder has. That of an int-or-string is "".
func schemaTypeOf(decoder string, quoted bool) string {
	switch {
	case quoted:
	case decoder == knowntype.Quantity, decoder == knowntype.IntOrString:
		return ""
	case decoder == "bool":
		return schema.Boolean
	case decoder == knowntype.Unstructured:
		return schema.Object
	case strings.HasPrefix(decoder, "float"), decoder == knowntype.JSONNumber:
		return schema.Number
	case isNumeric(decoder):
		return schema.Integer
	}
	return schema.String
}

// containerOf returns schema.Array, schema.Object or "".
func containerOf(v jsonval.Value) string {
	return [...]string{jsonval.Array: schema.Array, jsonval.Object: schema.Object}[v.Kind]
}
