package derive

import (
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// A draft is one layer of a schema, on top of the layers that it builds on.
// The draft of a named type is shared; each use of it gets a new layer.
type draft struct {
	schema.Keywords
	properties    []property
	items, values *draft
	anyOf         *alternatives
	not           *schema.Node
	// itemLayer and valueLayer hold the markers for the items of a list, or the values of a map, that come from base.
	itemLayer, valueLayer *draft

	// base is the named type that this layer refines; parts are embedded structs, or what could not be merged.
	base  *draft
	parts []*draft

	// asString replaces this draft under a layer that is marked Type=string.
	asString *draft

	// standsFor is the key of the draft inside which this one refers back to it.
	standsFor string

	// reported is set if there is a diagnostic already that the layer admits too much.
	reported bool

	// leaf is the decoder that reads the value, if its limits are known.
	leaf   *leaf
	origin schema.Origin
	// findings wait for a field of the user's own at which they can be reported.
	findings []finding

	// problems are those of a named type and of all that it uses; nodeProblems are those of finishing the draft.
	problems, nodeProblems *diag.Group

	extent *extent
	node   *schema.Node
}

type property struct {
	name  string
	draft *draft
}

func typed(schemaType, format string) *draft {
	return &draft{Keywords: schema.Keywords{Type: schemaType, Format: format}}
}

func freeForm() *draft { return &draft{Keywords: schema.Keywords{PreserveUnknownFields: true}} }

// over returns a new layer on top of base.
func over(base *draft) *draft {
	d := &draft{base: base, findings: base.findings, leaf: base.leaf}
	d.Docs, d.origin.ImportedDoc = base.Docs, base.origin.ImportedDoc
	return d
}

// find returns the topmost layer that satisfies has, or an empty one.
func (d *draft) find(has func(*draft) bool) *draft {
	for ; d != nil; d = d.base {
		if has(d) {
			return d
		}
	}
	return &draft{}
}

func (d *draft) schemaType() string { return d.find(func(l *draft) bool { return l.Type != "" }).Type }

func (d *draft) itemDraft() *draft {
	return d.find(func(l *draft) bool { return l.items != nil }).items
}

func (d *draft) isIntOrString() bool {
	return d.find(func(l *draft) bool { return l.IntOrString }).IntOrString
}

// enum returns the values that merging keeps: those of the lowest layer that has any.
func (d *draft) enum() (values []jsonval.Value) {
	for ; d != nil; d = d.base {
		if len(d.Enum) > 0 {
			values = d.Enum
		}
	}
	return values
}

// kinds returns the JSON kinds that a value can have.
func (d *draft) kinds() marker.Kinds {
	kinds := marker.KindsOf(d.schemaType())
	switch {
	case d.isIntOrString():
		return marker.String | marker.Integer
	case d.leaf != nil && d.leaf.quoted:
		return kinds | marker.String
	case kinds != marker.Objects:
		return kinds
	case d.find(func(l *draft) bool { return l.values != nil }).values != nil:
		return marker.Map
	}
	return marker.Struct
}

// canInline reports whether the draft can be merged into an object.
func (d *draft) canInline() bool { return d.schemaType() == "" || d.schemaType() == schema.Object }

// alternatives are the schemas of an "anyOf".
type alternatives []schema.Keywords
