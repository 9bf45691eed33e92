package conventions

import (
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/project/config"
)

type forbiddenMarkersOptions struct {
	Markers []forbiddenMarker `json:"markers" help:"The markers to forbid."`
}

type forbiddenMarker struct {
	config.Position
	Identifier markerName     `json:"identifier" required:"true" help:"The name of the marker."`
	RuleSets   []attributeSet `json:"ruleSets" help:"If given, the marker is forbidden only where one of these fits."`
}

type attributeSet struct {
	Attributes []attribute `json:"attributes" required:"true" help:"The arguments that the marker must all have."`
}

type attribute struct {
	Name   string   `json:"name" help:"The name of the argument; none for the value after the marker's own =."`
	Values []string `json:"values" help:"If given, the argument must have one of these values."`
}

func (o *forbiddenMarkersOptions) Validate(diags *diag.List) {
	names := nameSet{}
	for _, m := range o.Markers {
		names.add(m.Identifier.String(), m.At, diags)
	}
}

func forbiddenMarkers() *rule.Rule {
	return &rule.Rule{
		Name:    "forbiddenmarkers",
		Summary: "No type or field has a marker that the options forbid.",
		Reason:  "A project may rule out what its clients or its oldest cluster cannot handle.",
		Fix:     "Removes the marker.",
		Check: rule.With(forbiddenMarkersOptions{}, func(p *rule.Pass, o *forbiddenMarkersOptions) {
			for _, m := range o.Markers {
				m.check(p)
			}
		}),
	}
}

func (fm forbiddenMarker) check(p *rule.Pass) {
	for _, s := range subjects(p) {
		for _, m := range s.own.where(fm.matches) {
			p.Report(rule.Fixed(s.finding("has +%s, which is forbidden", m.Text), rule.RemoveMarker(m)))
		}
		for _, m := range s.inherited.where(fm.matches) {
			p.Report(s.finding("has +%s from its type, which is forbidden", m.Text))
		}
	}
}

func (fm forbiddenMarker) matches(m *marker.Marker) bool {
	name := fm.Identifier.String()
	return m.Is(name) && (len(fm.RuleSets) == 0 || slices.ContainsFunc(fm.RuleSets, func(set attributeSet) bool { return set.fits(m.Attributes(name)) }))
}

func (set attributeSet) fits(given map[string]string) bool {
	return !slices.ContainsFunc(set.Attributes, func(a attribute) bool {
		value, ok := given[a.Name]
		return !ok || len(a.Values) > 0 && !slices.Contains(a.Values, value)
	})
}
