package prove

import (
	"maps"
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/prove/logic"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A PartialValue says some things about a value, and leaves the rest open.
type PartialValue struct {
	// Scalar is the value itself, if it is no list or object and is known.
	Scalar *jsonval.Value
	// Size is the number of items or members, or -1.
	Size int64
	// Fields has nil for a member that must be missing.
	Fields map[string]*PartialValue
	// Elements are the first items of a list, or values of a map.
	Elements []*PartialValue
}

// partialValue returns what a search has chosen for the location.
func (l *location) partialValue(s *logic.Solver) *PartialValue {
	partial := &PartialValue{Scalar: l.scalar(s), Size: -1, Fields: map[string]*PartialValue{}}
	if l.countVar != nil && !s.Holds(l.is(jsonval.Null)) {
		if size := l.countVar.Value(); size != nil && size.Num().IsInt64() {
			partial.Size = size.Num().Int64()
		}
	}
	for _, f := range l.fields {
		if s.Holds(f.own) {
			partial.Fields[f.name] = f.partialValue(s)
		} else if s.Holds(logic.Not(f.own)) {
			partial.Fields[f.name] = nil
		}
	}
	if l.keys != nil {
		for _, key := range l.keys.partialValue(s).Elements {
			if key.Scalar != nil && partial.Fields[key.Scalar.Text] == nil {
				partial.Fields[key.Scalar.Text] = &PartialValue{Size: -1}
			}
		}
	}
	if l.entries != nil {
		l.addEntries(partial, s)
	}
	elements := slices.Clone(l.elements)
	for _, index := range slices.Sorted(maps.Keys(l.indexed)) {
		elements = append(elements, l.indexed[index])
	}
	for _, e := range elements {
		if s.Holds(e.own) {
			partial.Elements = append(partial.Elements, e.partialValue(s))
		}
	}
	return partial
}

func (l *location) scalar(s *logic.Solver) *jsonval.Value {
	switch {
	case s.Holds(l.is(jsonval.Null)):
		return &jsonval.Value{}
	case s.Holds(l.is(jsonval.Bool)) && l.truthVar != nil:
		return new(jsonval.Boolean(s.Holds(l.truthVar)))
	case s.Holds(l.is(jsonval.String)) && l.textVar != nil:
		if text, ok := l.textVar.Value(s); ok {
			return new(jsonval.Str(text))
		}
	case s.Holds(l.is(jsonval.Number)) && l.numberVar != nil:
		if n := l.numberVar.Value(); n != nil && n.IsInt() && n.Num().IsInt64() {
			return new(jsonval.Int(n.Num().Int64()))
		} else if n != nil {
			f, _ := n.Float64()
			return new(jsonval.Float(f))
		}
	}
	return nil
}
