package openapi

import (
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/gen/naming"
	"github.com/crdwright/crdwright/internal/kube/builtin"
)

// shapes names the objects of CRDs, each by its kind and path. In one API version, equal objects share the first one's schema.
type shapes struct {
	digests *schema.Digests
	// first holds the component that has each shape.
	first map[versionedShape]string
	// pending writes components. It goes breadth first, so that of two paths that spell one name the shorter has it.
	pending []func()
}

type versionedShape struct {
	// prefix is what the names of an API version start with.
	prefix string
	digest schema.Digest
}

// A usePath names a use below a CRD's kind. It is zero in an API from Go.
type usePath struct{ parent, key string }

// use returns a reference to the component of one use of an object.
func (c *components) use(n *schema.Node, at usePath) jsonval.Value {
	name, _ := naming.ByPath(at.parent, at.key, func(name string) bool {
		_, taken := c.schemas[name]
		return taken
	})
	name = c.claim(name, jsonval.Value{})
	bare := *n
	bare.Docs, bare.Default = schema.Docs{}, nil
	shape := versionedShape{name[:strings.LastIndexByte(name, '.')], c.digests.Of(&bare)}
	if first := c.first[shape]; first != "" {
		alias := (&schema.Node{Keywords: schema.Keywords{Docs: n.Docs, Nullable: n.Nullable}}).OwnKeywords()
		alias.Set("allOf", jsonval.List(reference(first)))
		c.schemas[name] = alias
	} else {
		c.first[shape], bare.Docs = name, n.Docs
		c.pending = append(c.pending, func() { c.schemas[name] = c.inline(&bare, usePath{parent: name}) })
	}
	return beside((&schema.Node{Keywords: schema.Keywords{Docs: n.Docs, Default: n.Default, Nullable: n.Nullable}}).OwnKeywords(), name)
}

// withObjectMeta returns a resource from a CRD with the metadata that the server keeps, of which a CRD says next to nothing.
func (c *components) withObjectMeta(n *schema.Node) *schema.Node {
	for _, name := range []string{"apiVersion", "kind"} {
		if n.Property(name) == nil {
			n = n.With(name, &schema.Node{Keywords: schema.Keywords{Type: schema.String}})
		}
	}
	return n.With("metadata", c.builtin(builtin.Of(0).Type(builtin.ObjectMeta)))
}

// builtin returns a reference to a type of Kubernetes, and adds it and those that it uses.
func (c *components) builtin(t *api.Type) *schema.Node {
	if _, added := c.schemas[t.Name]; !added {
		c.schemas[t.Name] = c.inline(builtin.Of(0).Substitute(t.Schema, c.builtin), usePath{})
	}
	return &schema.Node{Ref: refPrefix + t.Name}
}
