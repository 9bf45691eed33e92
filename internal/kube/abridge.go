package kube

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/jsonval"
)

// A digest identifies a schema by all that validation looks at.
type digest struct {
	sum [sha256.Size]byte
	// rules counts the CEL rules in and below the schema.
	rules int
}

type digester map[*jsonschema.Node]digest

func (s digester) of(n *jsonschema.Node) digest {
	d, ok := s[n]
	if ok {
		return d
	}
	bare := *n
	bare.Docs = jsonschema.Docs{}
	d.rules = len(n.Rules)
	var e jsonval.Encoder
	bare.WriteWith(&e, func(child *jsonschema.Node) {
		c := s.of(child)
		d.rules += c.rules
		e.Scalar(jsonval.Number, hex.EncodeToString(c.sum[:]))
	})
	d.sum = sha256.Sum256(e.Bytes())
	s[n] = d
	return d
}

// An abridger drops the properties whose check would repeat an earlier one, as
// that of a second PodSpec does. If no abridged schema is refused, no whole one is.
type abridger struct {
	digests digester
	seen    map[digest]bool
}

func (a abridger) root(n *jsonschema.Node, hasSelectableFields bool) *jsonschema.Node {
	if hasSelectableFields {
		return n
	}
	return a.abridge(n, true, nil)
}

// abridge keeps all properties of a resource, which has rules for them, and the keys of a list's items.
func (a abridger) abridge(n *jsonschema.Node, isResource bool, keys []string) *jsonschema.Node {
	// A rule, a default or a set can depend on anything below it.
	if len(n.Rules) > 0 || n.Default != nil || n.ListType == "set" || len(n.AllOf) > 0 {
		return n
	}
	short := *n
	if n.Items != nil {
		short.Items = a.abridge(n.Items, false, n.ListMapKeys)
	}
	if n.AdditionalProperties != nil {
		short.AdditionalProperties = a.abridge(n.AdditionalProperties, false, nil)
		return &short
	}
	short.Properties = nil
	isResource = isResource || n.EmbeddedResource
	for i, p := range n.Properties {
		// The cost of a rule depends on the lists above it, and those on the required fields of their items.
		d := a.digests.of(p.Schema)
		needed := isResource || d.rules > 0 || slices.Contains(keys, p.Name) || i == 0
		if isResource && p.Name == "metadata" || a.digests.of(n).rules > 0 && d.rules == 0 && slices.Contains(n.Required, p.Name) {
			short.Properties = append(short.Properties, p)
		} else if needed || !a.seen[d] {
			a.seen[d] = true
			short.Properties = append(short.Properties, jsonschema.Property{Name: p.Name, Schema: a.abridge(p.Schema, false, nil)})
		}
	}
	return &short
}
