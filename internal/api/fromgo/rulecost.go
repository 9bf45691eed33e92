package fromgo

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/kube"
)

// dropCostlyAdditions takes out of a kind each rule that crdwright has added and that a supported API server finds too costly.
// The server would otherwise reject a CRD that it accepts from controller-gen.
func dropCostlyAdditions(k *api.Kind) {
	for k.IsWhole() {
		costly := costlyAdditions(k)
		if len(costly) == 0 {
			return
		}
		for _, c := range costly {
			isOwnComparison := func(r schema.Rule) bool { return r.Addition == "" && strings.Contains(r.Rule, "quantity(") }
			isReplaced := slices.ContainsFunc(c.Version.Schema.Lookup(c.Path).Rules, isOwnComparison)
			c.Version.Schema = c.Version.Schema.WithoutRule(c.Path, c.rule.Rule)
			if c.rule.At.IsValid() && !isReplaced {
				k.Problems = k.Problems.Add(c.warning())
			}
		}
	}
}

// A costlyRule is an added rule with the server's refusal of it.
type costlyRule struct {
	kube.Refusal
	rule schema.Rule
}

// costlyAdditions returns the added rules that cost too much by themselves. If no rule does, and the sum of
// all is too high, it returns one that adds much to the sum, since to drop that one may be enough.
func costlyAdditions(k *api.Kind) []costlyRule {
	refusals := kube.Oldest.CheckCRDs([]*api.Kind{k})[0]
	cause := kube.TotalCost
	if slices.ContainsFunc(refusals, func(r kube.Refusal) bool { return r.Cause == kube.RuleCost }) {
		cause = kube.RuleCost
	}
	var costly []costlyRule
	for _, r := range refusals {
		if r.Cause != cause || r.Version == nil || r.Keyword != kube.KeywordRules {
			continue
		}
		if rules := r.Version.Schema.Lookup(r.Path).Rules; r.Index < len(rules) && rules[r.Index].Addition != "" {
			costly = append(costly, costlyRule{r, rules[r.Index]})
		}
	}
	if cause == kube.TotalCost {
		return costly[:min(len(costly), 1)]
	}
	return costly
}

func (c costlyRule) warning() diag.Diagnostic {
	d := diag.Warnf(c.rule.At, "ignoredmarker", "the API server does not check %q at %s, because the CEL rule for it would cost too much",
		c.rule.Message, c.Path)
	if c.Version.Schema.Lookup(c.Path).IntOrString {
		return d.WithHint("it holds only for a bare integer; bound the lists and maps around the quantity so that it occurs at most 7 times\n"+
			"or, for Kubernetes 1.34 and later, bound them less tightly and add the rule yourself: %s", c.rule.Rule)
	}
	return d.WithHint("give the lists and maps there a MaxItems or MaxProperties, and a string a MaxLength")
}
