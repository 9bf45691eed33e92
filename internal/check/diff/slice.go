package diff

import (
	"maps"
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// wideObject is the number of properties from which the search for an example leaves out those that have no bearing on it.
// Each validation takes time with the width of the object, so a change to every property would take time with its square.
const wideObject = 48

// maxSlicedRules bounds the rules on the way, on both sides together, since each slice compiles them again.
const maxSlicedRules = 8

// searchFor returns the searcher for a query, and a function that makes a whole object of one that it finds.
//
// If no schema on the way to a value ties its properties together, the server validates each on its own. The search can then
// use a slice of the schemas, which has only the properties on that way and those that its rules name.
// The required others are added to its result.
func (v *versionPair) searchFor(r compare.Trail, t *exampleQuery) (s *searcher, complete func(object) object) {
	whole, asIs := v.search(), func(o object) object { return o }
	if whole == nil || scaleOf(v.old) != nil || scaleOf(v.new) != nil {
		return whole, asIs
	}
	path := r.Path
	if t.pruned != nil {
		path = path.With(*t.pruned)
	} else if t.constraint != nil && t.constraint.Keyword == prove.KeywordRequired {
		path = path.With(schema.Key(t.constraint.Value))
	}
	roots := compare.Pair{Old: v.validatedSchema(v.old), New: v.validatedSchema(v.new)}
	levels := whole.independentLevels(roots, path)
	if !slices.ContainsFunc(levels, func(l level) bool { return max(len(l.Old.Properties), len(l.New.Properties)) >= wideObject }) {
		return whole, asIs
	}
	return v.newSearcher(sliceOf(levels)), func(o object) object {
		if o == nil {
			return nil
		}
		return withRequired(o, levels).(object)
	}
}

// A level is a list, a map or an object whose members are validated each on its own, and the step that is taken from it.
type level struct {
	compare.Pair
	step schema.Step
	// kept are the properties that the slice has. required has a valid value for each that the old schema requires.
	kept     []string
	required object
}

// declared returns the schema that a node has for a step, or nil.
func declared(n *schema.Node, step schema.Step) *schema.Node {
	return n.Lookup(schema.Path{step})
}

// independentLevels follows a path for as long as no schema on it ties its members together.
func (s *searcher) independentLevels(n compare.Pair, path schema.Path) (levels []level) {
	ties := func(n *schema.Node, step schema.Step) bool {
		return n == nil || len(n.Enum)+len(n.Junctors()) > 0 || n.MinProperties != nil || n.MaxProperties != nil ||
			n.PreserveUnknownFields || n.EmbeddedResource || n.AllowsAdditional != nil ||
			(n.AdditionalProperties != nil) != (step.Kind == schema.ValuesStep) || (n.Items != nil) != (step.Kind == schema.ItemsStep)
	}
	source, kept := s.root, []string{"apiVersion", "kind", "metadata"}
	var named []string
	rules, depth := 0, len(path)
	for i, step := range path {
		if source == nil || ties(n.Old, step) || ties(n.New, step) {
			break
		}
		for _, side := range []*schema.Node{n.Old, n.New} {
			for _, rule := range side.Rules {
				mentions := celrule.MentionsOf(rule.Rule)
				rules, named = rules+1, slices.Concat(named, mentions.Fields, mentions.Strings)
				// An object that a rule takes whole must stay whole.
				for depth > i && prove.ReadsAround(side, rule.Rule, path[i:depth]) {
					depth--
				}
			}
		}
		if i >= depth || rules > maxSlicedRules {
			break
		}
		l := level{Pair: n, step: step, kept: slices.Concat(kept, named, []string{step.Name})}
		if step.Kind == schema.KeyStep {
			l.required = s.requiredOf(source)
			if l.required == nil {
				break
			}
		}
		levels, kept = append(levels, l), slices.Concat(n.Old.ListMapKeys, n.New.ListMapKeys)
		source, n = childOf(source, step), compare.Pair{Old: declared(n.Old, step), New: declared(n.New, step)}
	}
	return levels
}

// requiredOf returns values for the required properties of an object, which an update may also leave as they are. It is nil if there are none such.
func (s *searcher) requiredOf(source *example.Source) object {
	if required, ok := s.required[source]; ok {
		return required
	}
	required := object{}
	for _, name := range source.Schema.Required {
		child := childOf(source, schema.Key(name))
		var outcome kube.Outcome
		if child != nil {
			outcome = child.Validate(child.Example(0))
		}
		if child == nil || !outcome.Admitted() || len(outcome.Pruned) > 0 || !child.RulesAdmitUpdate(outcome.Stored, outcome.Stored) {
			required = nil
			break
		}
		if child.Schema.Default == nil {
			required[name] = child.Example(0)
		}
	}
	s.required[source] = required
	return required
}

// sliceOf returns the schemas of the first level, without the properties that the levels do not keep.
func sliceOf(levels []level) compare.Pair {
	l := levels[0]
	below := compare.Pair{Old: declared(l.Old, l.step), New: declared(l.New, l.step)}
	if len(levels) > 1 {
		below = sliceOf(levels[1:])
	}
	slice := func(n, child *schema.Node) *schema.Node {
		sliced := new(*n)
		switch l.step.Kind {
		case schema.ItemsStep:
			sliced.Items = child
		case schema.ValuesStep:
			sliced.AdditionalProperties = child
		default:
			sliced.Properties, sliced.Required = nil, nil
			for _, name := range slices.Compact(slices.Sorted(slices.Values(l.kept))) {
				if property := n.Property(name); property != nil {
					sliced = sliced.With(name, property)
				}
				if n.Requires(name) {
					sliced.Required = append(sliced.Required, name)
				}
			}
			if child != nil {
				sliced = sliced.With(l.step.Name, child)
			}
		}
		return sliced
	}
	return compare.Pair{Old: slice(l.Old, below.Old), New: slice(l.New, below.New)}
}

// withRequired returns a value of a slice with the required properties that the slice has left out.
func withRequired(value any, levels []level) any {
	if len(levels) == 0 {
		return value
	}
	l := levels[0]
	switch value := value.(type) {
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = withRequired(item, levels[1:])
		}
		return list
	case object:
		o := make(object, len(l.required)+len(value))
		maps.Copy(o, l.required)
		for _, name := range l.kept {
			delete(o, name)
		}
		for key, member := range value {
			o[key] = member
			if l.step.Kind == schema.ValuesStep || key == l.step.Name {
				o[key] = withRequired(member, levels[1:])
			}
		}
		return o
	}
	return value
}
