package conventions

import (
	"regexp"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
)

func noPhase() *rule.Rule {
	return &rule.Rule{
		Name: "nophase", Default: true,
		Summary: "No field is named for a phase.",
		Reason:  "Clients treat the phases as a closed state machine, so a new one breaks them. Conditions can be added freely.",
		Check: rule.Plain(func(p *rule.Pass) {
			for f := range misnamed(p, regexp.MustCompile("(?i)phase")) {
				p.Report(f.finding("is named for a phase").WithHint("report the state in conditions"))
			}
		}),
	}
}
