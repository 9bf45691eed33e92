package conventions

import (
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project/config"
)

type dependentTagsOptions struct {
	Rules []dependency `json:"rules" help:"The markers that need others."`
}

type dependency struct {
	config.Position
	Identifier markerName   `json:"identifier" required:"true" help:"The marker that needs others."`
	Type       string       `json:"type" required:"true" enum:"All,Any" help:"Whether it needs all of them, or one."`
	DependsOn  []markerName `json:"dependsOn" required:"true" help:"The markers that it needs."`
}

func (o *dependentTagsOptions) Validate(diags *diag.List) {
	for _, d := range o.Rules {
		if len(d.DependsOn) == 0 {
			diags.Add(badOption(d.At, "+%s depends on nothing", d.Identifier).WithHint("list markers under dependsOn"))
		}
	}
}

func dependentTags() *rule.Rule {
	return &rule.Rule{
		Name:    "dependenttags",
		Summary: "A field with a marker also has those that the options say it depends on.",
		Reason:  "Where two generators each read their own marker, one without the other makes their validation differ.",
		Check: rule.With(dependentTagsOptions{}, func(p *rule.Pass, o *dependentTagsOptions) {
			for _, d := range o.Rules {
				d.check(p)
			}
		}),
	}
}

func (d dependency) check(p *rule.Pass) {
	for f := range fields(p, model.Keyed, model.Promoted) {
		if !f.subject().all().has(d.Identifier.String()) {
			continue
		}
		ms := f.value().marks
		missing := slices.DeleteFunc(plainNames(d.DependsOn), func(name string) bool { return ms.has(name) })
		if d.Type == "All" && len(missing) > 0 {
			p.Report(f.finding("has +%s, and so needs %s", d.Identifier, joinMarkers(missing, "and")))
		} else if len(missing) == len(d.DependsOn) {
			p.Report(f.finding("has +%s, and so needs %s", d.Identifier, joinMarkers(missing, "or")))
		}
	}
}
