package verify

import (
	"cmp"
	"slices"
	"time"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A suspect is a problem that a unit has on its own. It is a finding once a whole object shows it.
type suspect struct {
	problem Problem
	// samples are the values that show it, the best first.
	samples []sample
	// decodable holds admitted values that decode.
	decodable []any
	// writes is the schema type of what Go writes, if that is a scalar of another type than the schema's.
	writes string
	// outer is the unit around this one whose unmarshaler is to blame, if there is one.
	outer *unit
	// member is the field that the schema lacks, if that is the problem.
	member *model.Member
}

type sample struct {
	value any
	error string
}

// stallLimit is the time that one value may take to decode.
const stallLimit = 2 * time.Second

// maxCrashes ends the search of a unit, since each crash costs a new process.
const maxCrashes = 3

// try has the probe decode values. It has no results for those after a hang, or after several crashes.
func (s *search) try(p *probe.Probe, target probe.Target, values []any, write bool) (results []probe.Result) {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = encode(value)
	}
	return s.tryTexts(p, target, texts, write)
}

func (s *search) tryTexts(p *probe.Probe, target probe.Target, texts []string, write bool) (results []probe.Result) {
	for runs := 0; len(results) < len(texts) && runs < maxCrashes && s.err == nil; runs++ {
		var more []probe.Result
		more, s.err = p.Try(s.ctx, target, texts[len(results):], write, stallLimit)
		results = append(results, more...)
		if len(more) > 0 && more[len(more)-1].End == probe.Hung {
			break
		}
	}
	s.tried += len(results)
	return results
}

var problemOf = [...]Problem{probe.Failed: Undecodable, probe.Panicked: Panics, probe.Hung: Hangs}

// searchDecoder looks for values that a unit's schema admits and Go does not decode.
func (s *search) searchDecoder(u *unit) {
	values := slices.Clone(s.admitted(u))
	if len(values) == 0 {
		u.unreached = "no value was found that its schema admits"
		return
	}
	// The plainest value of the schema's own kind makes the clearest report, and short ones seldom hang.
	rank := func(v any) int {
		switch text := encode(v); {
		case !u.takes(kindOf(v)):
			return 1 << 20
		case text == `""`:
			return 16
		default:
			return len(text)
		}
	}
	values = sortedBy(values, rank)
	reader := u
	if u.reader != nil {
		s.examples(u.reader)
		if u.reader.examplesDecode {
			reader = u.reader
		} else if u.typ == nil {
			u.unreached = "no value was found that " + u.reader.typ.String() + " decodes"
			return
		}
	}
	inputs := make([]any, len(values))
	for i, value := range values {
		inputs[i] = s.withoutChildren(u, value)
		for at := u; at != reader; at = at.from.parent {
			inputs[i] = at.from.Put(s.example(at.from.parent, 0), inputs[i])
		}
	}
	results := s.tryOnceHung(u, reader, inputs, values)
	var decodable []any
	found := map[probe.End][]sample{}
	for i, r := range results {
		if r.End == probe.Decoded {
			decodable = append(decodable, values[i])
		} else {
			found[r.End] = append(found[r.End], sample{values[i], r.Error})
		}
	}
	if stall, ok := s.stalls[reader.typ.Deref().ID()]; ok && found[probe.Hung] == nil && stall.admittedBy(u, reader) {
		found[probe.Hung] = []sample{stall}
	}
	for _, end := range []probe.End{probe.Failed, probe.Panicked, probe.Hung} {
		if found[end] != nil {
			x := &suspect{problem: problemOf[end], samples: found[end], decodable: decodable}
			if reader != u {
				x.outer = s.blamedUnmarshaler(u, x.samples[0].value)
			}
			u.suspects = append(u.suspects, x)
		}
	}
}

// blamedUnmarshaler returns the nearest unmarshaler around a unit, unless a value fails in the unit's own type too.
func (s *search) blamedUnmarshaler(u *unit, value any) *unit {
	if u.typ != nil {
		if alone := s.try(u.probe, u.target, []any{s.withoutChildren(u, value)}, false); len(alone) == 0 || alone[0].End != probe.Decoded {
			return nil
		}
	}
	for u = u.from.parent; u.reader != nil && !u.unmarshals(); {
		u = u.from.parent
	}
	return u
}

func (m sample) admittedBy(u, reader *unit) bool {
	return u == reader && u.Validate(m.value).Admitted()
}

// tryOnceHung is try, but waits for each type to hang only once: under a schema that
// admits the same value, it leaves out the values from that one's length on.
func (s *search) tryOnceHung(u, reader *unit, inputs, values []any) []probe.Result {
	id := reader.typ.Deref().ID()
	if stall, ok := s.stalls[id]; ok && stall.admittedBy(u, reader) {
		if i := slices.IndexFunc(values, func(v any) bool { return len(encode(v)) >= len(encode(stall.value))-2 }); i >= 0 {
			inputs = inputs[:i]
		}
	}
	results := s.try(u.probe, reader.target, inputs, false)
	if last := len(results) - 1; last >= 0 && results[last].End == probe.Hung && u == reader {
		s.stalls[id] = sample{values[last], results[last].Error}
	}
	return results
}

// withoutChildren prunes and defaults a value, then drops its child fields, which are searched separately.
func (s *search) withoutChildren(u *unit, value any) any {
	if kind := kindOf(value); kind != "object" && kind != "array" {
		return value
	}
	stored := u.Validate(value).Stored
	if u.unmarshals() {
		return stored
	}
	o, isObject := stored.(object)
	for _, e := range u.edges {
		if e.child.typ == nil {
			continue
		}
		if e.Kind == schema.KeyStep {
			delete(o, e.Name)
			continue
		}
		example := s.example(e.child, 0)
		switch {
		case isObject && !e.child.examplesDecode:
			return object{}
		case isObject:
			for key := range o {
				o[key] = example
			}
		default:
			return []any{}
		}
	}
	return stored
}

// sortedBy sorts stably by a key that it works out once for each item.
func sortedBy[T any](items []T, key func(T) int) []T {
	type keyed struct {
		item T
		key  int
	}
	all := make([]keyed, len(items))
	for i, item := range items {
		all[i] = keyed{item, key(item)}
	}
	slices.SortStableFunc(all, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	for i := range all {
		items[i] = all[i].item
	}
	return items
}
