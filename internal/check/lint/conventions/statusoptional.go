package conventions

import (
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/model"
)

type statusOptionalOptions struct {
	PreferredOptionalMarker markerName `json:"preferredOptionalMarker" enum:"optional,kubebuilder:validation:Optional,k8s:optional" help:"The marker that a fix writes."`
}

func statusOptional() *rule.Rule {
	return &rule.Rule{
		Name:    "statusoptional",
		Summary: "Every field of a status is optional.",
		Reason:  "Controllers fill in a status piece by piece, and a required field would make each of them write it.",
		Fix:     "Marks the field optional, unless it is marked required.",
		Check: rule.With(statusOptionalOptions{optional}, func(p *rule.Pass, o *statusOptionalOptions) {
			inStatus := statusFields(p)
			for f := range keyedFields(p) {
				if ms := f.marks(); inStatus[f.Field] && len(ms.optional()) == 0 {
					p.Report(rule.Fixed(f.finding("is part of a status, so it should be marked optional"),
						f.mark(o.PreferredOptionalMarker.String(), ms.required())...))
				}
			}
		}),
	}
}

type statusSet map[*model.Field]bool

// statusFields returns the fields that are a key of an object named status.
func statusFields(p *rule.Pass) statusSet {
	return rule.Shared(p.Input, func(*rule.Input) statusSet {
		found := statusSet{}
		for f := range keyedFields(p) {
			if f.Key() != "status" {
				continue
			}
			if v := f.value(); v.kind == structKind {
				for _, m := range v.under.Members() {
					found[m.Field] = true
				}
			}
		}
		return found
	})
}
