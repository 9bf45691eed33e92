package ranges

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/golang/marker"
)

// FromTags returns the range that a field's +k8s:minimum and +k8s:maximum enforce however the feature gates are set.
// A tag that is wrapped as alpha enforces nothing.
func FromTags(markers marker.Set) Range {
	return Range{
		Min: loosest(markers, marker.TagMinimum, func(a, b int64) bool { return a > b }),
		Max: loosest(markers, marker.TagMaximum, func(a, b int64) bool { return a < b }),
	}
}

// A gatedBound holds while each of its gates is in the given state.
type gatedBound struct {
	value int64
	when  []gateState
}

type gateState struct {
	gate string
	on   bool
}

// maxGates bounds the settings that are tried, which double with each gate.
const maxGates = 10

// loosest returns the weakest bound over all settings of the gates, or nil if one of them leaves the field unbounded.
func loosest(markers marker.Set, tag *marker.Def, tighter func(a, b int64) bool) *int64 {
	var bounds []gatedBound
	var gates []string
	for _, m := range markers {
		if b, ok := unwrap(m, tag); ok {
			bounds = append(bounds, b)
			for _, s := range b.when {
				if !slices.Contains(gates, s.gate) {
					gates = append(gates, s.gate)
				}
			}
		}
	}
	if len(gates) > maxGates {
		return nil
	}
	var union *int64
	for setting := range 1 << len(gates) {
		unmet := func(s gateState) bool { return s.on != (setting>>slices.Index(gates, s.gate)&1 == 1) }
		var bound *int64
		for _, b := range bounds {
			if !slices.ContainsFunc(b.when, unmet) && (bound == nil || tighter(b.value, *bound)) {
				bound = &b.value
			}
		}
		if bound == nil {
			return nil
		}
		if union == nil || tighter(*union, *bound) {
			union = bound
		}
	}
	return union
}

func unwrap(m *marker.Marker, tag *marker.Def) (b gatedBound, ok bool) {
	for ; m != nil && m.IsEffective(); m = m.Inner {
		switch m.Name {
		case tag.Name:
			b.value = m.Value.Int64()
			return b, float64(b.value) == m.Value.Float64()
		case "k8s:ifEnabled", "k8s:ifDisabled":
			b.when = append(b.when, gateState{strings.Trim(m.Params, `" `), m.Name == "k8s:ifEnabled"})
		case "k8s:beta":
		default:
			return b, false
		}
	}
	return b, false
}
