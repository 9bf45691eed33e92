package conversion

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api/schema"
)

// The budgets of one direction. Pairs of neighbours come first; edits are for each object, and for each field.
const (
	mostPairs   = 200
	fullObjects = 2
	mostEdits   = 24
)

// A search sends objects from one version to another and back.
type search struct {
	*runner
	from, via *side
	seed      uint64
	// base is the least object as via stores it.
	base  object
	all   []Finding
	gaps  []Gap
	found map[findingKey]bool
	// edits counts the objects in which each path of via was found.
	edits map[string]int
	// gapOf indexes gaps by their cause.
	gapOf map[findingKey]int
	// tried holds the paths that were set alone. It is false for one that ended in an error, and would hide all else.
	tried map[string]bool
	// endsTrip holds the paths at which a varied value has ended in an error, and whollyLost those whose plain value is lost.
	endsTrip, whollyLost map[string]bool
}

type findingKey struct {
	problem Problem
	in      *side
	// what is the path, or else the error.
	what string
}

var quotations = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|\b\d+\b`) })

func (o observation) key() findingKey {
	if o.path == nil {
		// An error may quote an index or a value. A panic is known by its line.
		text := quotations().ReplaceAllString(o.detail, "")
		if _, site, ok := strings.Cut(o.detail, ", at "); ok && o.problem == Panics {
			text = site
		}
		return findingKey{o.problem, o.in, text}
	}
	if o.isLoss() {
		return findingKey{Lost, o.in, o.path.String()}
	}
	return findingKey{o.problem, o.in, o.path.String()}
}

// isNew reports whether an observation is not yet among the findings.
func (s *search) isNew(o observation) bool {
	return !s.found[o.key()] && (!o.isLoss() || !s.isLossKnown(o.path))
}

// isLossKnown reports whether a loss was found at a path, or at a list or a map that holds it.
func (s *search) isLossKnown(path schema.Path) bool {
	return slices.ContainsFunc(prefixes(path), func(p schema.Path) bool { return s.found[findingKey{Lost, s.from, p.String()}] })
}

// A trigger is the field for which an object was made. Its route is nil for the least object, and for a full one.
type trigger struct {
	route example.Route
	// isVaried is set if the field has a value from example.Source.Varied.
	isVaried bool
}

func (t trigger) isContainer() bool {
	return t.isVaried && len(t.route[len(t.route)-1].Child.Edges) > 0
}

// A single is an object with one field set.
type single struct {
	object object
	route  example.Route
	path   schema.Path
}

func (s *search) run() {
	least := s.from.whole(s.from.source.Example(0))
	if !s.from.source.Validate(least).Admitted() {
		s.gaps = append(s.gaps, Gap{s.from.Version, nil, "no object was found that the schema admits"})
		return
	}
	// The least object has labels and annotations, so that their loss shows once.
	first := s.try(merge(least, object{"metadata": object{"labels": object{"a": "b"}, "annotations": object{"a": "b"}}}).(object), trigger{})
	if slices.ContainsFunc(first.observations, func(o observation) bool { return o.problem == unreachable }) {
		return
	}
	s.base = first.there
	singles, r := s.tryAlone(), rand.New(rand.NewPCG(s.seed, 0))
	s.tryVaried(singles)
	for _, pair := range pairsOf(singles, r) {
		if o := merge(singles[pair[0]].object, singles[pair[1]].object).(object); s.from.source.Validate(o).Admitted() {
			s.try(o, trigger{route: singles[pair[1]].route})
		}
	}
	s.tryContainers(singles)
	avoid := map[string]bool{}
	for path, ok := range s.tried {
		avoid[path] = !ok
	}
	for range fullObjects {
		s.try(s.from.whole(full(s.from.source, nil, avoid, r)), trigger{})
	}
}

func (s *search) tryAlone() (singles []single) {
	all := routes(s.from.source, nil, nil)
	if len(all) > maxRoutes {
		s.gaps = append(s.gaps, Gap{s.from.Version, nil, fmt.Sprintf("only its first %d fields were converted alone", maxRoutes)})
	}
	for _, r := range all {
		path, values, reached := r.Path(), samples(r[len(r)-1].Child), false
		for _, value := range values {
			o, ok := s.from.alone(r, value)
			if !ok {
				continue
			}
			t := s.try(o, trigger{route: r})
			ended := t.hasEnded()
			if slices.ContainsFunc(t.observations, func(o observation) bool { return o.problem == Lost && slices.Equal(o.path, path) }) {
				s.whollyLost[path.String()] = true
			}
			if !reached && !ended {
				singles = append(singles, single{o, r, path})
			}
			s.tried[path.String()], reached = !ended && (!reached || s.tried[path.String()]), true
		}
		if !reached && len(values) > 0 {
			s.gaps = append(s.gaps, Gap{s.from.Version, path, "no object with it was found to convert"})
		}
	}
	return singles
}

// pairsOf returns indices of singles: all pairs if they are few, and else a sample, half of it of fields that are near each other.
func pairsOf(singles []single, r *rand.Rand) (pairs [][2]int) {
	n := len(singles)
	if n*(n-1)/2 <= mostPairs {
		for i := range n {
			for j := range i {
				pairs = append(pairs, [2]int{j, i})
			}
		}
		return pairs
	}
	for len(pairs) < mostPairs {
		i := r.IntN(n)
		pairs = append(pairs, [2]int{i, (i + 1 + r.IntN(4)) % n}, [2]int{i, r.IntN(n)})
	}
	return pairs
}

// observe returns all that an object's trip shows, with edits on the way to the fields that are wanted.
func (s *search) observe(o object, isWanted func(schema.Path) bool) *roundTrip {
	t := s.travel(o, s.from, s.via)
	if !t.hasEnded() {
		t.observations = append(t.observations, s.edit(created(o), t.there, isWanted)...)
	}
	return t
}

// try notes each new problem that an object shows.
func (s *search) try(o object, by trigger) *roundTrip {
	set := by.route.Path()
	t := s.observe(o, func(path schema.Path) bool {
		s.edits[path.String()]++
		return set == nil || s.edits[path.String()] <= mostEdits
	})
	for _, seen := range t.observations {
		key := seen.key()
		// The field has been reached with a plain value, unless this one needs more than that.
		if seen.problem == unreachable && (!by.isVaried || strings.HasPrefix(seen.detail, reasonSetUp)) {
			s.skip(key, set, seen.detail)
		}
		if seen.problem == unreachable || !s.isNew(seen) {
			continue
		}
		s.found[key] = true
		minimal := example.Shrink(o, func(smaller object) bool {
			if smaller["kind"] == nil || smaller["apiVersion"] == nil || !hasName(smaller, o) || !s.from.source.Validate(smaller).Admitted() {
				return false
			}
			observations := s.observe(smaller, func(path schema.Path) bool { return seen.problem == Stale && slices.Equal(path, seen.path) }).observations
			i := slices.IndexFunc(observations, func(other observation) bool { return other.key() == key })
			if i >= 0 {
				seen = observations[i]
			}
			return i >= 0
		})
		f := s.finding(seen, minimal, by)
		if seen.isLoss() {
			s.found[findingKey{Lost, s.from, f.Path.String()}] = true
		}
		s.all = append(s.all, f)
	}
	return t
}

// skip notes a field that was not converted. Those that share a cause make one gap, at the path above them all.
func (s *search) skip(cause findingKey, path schema.Path, reason string) {
	if i, ok := s.gapOf[cause]; !ok {
		s.gapOf[cause], s.gaps = len(s.gaps), append(s.gaps, Gap{s.from.Version, path, reason})
	} else if _, isPair := s.tried[path.String()]; path != nil && !isPair {
		s.gaps[i].Path = commonPrefix(s.gaps[i].Path, path)
	}
}

func commonPrefix(a, b schema.Path) schema.Path {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

// hasName reports whether an object has the name and the namespace of another.
func hasName(o, other object) bool {
	a, _ := o["metadata"].(object)
	b, _ := other["metadata"].(object)
	return a["name"] == b["name"] && a["namespace"] == b["namespace"]
}

// culprit returns the path to which an error is put down: the field that was set if it is still needed, or else the one above it that is.
// For a full object it is the path above all that is left of it.
func (s *search) culprit(minimal object, set schema.Path) schema.Path {
	if set == nil {
		for i, d := range differences(minimal, s.from.whole(s.from.source.Example(0)), s.from.Schema, false) {
			if i == 0 {
				set = d.path
			}
			set = commonPrefix(set, d.path)
		}
		return set
	}
	var value any = minimal
	for i, step := range set {
		edge := s.from.source
		for _, above := range set[:i] {
			edge = edge.Edge(above).Child
		}
		var ok bool
		if value, ok = edge.Edge(step).Get(value); !ok {
			return set[:i]
		}
	}
	return set
}

// edit changes, and then removes, each field that a converted object has beyond the least one. It returns the edits that the way back undoes.
func (s *search) edit(original, there object, isWanted func(schema.Path) bool) (seen []observation) {
	plain := example.With(there, "metadata", original["metadata"])
	// Without an annotation of the conversion's, there is nothing to restore from.
	if len(differences(object{"m": plain["metadata"]}, object{"m": there["metadata"]}, nil, false)) == 0 {
		return nil
	}
	fields := slices.DeleteFunc(differences(there, s.base, s.via.Schema, false), func(d difference) bool {
		return d.value == nil || d.value == (present{}) || len(d.keys) != len(d.path) || !isWanted(d.path)
	})
	for i := 0; i < len(fields); i += 1 + len(fields)/mostEdits {
		field, source := fields[i], s.via.source
		for _, step := range field.path {
			source = source.Edge(step).Child
		}
		others := unlike(source, field.value)
		for _, value := range append(others[:min(len(others), 1)], nil) {
			// An edit that is lost without the annotation too is no matter of stale data.
			if s.undoes(there, field, value) && !s.undoes(plain, field, value) && s.via.source.Validate(edited(there, field.keys, value)).Admitted() {
				edit := "is changed to " + example.Encode(value)
				if value == nil {
					edit = "is removed"
				}
				seen = append(seen, observation{
					problem: Stale, in: s.via, path: field.path, value: example.Encode(field.value), source: s.via,
					detail: fmt.Sprintf("in %s it %s, and comes back from %s as it was", s.via.Name, edit, s.from.Name),
				})
			}
		}
	}
	return seen
}

// undoes reports whether an edit of a field is gone after a trip back and forth.
func (s *search) undoes(there object, field difference, value any) bool {
	changed := edited(there, field.keys, value).(object)
	back, _, failure := s.send(s.via.source.Store(changed).(object), s.via, s.from)
	if failure == nil {
		back, _, failure = s.send(s.from.source.Store(back).(object), s.from, s.via)
	}
	isBack := func(o object) bool { return valueAt(s.via.source.Store(o), field.keys) == field.value }
	if failure != nil || !isBack(back) {
		return false
	}
	// To Go, the edit may be only another spelling of the old value.
	kept, failure := s.convert(changed, s.via, s.via)
	return failure == nil && !isBack(kept)
}

// findings returns all, with one loss for a field of which every part is lost.
func (s *search) findings() (merged []Finding) {
	// kept holds the paths at and above each field that is not lost, and leaves counts the fields at and below each.
	kept, leaves := map[string]bool{}, map[string]int{}
	for _, r := range routes(s.from.source, nil, nil) {
		path := r.Path()
		for _, above := range prefixes(path) {
			leaves[above.String()]++
			kept[above.String()] = kept[above.String()] || !s.whollyLost[path.String()]
		}
	}
	said := map[string]bool{}
	for _, f := range s.all {
		if f.Problem == Lost {
			if top := slices.IndexFunc(prefixes(f.Path), func(p schema.Path) bool { return !kept[p.String()] && leaves[p.String()] > 1 }); top >= 0 {
				f.Path = f.Path[:top+1]
			}
			if said[f.Path.String()] {
				continue
			}
			said[f.Path.String()] = true
		}
		merged = append(merged, f)
	}
	return merged
}

func prefixes(path schema.Path) (all []schema.Path) {
	for i := range path {
		all = append(all, path[:i+1])
	}
	return all
}
