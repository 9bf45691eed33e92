package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/conventions"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
)

// A gist is what a golangci exclusion means whose text quotes kube-api-linter, and so matches no message of ours.
// Of "nomaps: Spec.Gates should not use a map", it is the rule nomaps and the field Spec.Gates.
type gist struct {
	rules []string
	// names must each match a finding's type, its field, or "Type.Field".
	names []*regexp.Regexp
}

// gistOf returns nil unless a pattern names a field, and with it a rule or a type. Less could hide other findings.
func gistOf(pattern string, in *rule.Input) *gist {
	g, words := &gist{rules: Names(conventions.Rules())}, strings.Fields(pattern)
	hasField, isNarrow := false, false
	for i, word := range words {
		if name := strings.TrimSuffix(word, ":"); i == 0 && slices.Contains(g.rules, name) {
			g.rules, isNarrow = []string{name}, true
		}
		r, err := regexp.Compile("^(?:" + word + ")$")
		if err != nil || word == strings.ToLower(word) {
			continue
		}
		var isType, isField, isBoth bool
		for _, f := range in.Fields {
			isType, isField, isBoth = isType || r.MatchString(f.Owner.Name), isField || r.MatchString(f.Name), isBoth || r.MatchString(f.String())
		}
		if isType || isField || isBoth {
			g.names = append(g.names, r)
			hasField, isNarrow = hasField || isField || isBoth && !isType, isNarrow || !isField
		}
	}
	if !hasField || !isNarrow {
		return nil
	}
	return g
}

func (g *gist) matches(d diag.Diagnostic, in *rule.Input) bool {
	if g == nil || !slices.Contains(g.rules, d.Name) {
		return false
	}
	subject := in.Subject(d.Range)
	typ, field, _ := strings.Cut(subject, ".")
	return !slices.ContainsFunc(g.names, func(r *regexp.Regexp) bool { return !slices.ContainsFunc([]string{subject, typ, field}, r.MatchString) })
}
