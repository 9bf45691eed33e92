package conventions

import (
	"fmt"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/project/config"
)

type uniqueMarkersOptions struct {
	CustomMarkers []uniqueMarker `json:"customMarkers" help:"More markers that may appear only once."`
}

type uniqueMarker struct {
	config.Position
	Identifier markerName `json:"identifier" required:"true" help:"The name of the marker."`
	Attributes []string   `json:"attributes" help:"Arguments by whose values two such markers may differ."`
}

func (o *uniqueMarkersOptions) Validate(diags *diag.List) {
	names := nameSet{}
	for _, m := range o.CustomMarkers {
		names.add(m.Identifier.String(), m.At, diags)
	}
}

func uniqueMarkers() *rule.Rule {
	return &rule.Rule{
		Name: "uniquemarkers", Default: true,
		Summary: "A marker that gives one value appears only once on a type, or on a field and its type.",
		Reason:  "A reader cannot tell which of two values holds.",
		Check: rule.With(uniqueMarkersOptions{}, func(p *rule.Pass, o *uniqueMarkersOptions) {
			for _, s := range subjects(p) {
				seen := map[string]bool{}
				for _, m := range s.inherited {
					seen[o.identity(m)] = true
				}
				for _, m := range s.own {
					id := o.identity(m)
					if id != "" && seen[id] {
						p.Report(s.finding("has +%s more than once", id).WithHint("keep one, here or on the type"))
					}
					seen[id] = true
				}
			}
		}),
	}
}

// identity returns what two markers share if only one of them may stand, or "" if any number may.
func (o *uniqueMarkersOptions) identity(m *marker.Marker) string {
	for _, custom := range o.CustomMarkers {
		if name := custom.Identifier.String(); m.Is(name) {
			return withAttributes(m, name, custom.Attributes...)
		}
	}
	switch d := m.Def; {
	case strings.HasSuffix(m.Name, ":XValidation"):
		return withAttributes(m, m.Name, "rule")
	case d == nil || d.Repeats || d.Value == nil || m.Params != "":
		return ""
	case strings.HasPrefix(d.Name, validation) || strings.HasPrefix(d.Name, "k8s:") && d.Generator != marker.Object ||
		d == marker.Default || d == marker.JSONDefault || d == marker.Example:
		return d.Name
	}
	return ""
}

func withAttributes(m *marker.Marker, name string, attributes ...string) string {
	given, separator := m.Attributes(name), ":"
	for _, a := range attributes {
		name, separator = fmt.Sprintf("%s%s%s=%q", name, separator, a, given[a]), ","
	}
	return name
}
