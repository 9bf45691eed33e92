package conventions

import "github.com/crdwright/crdwright/internal/check/lint/rule"

type requiredFieldsOptions struct {
	Pointers struct {
		Policy policy `json:"policy" enum:"SuggestFix,Warn" help:"What to do about a missing or needless pointer."`
	} `json:"pointers" help:"When a field is a pointer."`
	OmitEmpty omitEmptyOptions `json:"omitempty" help:"The omitempty option."`
	OmitZero  omitZeroOptions  `json:"omitzero" help:"The omitzero option."`
}

func requiredFields() *rule.Rule {
	var o requiredFieldsOptions
	o.Pointers.Policy, o.OmitEmpty.Policy, o.OmitZero.Policy = suggestFix, suggestFix, suggestFix
	return &rule.Rule{
		Name: "requiredfields", Default: true,
		Summary: "A required field is left out of the JSON when it is not set, and is a pointer just if its zero value is valid.",
		Reason:  "If Go always writes the field, a client that forgets it sends a zero, and the server never sees that it is missing.",
		Fix:     "Adds or removes the pointer, and adds `omitempty` or `omitzero`.",
		Check: rule.With(o, func(p *rule.Pass, o *requiredFieldsOptions) {
			c := presence{p, false, o.Pointers.Policy, o.OmitEmpty.Policy, o.OmitZero.Policy}
			for f := range keyedFields(p) {
				// The two rules would undo each other's fixes on a field that has both markers.
				if ms := f.marks(); len(ms.required()) > 0 && len(ms.optional()) == 0 {
					c.check(f)
				}
			}
		}),
	}
}
