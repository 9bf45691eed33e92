package conventions

import "github.com/crdwright/crdwright/internal/check/lint/rule"

type optionalFieldsOptions struct {
	Pointers struct {
		Preference string `json:"preference" enum:"Always,WhenRequired" help:"Whether every optional field is a pointer, or only one whose zero value is valid."`
		Policy     policy `json:"policy" enum:"SuggestFix,Warn" help:"What to do about a missing or needless pointer."`
	} `json:"pointers" help:"When a field is a pointer."`
	OmitEmpty omitEmptyOptions `json:"omitempty" help:"The omitempty option."`
	OmitZero  omitZeroOptions  `json:"omitzero" help:"The omitzero option."`
}

func optionalFields() *rule.Rule {
	var o optionalFieldsOptions
	o.Pointers.Preference, o.Pointers.Policy, o.OmitEmpty.Policy, o.OmitZero.Policy = "Always", suggestFix, suggestFix, suggestFix
	return &rule.Rule{
		Name: "optionalfields", Default: true,
		Summary: "An optional field is a pointer, and is left out of the JSON when it is not set.",
		Reason:  "Otherwise a Go client cannot tell a value that the user chose from one that nobody set, and writes zeros into fields that it never meant to own.",
		Fix:     "Adds or removes the pointer, and adds `omitempty` or `omitzero`.",
		Check: rule.With(o, func(p *rule.Pass, o *optionalFieldsOptions) {
			c := presence{p, o.Pointers.Preference == "Always", o.Pointers.Policy, o.OmitEmpty.Policy, o.OmitZero.Policy}
			for f := range keyedFields(p) {
				if len(f.marks().optional()) > 0 {
					c.check(f)
				}
			}
		}),
	}
}
