package conventions

import "github.com/crdwright/crdwright/internal/check/lint/rule"

func defaultOrRequired() *rule.Rule {
	return &rule.Rule{
		Name: "defaultorrequired", Default: true,
		Summary: "A required field has no default.",
		Reason:  "The server fills in defaults before it validates, so the field is never missing, while clients and documentation still demand it.",
		Check: rule.Plain(conflict{
			Name:        "default or required",
			Sets:        [][]markerName{{plainDefault, kubebuilderDefault}, {required, kubebuilderRequired, tagRequired}},
			Description: "a field with a default is never missing",
		}.check),
	}
}
