package conventions

import (
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project/config"
)

type conflictingMarkersOptions struct {
	Conflicts []conflict `json:"conflicts" help:"The conflicts to look for."`
}

type conflict struct {
	config.Position
	Name        string         `json:"name" required:"true" help:"A name that no other conflict has."`
	Sets        [][]markerName `json:"sets" required:"true" help:"Two or more lists of markers. A field may have markers of only one."`
	Description string         `json:"description" required:"true" help:"Why the markers conflict, for the message."`
}

func (o *conflictingMarkersOptions) Validate(diags *diag.List) {
	names := nameSet{}
	for _, c := range o.Conflicts {
		names.add(c.Name, c.At, diags)
		if len(c.Sets) < 2 || slices.ContainsFunc(c.Sets, func(set []markerName) bool { return len(set) == 0 }) {
			diags.Add(badOption(c.At, "the conflict %s needs two or more sets, none of them empty", c.Name))
		}
		markers := nameSet{}
		for _, name := range slices.Concat(c.Sets...) {
			markers.add(name.String(), c.At, diags)
		}
	}
}

func conflictingMarkers() *rule.Rule {
	return &rule.Rule{
		Name:    "conflictingmarkers",
		Summary: "A field has no markers that the options declare to exclude each other.",
		Reason:  "When markers disagree, each tool picks its own winner.",
		Check: rule.With(conflictingMarkersOptions{}, func(p *rule.Pass, o *conflictingMarkersOptions) {
			for _, c := range o.Conflicts {
				c.check(p)
			}
		}),
	}
}

func (c conflict) check(p *rule.Pass) {
	for f := range fields(p, model.Keyed, model.Promoted) {
		ms := f.subject().all()
		var found []string
		for _, set := range c.Sets {
			if i := slices.IndexFunc(set, func(n markerName) bool { return ms.has(n.String()) }); i >= 0 {
				found = append(found, set[i].String())
			}
		}
		if len(found) > 1 {
			p.Report(f.finding("has %s, which conflict (%s): %s", joinMarkers(found, "and"), c.Name, c.Description))
		}
	}
}
