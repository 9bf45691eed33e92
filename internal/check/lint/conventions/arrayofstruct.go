package conventions

import (
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

func arrayOfStruct() *rule.Rule {
	return &rule.Rule{
		Name: "arrayofstruct", Default: true,
		Summary: "The structs in a list have a required field.",
		Reason:  "If every field is optional, one `-` too many in YAML splits an item into two that are both valid, and that mean something else.",
		Check: rule.Plain(func(p *rule.Pass) {
			for f := range keyedFields(p) {
				v := f.value()
				if item, ok := v.item(); ok && item.kind == structKind && item.isOwn() && !item.hasRequired() && !item.needsOneOf() {
					p.Report(f.finding("is a list of %s, which has no required field", v.under.Elem).
						WithHint("mark a field of it +required, or give it +%s", marker.ExactlyOneOf.Name))
				}
			}
		}),
	}
}
