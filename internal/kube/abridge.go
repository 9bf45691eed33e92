package kube

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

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
	return a.abridge(n, needs{all: true})
}

// needs says which properties of an object must stay.
type needs struct {
	// all is set for a resource, whose apiVersion, kind and metadata have rules of their own.
	all bool
	// keys are those of the list whose item the object is.
	keys []string
	// rules is the text of the CEL rules that can reach the object.
	rules string
}

// mayRead errs towards yes: a name that CEL must escape is not looked for.
func (n needs) mayRead(name string) bool {
	return n.rules != "" && (strings.Contains(n.rules, name) || strings.ContainsAny(name, "-./_"))
}

func (a abridger) abridge(n *jsonschema.Node, need needs) *jsonschema.Node {
	// A default or a set can depend on anything below it.
	if n.Default != nil || n.ListType == "set" || len(n.AllOf) > 0 {
		return n
	}
	for _, r := range n.Rules {
		need.rules += r.Rule + r.MessageExpression + r.FieldPath
	}
	short := *n
	if n.Items != nil {
		short.Items = a.abridge(n.Items, needs{keys: n.ListMapKeys, rules: need.rules})
	}
	if n.AdditionalProperties != nil {
		short.AdditionalProperties = a.abridge(n.AdditionalProperties, needs{rules: need.rules})
		return &short
	}
	short.Properties = nil
	// Required fields lower the estimate of how many items a list holds. Without them a rule would only seem dearer.
	keepRequired := need.rules != "" || a.digests.of(n).rules > 0
	for _, p := range n.Properties {
		d, below := a.digests.of(p.Schema), needs{}
		read := need.mayRead(p.Name)
		if read {
			below.rules = need.rules
		}
		switch isResource := need.all || n.EmbeddedResource; {
		case isResource && p.Name == "metadata":
			short.Properties = append(short.Properties, p)
		case isResource, read, d.rules > 0, !a.seen[d], slices.Contains(need.keys, p.Name), keepRequired && slices.Contains(n.Required, p.Name):
			a.seen[d] = true
			short.Properties = append(short.Properties, jsonschema.Property{Name: p.Name, Schema: a.abridge(p.Schema, below)})
		}
	}
	return &short
}
