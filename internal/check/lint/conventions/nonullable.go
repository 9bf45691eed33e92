package conventions

import "github.com/crdwright/crdwright/internal/check/lint/rule"

func noNullable() *rule.Rule {
	return &rule.Rule{
		Name: "nonullable", Default: true,
		Summary: "No type or field is `+nullable`.",
		Reason:  "Protobuf and most clients cannot tell null from a missing field, and a merge patch reads null as an order to delete.",
		Fix:     "Removes the marker.",
		Check:   rule.Plain(forbiddenMarker{Identifier: "nullable"}.check),
	}
}
