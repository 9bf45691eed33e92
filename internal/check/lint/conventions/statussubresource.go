package conventions

import (
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

func statusSubresource() *rule.Rule {
	return &rule.Rule{
		Name:    "statussubresource",
		Summary: "A root object has the status subresource if, and only if, it has a status.",
		Reason:  "Without the subresource, whoever may change the spec may change the status, each change of status raises the generation, and `Status().Update` fails.",
		Fix:     "Adds the marker.",
		Check: rule.Plain(func(p *rule.Pass) {
			for _, d := range p.Types {
				if root := d.Markers.First(marker.ObjectRoot); root != nil && root.Value.IsTrue() && d.Named().Underlying().Kind == model.Struct {
					checkSubresource(p, d)
				}
			}
		}),
	}
}

func checkSubresource(p *rule.Pass, d *model.Decl) {
	hasStatus := slices.ContainsFunc(d.Named().Members(), func(m model.Member) bool {
		return m.Key == "status" && !fieldValue(p.Input, m.Field).isScalar()
	})
	switch name, marked := marker.Status.Name, d.Markers.Has(marker.Status); {
	case hasStatus && !marked:
		p.Report(rule.Fixed(rule.Finding(d.At, "type %s has a status, but no +%s", d.Name, name), rule.AddMarker(d.At, name)))
	case marked && !hasStatus:
		p.Report(rule.Finding(d.At, "type %s has +%s, but no status", d.Name, name))
	}
}
