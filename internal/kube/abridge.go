package kube

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/celrule"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/schema"
)

// A digest identifies a schema by all that validation looks at.
type digest struct {
	sum [sha256.Size]byte
	// nodes and rules count the schemas and the CEL rules in and below it.
	nodes, rules int
}

type digester map[*schema.Node]digest

func (s digester) of(n *schema.Node) digest {
	d, ok := s[n]
	if ok {
		return d
	}
	bare := *n
	bare.Docs = schema.Docs{}
	d.nodes, d.rules = 1, len(n.Rules)
	var e jsonval.Encoder
	bare.WriteWith(&e, func(child *schema.Node) {
		c := s.of(child)
		d.nodes, d.rules = d.nodes+c.nodes, d.rules+c.rules
		e.Scalar(jsonval.Number, string(c.sum[:]))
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

func (a abridger) root(n *schema.Node, hasSelectableFields bool) *schema.Node {
	if hasSelectableFields {
		return n
	}
	return a.abridge(n, needs{all: true})
}

// nodesPerRule is how many schemas the server checks in the time that it takes to parse a rule. A smaller schema is kept whole.
var nodesPerRule = 30

// needs says which properties of an object must stay.
type needs struct {
	// all is set for a resource, whose apiVersion, kind and metadata have rules of their own.
	all bool
	// keys are those of the list whose item the object is.
	keys []string
	// rules are the CEL rules that can reach the object.
	rules []schema.Rule
}

// mayRead reports whether a rule selects a property of that name, from whichever object.
func (n needs) mayRead(name string) bool {
	return slices.ContainsFunc(n.rules, func(r schema.Rule) bool {
		return slices.Contains(celrule.MentionsOf(r.Rule).Fields, name) || strings.Contains(r.FieldPath, name) ||
			r.MessageExpression != "" && slices.Contains(celrule.MentionsOf(r.MessageExpression).Fields, name)
	})
}

func (a abridger) abridge(n *schema.Node, need needs) *schema.Node {
	// A default or a set can depend on anything below it.
	if n.Default != nil || n.ListType == "set" || len(n.AllOf)+len(n.AnyOf)+len(n.OneOf) > 0 || n.Not != nil {
		return n
	}
	if a.digests.of(n).nodes <= nodesPerRule*len(n.Rules) {
		return n
	}
	need.rules = append(slices.Clip(need.rules), n.Rules...)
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
	keepRequired := len(need.rules) > 0 || a.digests.of(n).rules > 0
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
			short.Properties = append(short.Properties, schema.Property{Name: p.Name, Schema: a.abridge(p.Schema, below)})
		}
	}
	return &short
}
