package reference

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/gen/docs/prose"
)

// This file says what depends on a feature gate.

func gateFlags(gates []string) (flags []Flag) {
	for _, gate := range gates {
		flags = append(flags, Flag{"gated", "needs the gate " + gate})
	}
	return flags
}

// gatesOf returns the gates that a part of a schema needs: a property or a value of its enum.
func gatesOf(n *schema.Node, part schema.GateNote) (gates []string) {
	for _, note := range n.Origin.Gates {
		if note.Marker == "" && note.Property == part.Property && note.Value == part.Value && !slices.Contains(gates, note.Gate) {
			gates = append(gates, note.Gate)
		}
	}
	return gates
}

// addConditions adds the markers that apply only while a gate is on, or only while it is off.
func (l *factList) addConditions(n *schema.Node) {
	for _, note := range n.Origin.Gates {
		if note.Marker != "" {
			l.add(choose(note.WhileOff, "Without", "With")+" the gate "+note.Gate, prose.Code(strings.TrimPrefix(note.Marker, "kubebuilder:validation:")))
		}
	}
}
