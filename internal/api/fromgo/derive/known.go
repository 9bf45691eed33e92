package derive

import (
	"math"

	"github.com/crdwright/crdwright/internal/gotype"
	"github.com/crdwright/crdwright/internal/schema"
)

// A knownType is a type whose JSON is not what its declaration suggests.
type knownType struct {
	// shape replaces the schema of the declaration, unless it is nil.
	shape func(*Builder) *draft
	// inCompat reports whether shape holds under Compat: controller-gen has the same, or fails.
	inCompat func(Options) bool
	leaf     leaf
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
	gotype.Quantity: {inCompat: always, leaf: leaf{maxLength: gotype.MaxNumeralLength}, shape: func(b *Builder) *draft {
		d := intOrString(b)
		d.Pattern = b.dialect.quantityPattern()
		return d
	}},
	gotype.IntOrString: {inCompat: always, shape: intOrString, leaf: leaf{integers: &gotype.IntegerRange{Min: math.MinInt32, Max: math.MaxInt32}}},
	gotype.Duration:    {inCompat: always, shape: plain(schema.String, ""), leaf: leaf{maxLength: gotype.MaxNumeralLength}},
	gotype.Time:        {inCompat: always, shape: plain(schema.String, dateTime), leaf: leaf{format: dateTime}},
	gotype.MicroTime:   {inCompat: always, shape: plain(schema.String, dateTime), leaf: leaf{format: dateTime}},
	gotype.GoTime: {
		inCompat: func(o Options) bool { return !o.IgnoreUnexported },
		shape:    plain(schema.String, dateTime), leaf: leaf{format: dateTime},
	},
	gotype.IP:           {inCompat: always, shape: plain(schema.String, "")},
	gotype.Addr:         {inCompat: always, shape: plain(schema.String, "")},
	gotype.Prefix:       {inCompat: always, shape: plain(schema.String, "")},
	gotype.JSONNumber:   {inCompat: func(Options) bool { return false }, shape: plain(schema.Number, "")},
	gotype.RawMessage:   {inCompat: always, shape: anyJSON},
	gotype.JSON:         {inCompat: always, shape: anyJSON},
	gotype.JSONBeta:     {inCompat: always, shape: anyJSON},
	gotype.ObjectMeta:   {inCompat: always, shape: (*Builder).nestedMeta},
	gotype.Unstructured: {inCompat: always, shape: plain(schema.Object, ""), leaf: leaf{object: guardUnstructured}},
	gotype.FieldsV1:     {leaf: leaf{object: func(d *draft) { d.PreserveUnknownFields = true }}},
	gotype.RawExtension: {inCompat: always, shape: func(*Builder) *draft {
		d := freeForm()
		d.Type = schema.Object
		return d
	}},
}

func (b *Builder) nestedMeta() *draft {
	var names []string
	switch b.options.NestedMeta {
	case DefaultMeta:
		names = b.dialect.nestedMeta()
	case NamedMeta:
		names = []string{"annotations", "finalizers", "labels", "name", "namespace"}
	}
	d := typed(schema.Object, "")
	for _, name := range names {
		p := typed(schema.String, "")
		switch name {
		case "annotations", "labels":
			p = &draft{Keywords: schema.Keywords{Type: schema.Object}, values: p}
		case "finalizers":
			p = &draft{Keywords: schema.Keywords{Type: schema.Array}, items: p}
		}
		d.properties = append(d.properties, property{name, p})
	}
	return d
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
