package kube

import (
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A digest identifies a schema by all that validation looks at.
type digest struct {
	sum [sha256.Size]byte
	// rules counts the CEL rules in and below it.
	rules int
}

type digester map[*schema.Node]digest

var encoders = sync.Pool{New: func() any { return new(jsonval.Encoder) }}

func (s digester) of(n *schema.Node) digest {
	d, ok := s[n]
	if ok {
		return d
	}
	bare := *n
	bare.Docs = schema.Docs{}
	d.rules = len(n.Rules)
	e := encoders.Get().(*jsonval.Encoder)
	defer encoders.Put(e)
	e.Reset()
	bare.WriteWith(e, func(child *schema.Node) {
		c := s.of(child)
		d.rules += c.rules
		e.Scalar(jsonval.Number, string(c.sum[:]))
	})
	d.sum = sha256.Sum256(e.Bytes())
	s[n] = d
	return d
}

// An abridger drops the CEL rules, and the properties whose check would repeat an earlier one, as that
// of a second PodSpec does. If no abridged schema is refused, no whole one is, but for its rules.
type abridger struct {
	digests digester
	seen    map[digest]bool
}

// needs says which properties of an object must stay.
type needs struct {
	// whole keeps all below it too.
	whole bool
	// isRoot is set for a custom resource, whose apiVersion, kind and metadata have conditions of their own.
	isRoot bool
	// keys are those of the list whose item the object is.
	keys []string
}

func (a abridger) abridge(n *schema.Node, need needs) *schema.Node {
	// A default or a set can depend on anything below it.
	whole := need.whole || n.Default != nil || n.ListType == "set" || len(n.AllOf)+len(n.AnyOf)+len(n.OneOf) > 0 || n.Not != nil
	if (whole || len(n.Properties) == 0 && n.Element() == nil) && a.digests.of(n).rules == 0 {
		return n
	}
	short := *n
	short.Rules, short.Properties = nil, nil
	if n.Items != nil {
		short.Items = a.abridge(n.Items, needs{whole: whole, keys: n.ListMapKeys})
	}
	if n.AdditionalProperties != nil {
		short.AdditionalProperties, whole = a.abridge(n.AdditionalProperties, needs{whole: whole}), true
	}
	isResource := need.isRoot || n.EmbeddedResource
	for _, p := range n.Properties {
		d, below := a.digests.of(p.Schema), needs{whole: whole || isResource && p.Name == "metadata"}
		if below.whole || isResource || !a.seen[d] || slices.Contains(need.keys, p.Name) {
			a.seen[d] = true
			short.Properties = append(short.Properties, schema.Property{Name: p.Name, Schema: a.abridge(p.Schema, below)})
		}
	}
	return &short
}
