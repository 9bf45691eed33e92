package schema

import (
	"github.com/crdwright/crdwright/internal/jsonschema"
)

// The known types, as jsonschema.Origin.Go names them.
const (
	metav1 = "k8s.io/apimachinery/pkg/apis/meta/v1."

	Quantity     = "k8s.io/apimachinery/pkg/api/resource.Quantity"
	IntOrString  = "k8s.io/apimachinery/pkg/util/intstr.IntOrString"
	Duration     = metav1 + "Duration"
	Time         = metav1 + "Time"
	MicroTime    = metav1 + "MicroTime"
	ObjectMeta   = metav1 + "ObjectMeta"
	TypeMeta     = metav1 + "TypeMeta"
	FieldsV1     = metav1 + "FieldsV1"
	Unstructured = "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured.Unstructured"
	RawExtension = "k8s.io/apimachinery/pkg/runtime.RawExtension"
	JSON         = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1.JSON"
	JSONBeta     = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1.JSON"
	RawMessage   = "encoding/json.RawMessage"
	JSONNumber   = "encoding/json.Number"
	GoTime       = "time.Time"
	IP           = "net.IP"
	Addr         = "net/netip.Addr"
	Prefix       = "net/netip.Prefix"
	// Bytes stands for every slice that is written as base64.
	Bytes = "[]byte"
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

// peerQuantity is the pattern that controller-gen gives a Quantity. It admits a fraction in the exponent.
const peerQuantity = `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`

func plain(schemaType, format string) func(*Builder) *draft {
	return func(*Builder) *draft { return typed(schemaType, format) }
}

func intOrString(*Builder) *draft {
	d := &draft{anyOf: &alternatives{{Type: jsonschema.Integer}, {Type: jsonschema.String}}}
	d.IntOrString = true
	return d
}

func anyJSON(*Builder) *draft { return freeForm() }

var known = map[string]*knownType{
	Quantity: {inCompat: always, leaf: leaf{pattern: literal(quantityPattern), maxLength: maxNumeral}, shape: func(b *Builder) *draft {
		d := intOrString(b)
		if b.options.Compat {
			d.Pattern = peerQuantity
		}
		return d
	}},
	IntOrString: {inCompat: always, shape: intOrString, leaf: leaf{integers: new(integerRanges["int32"])}},
	Duration:    {inCompat: always, shape: plain(jsonschema.String, ""), leaf: leaf{pattern: literal(durationPattern), maxLength: maxNumeral}},
	Time:        {inCompat: always, shape: plain(jsonschema.String, dateTime), leaf: leaf{pattern: literal(timePattern), format: dateTime}},
	MicroTime:   {inCompat: always, shape: plain(jsonschema.String, dateTime), leaf: leaf{pattern: literal(microTimePattern), format: dateTime}},
	GoTime: {
		inCompat: func(o Options) bool { return !o.IgnoreUnexported },
		shape:    plain(jsonschema.String, dateTime), leaf: leaf{pattern: literal(timePattern), format: dateTime},
	},
	IP:           {inCompat: always, shape: plain(jsonschema.String, ""), leaf: leaf{pattern: ipPattern}},
	Addr:         {inCompat: always, shape: plain(jsonschema.String, ""), leaf: leaf{pattern: addrPattern}},
	Prefix:       {inCompat: always, shape: plain(jsonschema.String, ""), leaf: leaf{pattern: prefixPattern}},
	JSONNumber:   {inCompat: func(Options) bool { return false }, shape: plain(jsonschema.Number, "")},
	RawMessage:   {inCompat: always, shape: anyJSON},
	JSON:         {inCompat: always, shape: anyJSON},
	JSONBeta:     {inCompat: always, shape: anyJSON},
	ObjectMeta:   {inCompat: always, shape: (*Builder).nestedMeta},
	Unstructured: {inCompat: always, shape: plain(jsonschema.Object, ""), leaf: leaf{object: guardUnstructured}},
	FieldsV1:     {leaf: leaf{object: func(d *draft) { d.PreserveUnknownFields = true }}},
	RawExtension: {inCompat: always, shape: func(*Builder) *draft {
		d := freeForm()
		d.Type = jsonschema.Object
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
	d := typed(jsonschema.Object, "")
	for _, name := range names {
		p := typed(jsonschema.String, "")
		switch name {
		case "annotations", "labels":
			p = &draft{Keywords: jsonschema.Keywords{Type: jsonschema.Object}, values: p}
		case "finalizers":
			p = &draft{Keywords: jsonschema.Keywords{Type: jsonschema.Array}, items: p}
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
	kind, version := typed(jsonschema.String, ""), typed(jsonschema.String, "")
	kind.MinLength, version.Pattern = new(int64(1)), `^[^/]*(/[^/]*)?$`
	d.properties = []property{{"apiVersion", version}, {"kind", kind}}
	d.Required = append(d.Required, "kind")
}
