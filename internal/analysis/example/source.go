// Package example makes values that a schema admits, by the verdict of the API server's own validation.
//
// For an object that requires a port from 1024 up, under the rule "has(self.host)", it takes numbers about the bound for
// the port and builds {"port":1024}. The rule refuses that, so it edits the fields that the rule mentions until it has {"host":"a","port":1024}.
package example

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube"
)

// A Source gives the values of one schema. It remembers them, and is not safe for concurrent use.
type Source struct {
	*kube.ValueValidator
	// Edges lead to the properties, and last to the items or the values of a map.
	Edges []*Edge
	// Resource is set for a whole object.
	Resource *api.GroupVersionKind
	Seed     uint64
	Hints

	admitted, examples, varied   []any
	drawn, exemplified, isVaried bool
	vocabulary                   *vocabulary
	// size remembers LeastSize.
	size float64
}

// Hints widen the search where the caller knows more than the schema.
type Hints struct {
	// Texts are strings to try first. Thorough asks for hundreds of strings in place of a few.
	Texts    []string
	Thorough bool
	// Combine asks for objects with pairs of fields, and for lists of several lengths.
	Combine bool
	// UnknownKeys are tried in an open object. HasFields has them tried in a map too, and VaryKeys asks for maps with keys of many forms.
	UnknownKeys         []string
	HasFields, VaryKeys bool
	// Prefer chooses among the examples, and returns at least one. It may be nil.
	Prefer func(examples []any) []any
	// Decodable returns those of Varied's candidates that the caller can use, and may be nil. IsParsed says that a decoder looks into strings.
	Decodable func(values []any) []any
	IsParsed  bool
}

// An Edge leads from a source to one within it. For the values of a map, its Name is a key to use.
type Edge struct {
	schema.Step
	Child *Source
}

// ForKind returns the source of whole objects of a kind. Equal schemas within it share a source.
func ForKind(root *kube.ValueValidator, kind api.GroupVersionKind) *Source {
	u := &Source{ValueValidator: root, Resource: &kind}
	u.link(map[schema.Digest]*Source{})
	return u
}

func (u *Source) link(known map[schema.Digest]*Source) {
	u.Prefer = u.unpruned
	add := func(step schema.Step, part *kube.ValueValidator) {
		if known[part.Digest] == nil {
			known[part.Digest] = &Source{ValueValidator: part, Seed: u.Seed}
			known[part.Digest].link(known)
		}
		u.Edges = append(u.Edges, &Edge{step, known[part.Digest]})
	}
	for _, name := range u.Schema.PropertyNames() {
		isResource := u.Resource != nil || u.Schema.EmbeddedResource
		if !isResource || !schema.IsResourceField(name) {
			add(schema.Key(name), u.Properties[name])
		}
	}
	if u.Items != nil {
		add(schema.Step{Kind: schema.ItemsStep}, u.Items)
	}
	if u.Values != nil {
		add(schema.Step{Kind: schema.ValuesStep, Name: "a"}, u.Values)
	}
}

// unpruned returns the examples that have no unknown field, or else all.
func (u *Source) unpruned(examples []any) []any {
	whole := slices.DeleteFunc(slices.Clone(examples), func(v any) bool { return u.isContainer() && len(u.Validate(v).Pruned) > 0 })
	if len(whole) == 0 {
		return examples
	}
	return whole
}

// Edge returns the edge for a step, or nil. A key that is no property leads to the values of a map. The receiver may be nil.
func (u *Source) Edge(step schema.Step) *Edge {
	if u == nil {
		return nil
	}
	for _, e := range u.Edges {
		if e.Kind == step.Kind && (e.Kind != schema.KeyStep || e.Name == step.Name) {
			return e
		} else if e.Kind == schema.ValuesStep && step.Kind == schema.KeyStep {
			return &Edge{step, e.Child}
		}
	}
	return nil
}

const maxGuessedLength = 4097

// Steered returns a thorough source of the same schema, which also tries what another schema mentions.
func (u *Source) Steered(by *schema.Node) *Source {
	steered := &Source{ValueValidator: u.ValueValidator, Edges: u.Edges, Resource: u.Resource, Seed: u.Seed, Hints: Hints{Thorough: true, VaryKeys: true}}
	words := steered.words()
	words.add(by, true)
	// A number in a rule may be the length of a string or a key.
	for _, n := range words.numbers {
		if n > 1 && n <= maxGuessedLength {
			words.texts = append(words.texts, strings.Repeat("a", int(n)))
		}
	}
	return steered
}

func (u *Source) isContainer() bool {
	return u.Schema.Type == schema.Object || u.Schema.Type == schema.Array
}

// isOpen reports whether keys that are not among the properties are kept.
func (u *Source) isOpen() bool {
	return u.Schema.AdditionalProperties != nil || u.Schema.AllowsAdditional != nil || u.Schema.PreserveUnknownFields
}

// element returns the edge to the items of a list or the values of a map, or nil.
func (u *Source) element() *Edge {
	if n := len(u.Edges); n > 0 && u.Edges[n-1].Kind != schema.KeyStep {
		return u.Edges[n-1]
	}
	return nil
}
