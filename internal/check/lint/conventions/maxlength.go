package conventions

import (
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

func maxLength() *rule.Rule {
	return &rule.Rule{
		Name:    "maxlength",
		Summary: "Every string and list has an upper bound.",
		Reason:  "The server estimates the cost of a CEL rule from these bounds, and without them assumes the largest request. A bound cannot be added once longer values are stored.",
		Check: rule.Plain(func(p *rule.Pass) {
			checkBounds(p, "upper", func(v value) *marker.Def {
				switch {
				case v.isFreeText() && v.Flattened().MaxLength == nil:
					return marker.MaxLength
				case v.kind == listKind && v.Flattened().MaxItems == nil:
					return marker.MaxItems
				}
				return nil
			})
		}),
	}
}
