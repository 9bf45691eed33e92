package conventions

import (
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

func duplicateMarkers() *rule.Rule {
	return &rule.Rule{
		Name: "duplicatemarkers", Default: true,
		Summary: "No marker appears twice on a type, or on a field and its type.",
		Reason:  "Sooner or later somebody changes one copy and misses the other.",
		Fix:     "Removes the later copy, or that on the field.",
		Check: rule.Plain(func(p *rule.Pass) {
			for _, s := range subjects(p) {
				seen := map[string]bool{}
				for _, m := range s.inherited {
					// Such a marker does nothing on the type, so the field's is the one that counts.
					seen[m.Text] = m.Def == nil || m.Def.Scope&marker.OnType != 0
				}
				for _, m := range s.own {
					if seen[m.Text] {
						p.Report(rule.Fixed(s.finding("repeats +%s", m.Text), rule.RemoveMarker(m)))
					}
					seen[m.Text] = true
				}
			}
		}),
	}
}
