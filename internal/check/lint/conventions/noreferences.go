package conventions

import (
	"regexp"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
)

type noReferencesOptions struct {
	Policy string `json:"policy" enum:"PreferAbbreviatedReference,NoReferences" help:"Whether Ref and Refs pass."`
}

func noReferences() *rule.Rule {
	return &rule.Rule{
		Name: "noreferences", Default: true,
		Summary: "The name of a field starts or ends with Ref, not Reference.",
		Reason:  "Kubernetes names a reference `somethingRef`, as in `secretRef`.",
		Fix:     "Renames the field, unless the policy is `NoReferences`.",
		Check: rule.With(noReferencesOptions{"PreferAbbreviatedReference"}, func(p *rule.Pass, o *noReferencesOptions) {
			if o.Policy == "NoReferences" {
				for f := range misnamed(p, regexp.MustCompile(`^[Rr]ef(erence)?s?([A-Z0-9]|$)|Ref(erence)?s?$`)) {
					p.Report(f.finding("says in its name that it is a reference").WithHint("name it for what it refers to"))
				}
				return
			}
			pattern := regexp.MustCompile(`^([Rr]ef)erence(s?(?:[A-Z0-9]|$))|(Ref)erence(s?)$`)
			for f := range misnamed(p, pattern) {
				p.Report(rule.Fixed(f.finding("should say Ref, not Reference"), f.rename(pattern, "$1$2$3$4")...))
			}
		}),
	}
}
