package conventions

import (
	"regexp"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
)

func noTimestamp() *rule.Rule {
	return &rule.Rule{
		Name: "notimestamp", Default: true,
		Summary: "The name of a field says Time, not Timestamp.",
		Reason:  "Kubernetes names a moment `somethingTime`, as in `lastTransitionTime`.",
		Fix:     "Renames the field.",
		Check: rule.Plain(func(p *rule.Pass) {
			pattern := regexp.MustCompile("(?i)(time)stamp")
			for f := range misnamed(p, pattern) {
				p.Report(rule.Fixed(f.finding("should say Time, not Timestamp"), f.rename(pattern, "$1")...))
			}
		}),
	}
}
