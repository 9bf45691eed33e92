package conventions

import (
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
)

type preferredMarkersOptions struct {
	Markers []preferredMarker `json:"markers" help:"The markers to prefer."`
}

type preferredMarker struct {
	config.Position
	PreferredIdentifier   markerName `json:"preferredIdentifier" required:"true" help:"The marker to use."`
	EquivalentIdentifiers []struct {
		Identifier markerName `json:"identifier" required:"true" help:"The name of a marker."`
	} `json:"equivalentIdentifiers" required:"true" help:"The markers that it replaces."`
}

func (pm preferredMarker) equivalents() (names []string) {
	for _, e := range pm.EquivalentIdentifiers {
		names = append(names, e.Identifier.String())
	}
	return names
}

// Validate refuses a marker in two places, whose fixes could go round in a circle.
func (o *preferredMarkersOptions) Validate(diags *diag.List) {
	names := nameSet{}
	for _, pm := range o.Markers {
		for _, name := range append(pm.equivalents(), pm.PreferredIdentifier.String()) {
			names.add(name, pm.At, diags)
		}
	}
}

func preferredMarkers() *rule.Rule {
	return &rule.Rule{
		Name:    "preferredmarkers",
		Summary: "Of several markers that mean the same, types and fields use the one that the options prefer.",
		Reason:  "Not every tool reads every spelling, and a search for one misses the others.",
		Fix:     "Swaps the marker and keeps its value, or removes it if the preferred one says the same.",
		Check: rule.With(preferredMarkersOptions{}, func(p *rule.Pass, o *preferredMarkersOptions) {
			for _, pm := range o.Markers {
				pm.check(p)
			}
		}),
	}
}

func (pm preferredMarker) check(p *rule.Pass) {
	preferred, others := pm.PreferredIdentifier.String(), pm.equivalents()
	for _, s := range subjects(p) {
		if found := slices.DeleteFunc(slices.Clone(others), func(name string) bool { return !s.own.has(name) }); len(found) > 0 {
			p.Report(rule.Fixed(s.finding("should use +%s, not %s", preferred, joinMarkers(found, "or")), prefer(s.own, preferred, others, s.isList)...))
		}
	}
}
