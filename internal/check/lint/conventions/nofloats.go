package conventions

import "github.com/crdwright/crdwright/internal/check/lint/rule"

func noFloats() *rule.Rule {
	return &rule.Rule{
		Name: "nofloats", Default: true,
		Summary: "No field is a `float32` or `float64`.",
		Reason:  "Languages round and print floats differently, so a value may change on its way through a client.",
		Check: rule.Plain(func(p *rule.Pass) {
			reportParts(p, isBasic("float32", "float64"), "use an integer of a smaller unit, or resource.Quantity")
		}),
	}
}
