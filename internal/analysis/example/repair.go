package example

import (
	"regexp"
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// A vocabulary is what a schema's own rules and patterns mention. It steers the search for values that they admit.
type vocabulary struct {
	names           map[string]bool
	texts, patterns []string
	numbers         []float64
}

func (u *Source) words() *vocabulary {
	if u.vocabulary == nil {
		u.vocabulary = &vocabulary{names: map[string]bool{}}
		u.vocabulary.add(u.Schema, false)
	}
	return u.vocabulary
}

// maxSteeringRules bounds the rules of one schema whose words are tried. Each word is held against all rules, so the time would be quadratic.
const maxSteeringRules = 100

// add reads a schema. inLogic is set below allOf, anyOf, oneOf and not, whose properties are conditions.
func (v *vocabulary) add(s *schema.Node, inLogic bool) {
	if s.Pattern != "" {
		v.patterns = append(v.patterns, s.Pattern)
	}
	for _, rule := range s.Rules[:min(len(s.Rules), maxSteeringRules)] {
		v.addRule(rule.Rule)
	}
	for _, junctor := range s.Junctors() {
		v.add(junctor, true)
	}
	if !inLogic {
		return
	}
	for _, name := range s.Required {
		v.names[name] = true
	}
	for _, p := range s.Properties {
		v.names[p.Name] = true
	}
	for _, member := range s.Enum {
		if member.Kind == jsonval.String {
			v.texts = append(v.texts, member.Text)
		}
	}
	for _, bound := range []*float64{s.Minimum, s.Maximum} {
		if bound != nil {
			v.numbers = append(v.numbers, *bound, *bound+1, *bound-1)
		}
	}
}

func (v *vocabulary) addRule(rule string) {
	m := celrule.MentionsOf(rule)
	for _, name := range m.Fields {
		v.names[name] = true
	}
	for _, text := range m.Strings {
		if !slices.Contains(v.texts, text) {
			v.texts = append(v.texts, text)
		}
	}
	v.patterns = append(v.patterns, m.Patterns...)
	for _, n := range m.Numbers {
		v.numbers = append(v.numbers, n, n+1, n-1)
	}
}

// repairBudget is the number of values that one repair may have checked.
const repairBudget = 500

// Repair edits a value until the source admits it, taking up the attempt with the fewest refusals first.
// The value at the end of the pinned path stays. If it fails, it returns the value as it was.
func (u *Source) Repair(value any, pinned []*Edge) (repaired any, ok bool) {
	if u.isTooLarge() {
		return value, false
	}
	type attempt struct {
		value    any
		refusals int
	}
	refusals := func(value any) int {
		o := u.Validate(value)
		if o.ByRules {
			return len(o.Refusals)
		}
		// The rules are not even asked until the keywords are met.
		return 100 * len(o.Refusals)
	}
	queue := []attempt{{value, refusals(value)}}
	if queue[0].refusals == 0 {
		return value, true
	}
	seen := map[string]bool{Encode(value): true}
	for len(queue) > 0 && len(seen) < repairBudget {
		from := queue[0]
		queue = queue[1:]
		for _, edited := range u.edits(from.value, pinned, nil, 0) {
			text := Encode(edited)
			if seen[text] || len(seen) >= repairBudget {
				continue
			}
			seen[text] = true
			next := attempt{edited, refusals(edited)}
			if next.refusals == 0 {
				return edited, true
			}
			queue = append(queue, next)
			if next.refusals < from.refusals {
				break
			}
		}
		slices.SortStableFunc(queue, func(a, b attempt) int { return a.refusals - b.refusals })
	}
	return value, false
}

// edits returns the values that differ from one in a single place which the enclosing rules mention.
func (u *Source) edits(value any, pinned []*Edge, enclosing []*vocabulary, depth int) (edited []any) {
	enclosing = append(slices.Clip(enclosing), u.words())
	o, _ := value.(object)
	var deeper []any
	for _, e := range u.Edges {
		isPinned := len(pinned) > 0 && pinned[0] == e
		child, present := e.Get(value)
		mentioned := e.Kind != schema.KeyStep || slices.ContainsFunc(enclosing, func(v *vocabulary) bool { return v.names[e.Name] })
		if !mentioned && u.Schema.MaxProperties == nil || isPinned && len(pinned) == 1 {
			continue
		}
		var below []*Edge
		if isPinned {
			below = pinned[1:]
		} else {
			if present && o != nil && !u.Schema.Requires(e.Name) {
				edited = append(edited, Without(o, e.Name))
			}
			for _, other := range e.Child.alternatives(enclosing) {
				edited = append(edited, e.Put(value, other))
			}
		}
		if present && depth < 6 {
			for _, other := range e.Child.edits(child, below, enclosing, depth+1) {
				deeper = append(deeper, e.Put(value, other))
			}
		}
	}
	if list, ok := value.([]any); ok && u.Items != nil && mayGrow(list, enclosing...) {
		edited = append(edited, append(slices.Clip(list), u.element().Child.Example(len(list))))
	}
	for _, text := range u.words().texts {
		if u.Resource != nil && u.words().names["metadata"] && objectName.MatchString(text) {
			edited = append(edited, With(o, "metadata", object{"name": text}))
		}
	}
	return append(edited, deeper...)
}

// mayGrow reports whether a longer list is worth trying: it is short, or a rule mentions a number that it has not passed.
func mayGrow(list []any, enclosing ...*vocabulary) bool {
	const short = 5
	return len(list) > 0 && (len(list) < short || slices.ContainsFunc(enclosing, func(v *vocabulary) bool {
		return slices.ContainsFunc(v.numbers, func(n float64) bool { return n > float64(len(list)) })
	}))
}

var objectName = regexp.MustCompile(`^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`)

// alternatives returns a source's examples, and the literals of outer rules that it admits.
func (u *Source) alternatives(enclosing []*vocabulary) []any {
	values := slices.Clip(u.Examples())
	if u.isContainer() || len(u.Schema.Enum) > 0 {
		return values
	}
	literals := &admittedSet{source: u, seen: map[string]bool{}}
	for _, v := range enclosing {
		for _, text := range v.texts {
			literals.offer(text)
		}
		for _, n := range v.numbers {
			literals.offer(int64(n))
		}
	}
	return append(values, literals.kept...)
}
