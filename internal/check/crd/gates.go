package crd

import (
	"fmt"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// gateHint returns the way out if the server refuses a rule, a default or a list's keys for naming what a gate has removed, or else "".
func gateHint(k *api.Kind, r kube.Refusal) (hint string) {
	if r.Field != "" || r.Version == nil {
		return ""
	}
	trail := locations(r.Version, r.Path)
	refused := trail[len(trail)-1].node
	mentions := func(note schema.GateNote) bool {
		escaped, _ := celrule.Escape(note.Property)
		switch {
		case r.Cause == kube.UndefinedField:
			return note.Property != "" && strings.Contains(r.Detail, "'"+escaped+"'")
		case r.Keyword == "default" && refused.Default != nil:
			return strings.Contains(refused.Default.String(), fmt.Sprintf("%q", note.Property+note.Value))
		}
		return r.Keyword == marker.ListMapKey.Keyword && note.Property != "" && strings.Contains(strings.Join(refused.ListMapKeys, " "), note.Property)
	}
	refused.Walk(func(_ schema.Path, n *schema.Node) bool {
		for _, note := range n.Origin.Gates {
			if hint == "" && note.IsMissing && mentions(note) {
				hint = fmt.Sprintf("%s needs the gate %s, which is off in the variant %s; start this marker with +%s(%[2]s)=",
					note.Property+note.Value, note.Gate, k.Variant, marker.IfEnabled.Name)
			}
		}
		return hint == ""
	})
	return hint
}
