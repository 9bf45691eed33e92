package conventions

import (
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
)

type optionalOrRequiredOptions struct {
	PreferredOptionalMarker markerName `json:"preferredOptionalMarker" enum:"optional,kubebuilder:validation:Optional" help:"The marker for an optional field."`
	PreferredRequiredMarker markerName `json:"preferredRequiredMarker" enum:"required,kubebuilder:validation:Required" help:"The marker for a required field."`
}

func optionalOrRequired() *rule.Rule {
	return &rule.Rule{
		Name: "optionalorrequired", Default: true,
		Summary: "Every field, and no type, is marked either optional or required.",
		Reason:  "Without a marker, `omitempty` and the package decide, so a change to a struct tag changes the API.",
		Fix:     "Marks a field as the schema has it today, swaps a marker for the preferred one, and removes those on types.",
		Check: rule.With(optionalOrRequiredOptions{optional, required}, func(p *rule.Pass, o *optionalOrRequiredOptions) {
			for _, d := range p.Types {
				ms := marksOf(p.Type(d).Markers)
				for _, m := range slices.Concat(ms.optional(), ms.required()) {
					p.Report(rule.Fixed(rule.Finding(d.At, "type %s has +%s, which is only for fields", d.Name, m.Name), rule.RemoveMarker(m)))
				}
			}
			for f := range keyedFields(p) {
				o.check(p, f)
			}
		}),
	}
}

func (o *optionalOrRequiredOptions) check(p *rule.Pass, f field) {
	ms := f.marks()
	spelling := func(preferred string, spellings ...string) {
		others := slices.DeleteFunc(spellings, func(s string) bool { return s == preferred })
		if ms.has(others...) {
			p.Report(rule.Fixed(f.finding("should use +%s, not +%s", preferred, others[0]), prefer(ms, preferred, others, false)...))
		}
	}
	switch opt, req := ms.optional(), ms.required(); {
	case len(opt) > 0 && len(req) > 0:
		p.Report(f.finding("has both +%s and +%s", opt[0].Name, req[0].Name))
	case len(opt) > 0:
		spelling(o.PreferredOptionalMarker.String(), optional, kubebuilderOptional)
	case len(req) > 0:
		spelling(o.PreferredRequiredMarker.String(), required, kubebuilderRequired)
	default:
		d := f.finding("is marked neither optional nor required").WithHint("add +%s or +%s", o.PreferredOptionalMarker, o.PreferredRequiredMarker)
		p.Report(rule.Fixed(d, f.markAsIs(o.PreferredOptionalMarker.String(), o.PreferredRequiredMarker.String())...))
	}
}
