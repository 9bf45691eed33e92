package conventions

import (
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/model"
)

func noDurations() *rule.Rule {
	return &rule.Rule{
		Name: "nodurations", Default: true,
		Summary: "No field is a `time.Duration` or `metav1.Duration`.",
		Reason:  "Clients in every other language would have to copy Go's syntax for durations, or count in nanoseconds.",
		Check: rule.Plain(func(p *rule.Pass) {
			isDuration := func(t *model.Type) bool { return t.Is("time", "Duration") || t.Is(metaV1, "Duration") }
			reportParts(p, isDuration, "use an integer with the unit in its name, such as timeoutSeconds")
		}),
	}
}
