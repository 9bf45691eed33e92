package kube

// This file gives CEL an object of which only a part is known. CEL carries an unknown value through an expression,
// and still has a result if that does not depend on it, as in `unknown || true`.

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A Partial is a JSON value, parts of which only a live server knows.
type Partial struct {
	Kind jsonval.Kind
	// Text is that of a scalar, as in jsonval.Value.
	Text    string
	Items   []*Partial
	Members map[string]*Partial
	// Unknown, if it is set, says what the value and its presence depend on, as in "who sends the request".
	Unknown string
	// More says the same of further items or members that the value may have.
	More string
}

// PartialOf returns a value that is known in whole.
func PartialOf(v jsonval.Value) *Partial {
	p := &Partial{Kind: v.Kind, Text: v.Text}
	for _, item := range v.Items {
		p.Items = append(p.Items, PartialOf(item))
	}
	if v.Kind == jsonval.Object {
		p.Members = make(map[string]*Partial, len(v.Members))
	}
	for _, m := range v.Members {
		p.Members[m.Key] = PartialOf(m.Value)
	}
	return p
}

// Lookup returns the member at a path of keys, which may be unknown, or nil if there is surely none.
func (p *Partial) Lookup(keys ...string) *Partial {
	if p == nil || p.Unknown != "" || len(keys) == 0 {
		return p
	}
	member := p.Members[keys[0]]
	if member == nil && p.More != "" {
		return &Partial{Unknown: p.More}
	}
	return member.Lookup(keys[1:]...)
}

// Set sets a member. It has no effect on a value that is not known to be an object.
func (p *Partial) Set(key string, member *Partial) {
	if p != nil && p.Members != nil {
		p.Members[key] = member
	}
}

// Walk visits a value after all that it holds.
func (p *Partial) Walk(visit func(*Partial)) {
	for _, item := range p.Items {
		item.Walk(visit)
	}
	for _, member := range p.Members {
		member.Walk(visit)
	}
	visit(p)
}

// doubt returns what some part of a value depends on, or "".
func (p *Partial) doubt() (cause string) {
	p.Walk(func(part *Partial) { cause = max(cause, part.Unknown, part.More) })
	return cause
}

// CanonicalQuantity returns a quantity as the server writes it, such as 500m for 0.5.
func CanonicalQuantity(text string) (string, bool) {
	if stalls(text) {
		return "", false
	}
	q, err := resource.ParseQuantity(text)
	return q.String(), err == nil
}

// A celReading records what one expression reads.
type celReading struct {
	// last is the path of the field of the object that was read last.
	last []string
	// doubt is set by an operation on an unknown part that cannot have an unknown result, such as a comparison of two lists.
	doubt string
}

func celUnknown(cause string) ref.Val { return types.NewUnknown(0, types.NewAttributeTrail(cause)) }

// causeOf returns what an unknown value depends on. Of several causes it takes the same one in each run.
func causeOf(unknown *types.Unknown) (cause string) {
	trails, _ := unknown.GetAttributeTrails(0)
	for _, trail := range trails {
		cause = max(cause, trail.Variable())
	}
	return cause
}

// value returns a value for CEL. path is nil for one whose fields are not to be recorded.
func (r *celReading) value(p *Partial, path []string) ref.Val {
	below := func(key string) []string {
		if path == nil {
			return nil
		}
		return append(slices.Clip(path), key)
	}
	switch {
	case p == nil:
		return types.NullValue
	case p.Unknown != "":
		return celUnknown(p.Unknown)
	case p.Kind == jsonval.Object:
		members := make(map[ref.Val]ref.Val, len(p.Members))
		for key, member := range p.Members {
			members[types.String(key)] = r.value(member, below(key))
		}
		return &partialMap{types.NewRefValMap(types.DefaultTypeAdapter, members), p, r, path}
	case p.Kind != jsonval.Array:
		return types.DefaultTypeAdapter.NativeToValue(Unstructured(jsonval.Value{Kind: p.Kind, Text: p.Text}))
	}
	items := make([]ref.Val, len(p.Items))
	for i, item := range p.Items {
		// The functions on lists would take an unknown item for one that differs from all others.
		if item.Unknown != "" {
			return celUnknown(item.Unknown)
		}
		items[i] = r.value(item, below(strconv.Itoa(i)))
	}
	if p.More == "" {
		return types.NewRefValList(types.DefaultTypeAdapter, items)
	}
	return &openList{types.NewRefValList(types.DefaultTypeAdapter, append(items, celUnknown(p.More))), p.More, r}
}

// An openList ends with an unknown item, which stands for any number of them.
type openList struct {
	traits.Lister
	cause   string
	reading *celReading
}

// Size cannot be unknown, since CEL's count of the cost takes it for a number.
func (l *openList) Size() ref.Val {
	l.reading.doubt = l.cause
	return l.Lister.Size()
}

func (l *openList) Add(other ref.Val) ref.Val {
	l.reading.doubt = l.cause
	return l.Lister.Add(other)
}

func (l *openList) Equal(ref.Val) ref.Val { return celUnknown(l.cause) }

func (l *openList) Contains(item ref.Val) ref.Val {
	if l.Lister.Contains(item) == types.True {
		return types.True
	}
	return celUnknown(l.cause)
}

// A partialMap is an object whose members may be unknown.
type partialMap struct {
	traits.Mapper
	partial *Partial
	reading *celReading
	path    []string
}

func (m *partialMap) Find(key ref.Val) (ref.Val, bool) {
	if types.IsUnknown(key) {
		return key, true
	}
	if name, ok := key.(types.String); ok && m.path != nil {
		m.reading.last = append(slices.Clip(m.path), string(name))
	}
	value, found := m.Mapper.Find(key)
	if !found && m.partial.More != "" {
		return celUnknown(m.partial.More), true
	}
	return value, found
}

func (m *partialMap) Get(key ref.Val) ref.Val {
	if value, found := m.Find(key); found {
		return value
	}
	return m.Mapper.Get(key)
}

func (m *partialMap) Contains(key ref.Val) ref.Val {
	value, found := m.Find(key)
	if types.IsUnknown(value) {
		return value
	}
	return types.Bool(found)
}

func (m *partialMap) Size() ref.Val {
	m.reading.doubt = cmp.Or(m.reading.doubt, m.partial.More)
	return m.Mapper.Size()
}

func (m *partialMap) IsZeroValue() bool { return m.Size() == types.IntZero }

func (m *partialMap) Equal(other ref.Val) ref.Val {
	if other, ok := other.(*partialMap); ok {
		m.reading.doubt = cmp.Or(m.reading.doubt, other.partial.doubt())
	}
	m.reading.doubt = cmp.Or(m.reading.doubt, m.partial.doubt())
	return m.Mapper.Equal(other)
}

// Iterator yields the keys in order, so that each run has the same findings.
func (m *partialMap) Iterator() traits.Iterator {
	var keys []ref.Val
	for _, key := range slices.Sorted(maps.Keys(m.partial.Members)) {
		if cause := m.partial.Members[key].Unknown; cause != "" {
			keys = append(keys, celUnknown(cause))
		} else {
			keys = append(keys, types.String(key))
		}
	}
	if m.partial.More != "" {
		keys = append(keys, celUnknown(m.partial.More))
	}
	return types.NewRefValList(types.DefaultTypeAdapter, keys).Iterator()
}
