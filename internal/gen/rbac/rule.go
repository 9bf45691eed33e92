package rbac

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// A ruleField is one of the lists of a rule.
type ruleField int

// The parts, in the order in which they decide where a rule stands.
const (
	groups ruleField = iota
	resources
	names
	urls
	verbs
	parts
)

// arguments holds the marker's name for each part.
var arguments = [parts]string{"groups", "resources", "resourceNames", "urls", "verbs"}

// A rule allows every combination of the entries of its lists, which are sorted sets.
type rule struct {
	lists [parts][]string
	// at is the first marker that went into the rule.
	at diag.Range
}

func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// rulesOf returns a marker as one rule for each of its resources.
func rulesOf(m *marker.Marker) []rule {
	r := rule{at: m.At}
	for p := range parts {
		list := m.Arg(arguments[p]).Strings()
		for i := range list {
			if p == groups && list[i] == "core" {
				list[i] = ""
			}
		}
		r.lists[p] = union(list)
	}
	all := r.lists[resources]
	if len(all) == 0 {
		return []rule{r}
	}
	rules := make([]rule, len(all))
	for i := range all {
		rules[i] = r
		rules[i].lists[resources] = all[i : i+1]
	}
	return rules
}

// without formats all parts of a rule but one. The separators give controller-gen's order of rules.
func (r rule) without(omit ruleField) string {
	var texts []string
	for p := range parts {
		if p != omit {
			texts = append(texts, strings.Join(r.lists[p], "&"))
		}
	}
	return strings.Join(texts, " + ")
}

// condense merges rules that differ in one part only, which changes no permission, and sorts them.
func condense(rules []rule, diags *diag.List) []rule {
	for _, p := range []ruleField{verbs, resources, groups, urls} {
		rules = dropRivals(merge(rules, p), diags)
	}
	slices.SortFunc(rules, func(a, b rule) int { return strings.Compare(a.without(verbs), b.without(verbs)) })
	return rules
}

func merge(rules []rule, p ruleField) []rule {
	var merged []rule
	index := map[string]int{}
	for _, r := range rules {
		key := r.without(p)
		if i, ok := index[key]; ok {
			merged[i].lists[p] = union(merged[i].lists[p], r.lists[p])
		} else {
			index[key], merged = len(merged), append(merged, r)
		}
	}
	return merged
}

// dropRivals keeps the first of the rules that merging has left equal but for their verbs.
// controller-gen keeps one of them at random, so to keep both would grant more than it does.
func dropRivals(rules []rule, diags *diag.List) []rule {
	first := map[string]rule{}
	return slices.DeleteFunc(rules, func(r rule) bool {
		key := r.without(verbs)
		rival, lost := first[key]
		if !lost {
			first[key] = r
			return false
		}
		missing := slices.DeleteFunc(slices.Clone(r.lists[verbs]), func(v string) bool {
			return slices.Contains(rival.lists[verbs], v) || slices.Contains(rival.lists[verbs], "*")
		})
		if len(missing) > 0 {
			line, _ := rival.at.Position()
			diags.Add(diag.Warnf(r.at, "rbac", "%s is not granted: this rule and the one of %s:%d merge into rivals, of which controller-gen keeps one at random",
				strings.Join(missing, ";"), filepath.Base(rival.at.Path()), line).
				WithHint("write one marker for each group and each URL"))
		}
		return true
	})
}
