package schema

import (
	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/model"
)

// Components ties finished nodes to the named types that they use, for a document that refers to a type
// and does not repeat it. Such a document can hold a recursive type, and the whole of ObjectMeta. The zero value is ready.
type Components struct {
	uses map[*jsonschema.Node]use
}

type use struct {
	declared  func() *jsonschema.Node
	recursive bool
}

// Declared returns the schema of the named type that n is or refines, or nil. If the use is
// recursive, n has only what is said at that place, without the type's own structure.
func (c *Components) Declared(n *jsonschema.Node) (declared *jsonschema.Node, recursive bool) {
	u, ok := c.uses[n]
	if !ok {
		return nil, false
	}
	return u.declared(), u.recursive
}

func (c *Components) record(b *Builder, d *draft) {
	named := d.find(func(l *draft) bool { return l.origin.Type != "" })
	if named.origin.Type == "" {
		return
	}
	if c.uses == nil {
		c.uses = map[*jsonschema.Node]use{}
	}
	c.uses[d.node] = use{recursive: named.standsFor != "", declared: func() *jsonschema.Node {
		if named.standsFor != "" {
			return b.finish(b.drafts[named.standsFor])
		}
		return b.finish(named)
	}}
}

// An openType is a type that is being built, with the key under which its draft will be kept.
type openType struct {
	*model.Type
	key string
}

// backReference returns what stands for a type inside itself.
func backReference(t openType) *draft {
	d := &draft{standsFor: t.key, origin: jsonschema.Origin{Type: t.ID()}}
	switch t.Deref().Underlying().Kind {
	case model.Struct, model.Map:
		d.Type = jsonschema.Object
	}
	return d
}
