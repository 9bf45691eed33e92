package conventions

import "github.com/crdwright/crdwright/internal/check/lint/rule"

func noBools() *rule.Rule {
	return &rule.Rule{
		Name:    "nobools",
		Summary: "No field is a `bool`.",
		Reason:  "A choice of two often gains a third, and a bool cannot grow.",
		Check: rule.Plain(func(p *rule.Pass) {
			reportParts(p, isBasic("bool"), "use a string type with an enum that names each choice")
		}),
	}
}
