package conventions

import (
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

func minLength() *rule.Rule {
	return &rule.Rule{
		Name:    "minlength",
		Summary: "Every string, list and map has a lower bound, and so has a struct without required fields.",
		Reason:  "Go clients rarely keep an empty value apart from a missing one. A bound of 0 says that the empty value is meant to be valid.",
		Check: rule.Plain(func(p *rule.Pass) {
			checkBounds(p, "lower", func(v value) *marker.Def {
				switch {
				case v.isFreeText() && v.Flattened().MinLength == nil:
					return marker.MinLength
				case v.kind == listKind && v.Flattened().MinItems == nil:
					return marker.MinItems
				case v.Flattened().MinProperties != nil:
				case v.kind == mapKind, v.kind == structKind && !v.isMetadata() && !v.hasRequired() && !v.needsOneOf():
					return marker.MinProperties
				}
				return nil
			})
		}),
	}
}
