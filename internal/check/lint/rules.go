// Package lint drives the rules: it chooses them, runs them, and drops the findings that the user has
// excluded. The command line and the golangci-lint plugin both go through it.
package lint

import (
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/check/lint/conventions"
	"github.com/crdwright/crdwright/internal/check/lint/generatorrules"
	"github.com/crdwright/crdwright/internal/check/lint/markerscope"
	"github.com/crdwright/crdwright/internal/check/lint/roundtrip"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
)

// A Group is rules of one purpose.
type Group struct {
	Title, About string
	Rules        []*rule.Rule
	// Guarantees is set for the rules behind the promise that the generators pass. They check generated files too.
	Guarantees bool
}

// Groups returns the table of all rules.
func Groups() []Group {
	return []Group{{
		Title: "Markers and generators", Guarantees: true,
		About: "These are the checks that the generators make on the source, with the API server's own validation of the CRDs.",
		Rules: append([]*rule.Rule{markerscope.Rule()}, generatorrules.Rules()...),
	}, {
		Title: "Go and the schema",
		About: "Values that one side writes or admits, and the other cannot take.",
		Rules: slices.Concat(
			roundtrip.Rules(),
			[]*rule.Rule{roundtrip.IntegerRange()},
		),
	}, {
		Title: "API conventions",
		About: "The rules of kube-api-linter, under its names and with its options.",
		Rules: conventions.Rules(),
	}, {
		Title: "More conventions",
		About: "Kubernetes API conventions for which kube-api-linter has no rule. A `*` in its settings does not enable them.",
		Rules: conventions.Additions(),
	}}
}

// Rules returns all rules, sorted by name.
func Rules() []*rule.Rule {
	var rules []*rule.Rule
	for _, g := range Groups() {
		rules = append(rules, g.Rules...)
	}
	slices.SortFunc(rules, func(a, b *rule.Rule) int { return strings.Compare(a.Name, b.Name) })
	return rules
}

// Names returns the names of rules.
func Names(rules []*rule.Rule) []string {
	names := make([]string, len(rules))
	for i, r := range rules {
		names[i] = r.Name
	}
	return names
}

// GeneratorNames returns those of the rules that stand for a warning or an error of the generators.
func GeneratorNames() (names []string) {
	for _, g := range Groups() {
		if g.Guarantees {
			names = append(names, Names(g.Rules)...)
		}
	}
	return names
}

var bugNames = sync.OnceValue(func() []string { return Names(slices.DeleteFunc(Rules(), func(r *rule.Rule) bool { return !r.Bug })) })

// isBug reports whether a name is that of a rule for bugs. kube-api-linter has none of those.
func isBug(name string) bool { return slices.Contains(bugNames(), name) }
