// Package generatorrules makes a lint rule of each thing that a generator reports.
// The rules run the generators' own code, so the two cannot disagree.
package generatorrules

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
)

// Rules returns the rules. The diagnostics named markerscope are left to the rule of that name.
func Rules() []*rule.Rule {
	var rules []*rule.Rule
	names := append(diag.InSource.List(), "markerscope")
	for _, entry := range diag.InSource {
		rules = append(rules, &rule.Rule{
			Name: entry.Name, Summary: entry.Summary, Reason: entry.Reason, Default: true,
			// Whether to have floats is a policy.
			Bug: entry.Name != api.NameFloat,
			Check: rule.Plain(func(p *rule.Pass) {
				report(p, Diagnostics(p.Input, entry.Name))
				switch entry.Name {
				// The API server's validation costs more than all else together.
				case "celcost", "serverrefusal":
					report(p, named(rule.Shared(p.Input, askServer), entry.Name))
				// These are also sought in the API types that no kind uses.
				case "bounds", "malformedmarker", "markervalue", "unknownmarker":
					report(p, named(rule.Shared(p.Input, checkTypes), entry.Name))
				}
			}),
		})
	}
	return append(rules, &rule.Rule{
		Name: "generator", Default: true, Bug: true, Summary: "The generators have nothing else to report.",
		Reason: "It holds the problems that have no rule of their own, such as one with the configuration.",
		Check: rule.Plain(func(p *rule.Pass) {
			for _, d := range rule.Shared(p.Input, runDry) {
				if !slices.Contains(names, d.Name) {
					p.Report(About(d, p.Subject(d.Range)))
				}
			}
		}),
	})
}
