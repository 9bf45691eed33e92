package verify

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
)

// A unit is a Go type under a schema. It is searched once, however many paths lead to it.
type unit struct {
	*kube.ValueValidator
	// typ is nil where only an outer unmarshaler knows what the value means.
	typ    *model.Type
	codec  model.Codec
	probe  *probe.Probe
	target probe.Target
	// kind is set for a whole object.
	kind  *Kind
	edges []*edge
	// from is the first edge that led here.
	from *edge
	// reader is the outermost unit above this one that has marshalers of its own, or nil.
	reader *unit

	source *example.Source
	// examplesDecode is set if the examples decode.
	examplesDecode bool
	suspects       []*suspect
	// unreached says why the unit could not be searched.
	unreached string
}

// An edge leads from a unit to one within it.
type edge struct {
	// Edge gets its child once the parent has a source.
	example.Edge
	parent, child *unit
	// field is nil unless the parent is a Go struct.
	field *model.Field
}

func newEdge(parent *unit, step schema.Step) *edge {
	return &edge{Edge: example.Edge{Step: step}, parent: parent}
}

type unitKey struct {
	typ, options string
	byValue      bool
	digest       schema.Digest
	// An unmarshaler may read each of its fields in a way of its own.
	reader, parent *unit
	field          *model.Field
	key            string
}

func (s *search) addRoot(k *Kind, part *kube.ValueValidator, p *probe.Probe) *unit {
	u := &unit{ValueValidator: part, typ: k.Decl.Named(), probe: p, target: probe.Target{Root: k.Decl.ID()}, kind: k}
	s.add(u)
	return u
}

// add makes the units within u, and then lists u.
func (s *search) add(u *unit) {
	if u.typ != nil {
		u.codec = u.typ.Deref().Codec()
	}
	members := u.members()
	for _, name := range slices.Sorted(maps.Keys(u.Properties)) {
		if u.isServerManaged(name) {
			continue
		}
		e := newEdge(u, schema.Key(name))
		if i := slices.IndexFunc(members, func(m model.Member) bool { return m.Key == name }); i >= 0 {
			e.field = members[i].Field
			s.link(e, u.Properties[name], e.field.Type(), u.memberTarget(members[i]))
		} else {
			s.linkElement(e, u.Properties[name], model.Map)
		}
	}
	if u.Items != nil {
		s.linkElement(newEdge(u, schema.Step{Kind: schema.ItemsStep}), u.Items, model.Slice, model.Array)
	}
	if u.Values != nil {
		e := newEdge(u, schema.Step{Kind: schema.ValuesStep, Name: "a"})
		if u.is(model.Map) && u.underlying().Key.BasicName() != "string" {
			e.Name = "1"
		}
		s.linkElement(e, u.Values, model.Map)
	}
	s.units = append(s.units, u)
}

func (s *search) linkElement(e *edge, part *kube.ValueValidator, kinds ...model.Kind) {
	u := e.parent
	if !u.is(kinds...) {
		s.link(e, part, nil, probe.Target{})
		return
	}
	target := probe.Target{Root: u.target.Root, Steps: append(slices.Clip(u.target.Steps), ""), ByValue: u.is(model.Map)}
	s.link(e, part, u.underlying().Elem, target)
}

func (s *search) link(e *edge, part *kube.ValueValidator, t *model.Type, target probe.Target) {
	parent := e.parent
	key := unitKey{options: target.Options, byValue: target.ByValue, digest: part.Digest, reader: parent.reader}
	if key.reader == nil && parent.codec.Any() != nil {
		key.reader = parent
	}
	if t != nil {
		key.typ = t.ID()
	}
	if key.reader != nil {
		key.field = e.field
		if e.field == nil {
			key.parent, key.key = parent, e.Name
		}
	}
	e.child = s.known[key]
	if e.child == nil {
		e.child = &unit{ValueValidator: part, typ: t, probe: parent.probe, target: target, from: e, reader: key.reader}
		s.known[key] = e.child
		s.add(e.child)
	}
	parent.edges = append(parent.edges, e)
}

func (u *unit) memberTarget(m model.Member) probe.Target {
	target := probe.Target{Root: u.target.Root, Steps: slices.Clone(u.target.Steps)}
	target.ByValue = u.target.ByValue && u.typ.Underlying().Kind != model.Pointer
	for _, f := range m.Via {
		target.Steps = append(target.Steps, f.Name)
		target.ByValue = target.ByValue && f.Type().Underlying().Kind != model.Pointer
	}
	target.Steps = append(target.Steps, m.Field.Name)
	if m.Field.JSON.OmitEmpty {
		target.Options += ",omitempty"
	}
	if m.Field.JSON.OmitZero {
		target.Options += ",omitzero"
	}
	if m.Field.Quoted() {
		target.Options += ",string"
	}
	return target
}

func (u *unit) underlying() *model.Type { return u.typ.Deref().Underlying() }

func (u *unit) is(kinds ...model.Kind) bool {
	return u.typ != nil && slices.Contains(kinds, u.underlying().Kind)
}

func (u *unit) members() []model.Member {
	if !u.is(model.Struct) {
		return nil
	}
	return u.typ.Deref().Members()
}

func (u *unit) unmarshals() bool {
	return u.codec.UnmarshalJSON != nil || u.codec.UnmarshalText != nil
}

func (u *unit) marshals() bool { return u.codec.MarshalJSON != nil || u.codec.MarshalText != nil }

// isServerManaged reports whether the server, and not the schema, rules a property.
func (u *unit) isServerManaged(name string) bool {
	return (u.kind != nil || u.Schema.EmbeddedResource) && schema.IsResourceField(name)
}

// isOpen reports whether keys that are not among the properties are kept.
func (u *unit) isOpen() bool {
	return u.Schema.AdditionalProperties != nil || u.Schema.AllowsAdditional != nil || u.Schema.PreserveUnknownFields
}

// schemaEnds reports whether the schema says nothing about the inside of a Go struct, list or map.
func (u *unit) schemaEnds() bool {
	return u.isOpen() && len(u.edges) == 0 && !u.unmarshals() && u.is(model.Struct, model.Slice, model.Array, model.Map)
}

func (u *unit) isQuoted() bool { return strings.HasSuffix(u.target.Options, ",string") }

func (u *unit) isContainer() bool { return u.Schema.Type == "object" || u.Schema.Type == "array" }

func (u *unit) isObjectMeta() bool { return u.typ != nil && u.typ.Deref().ID() == knowntype.ObjectMeta }

// isDecoded reports whether Go reads the value at all: it skips a property for which it has no field.
func (u *unit) isDecoded() bool { return u.typ != nil || u.reader != nil }

// element returns the edge to the items of a list or the values of a map, or nil.
func (u *unit) element() *edge {
	if n := len(u.edges); n > 0 && u.edges[n-1].Kind != schema.KeyStep {
		return u.edges[n-1]
	}
	return nil
}
