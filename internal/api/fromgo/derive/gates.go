package derive

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// This file leaves out what depends on a feature gate that is off, and notes in each schema what depends on any.

// HasGates reports whether any schema so far depends on a feature gate.
func (b *Builder) HasGates() bool { return b.hasGates }

// KindMarkers returns the markers of a kind, as the gates and the overrides leave them.
func (b *Builder) KindMarkers(decl *model.Decl) marker.Set {
	defer b.enter(b.scopeOfKind(decl))()
	return b.markersOf(decl)
}

// noteGate keeps a note only of what is missing, unless all gates are on. Then the schema stands for all variants.
func (b *Builder) noteGate(d *draft, note schema.GateNote) {
	b.hasGates = true
	if note.IsMissing || b.options.Gates.All {
		d.origin.Gates = append(d.origin.Gates, note)
	}
}

// gatesOf returns the gates that a field needs: its own, and those of the type that it holds, itself or as its elements.
func (b *Builder) gatesOf(f *model.Field, below overrideScope) []string {
	gates := f.Markers.Needed()
	defer b.enter(below)()
	t := f.Type()
	for range maxDepth {
		if t.Decl != nil {
			gates = append(gates, b.markersOf(t.Decl).Needed()...)
		}
		if t.Decl != nil && !t.Decl.IsStruct {
			t = t.RHS()
		} else if t = t.Elem; t == nil {
			break
		}
	}
	return gates
}

// isGatedOff notes in the draft of a struct which gates a field needs, and reports whether one of them is off.
func (b *Builder) isGatedOff(d *draft, f *model.Field, below overrideScope) bool {
	gates := b.gatesOf(f, below)
	if len(gates) == 0 {
		return false
	}
	keys := []string{f.Key()}
	if f.Role() == model.Promoted {
		keys = nil
		for _, m := range f.Type().Deref().Members() {
			keys = append(keys, m.Key)
		}
	}
	for _, gate := range slices.Compact(slices.Sorted(slices.Values(gates))) {
		for _, key := range keys {
			b.noteGate(d, schema.GateNote{Gate: gate, Property: key, IsMissing: !b.options.Gates.IsOn(gate)})
		}
	}
	return !b.options.Gates.AllOn(gates)
}

// noteConditions notes the markers of a declaration that stand inside a condition, whether or not it is met.
func (b *Builder) noteConditions(d *draft, s declaration) {
	for _, m := range s.markers {
		written := m.Outermost()
		held := written.Unconditional()
		if held == written || held.Def == nil || held.Def.Generator != marker.CRD && held.Def.Tag == nil {
			continue
		}
		for c := written; c != held && b.options.Gates.Reads(c, s.pkg.Own); c = c.Inner {
			b.hasGates = true
			if held.Def != marker.Paragraph && held.Def != marker.Gate {
				b.noteGate(d, schema.GateNote{Gate: c.Gates()[0], Marker: held.Text, WhileOff: c.Def == marker.IfDisabled})
			}
		}
	}
}

// docOf returns a description with the paragraphs that apply. With all gates on it has every paragraph, and each says when it applies.
func (b *Builder) docOf(notes model.Notes) string {
	if notes.DocUnder == nil {
		return notes.Doc
	}
	return notes.DocUnder(func(condition *marker.Marker) (prefix string, isKept bool) {
		if !b.options.Gates.All {
			return "", b.options.Gates.Holds(condition)
		}
		for c := condition; c.IsCondition(); c = c.Inner {
			prefix += map[*marker.Def]string{marker.IfEnabled: "With", marker.IfDisabled: "Without"}[c.Def] + " the gate " + c.Gates()[0] + ": "
		}
		return prefix, true
	})
}

// gateEnum takes out of the enum that a marker has just set the values of the constants whose gate is off.
func (b *Builder) gateEnum(t *markedNode, s declaration, m *marker.Marker, decl *model.Decl) {
	if decl == nil && s.typ != nil {
		held := s.typ.Deref()
		if m.Def.Each != nil && held.Underlying().Elem != nil {
			held = held.Underlying().Elem.Deref()
		}
		decl = held.Decl
	}
	if decl == nil || len(t.Enum) == 0 || !decl.Pkg.MayHaveGates() {
		return
	}
	var gone, kept []jsonval.Value
	for _, c := range decl.Constants() {
		value, ok := c.JSON()
		if !ok || !slices.ContainsFunc(t.Enum, value.Equal) {
			continue
		}
		gates := b.gatesOfConstant(c)
		for _, gate := range gates {
			b.noteGate(t.draft, schema.GateNote{Gate: gate, Value: value.Text, IsMissing: !b.options.Gates.IsOn(gate)})
		}
		if b.options.Gates.AllOn(gates) {
			kept = append(kept, value)
		} else {
			gone = append(gone, value)
		}
	}
	left := slices.DeleteFunc(slices.Clone(t.Enum), func(v jsonval.Value) bool {
		return slices.ContainsFunc(gone, v.Equal) && !slices.ContainsFunc(kept, v.Equal)
	})
	if len(left) == 0 {
		// An empty enum would admit any value.
		b.reportAt(t.draft, s, diag.Errorf(m.At, nameValue, "every value of %s needs a gate that is off", t.subject).
			WithHint("mark the type %s with +%s=%s, so that its fields are left out too", decl.Name, marker.Gate.Name, t.origin.Gates[0].Gate))
		return
	}
	t.Enum = left
}

// gatesOfConstant also reads Kubernetes' own form, +k8s:ifDisabled(GATE)=+k8s:enumExclude.
func (b *Builder) gatesOfConstant(c *model.Const) []string {
	gates := b.options.Gates.Resolve(c.Markers, c.Pkg.Own).Needed()
	for m := range c.Markers.All(marker.IfDisabled) {
		if m.Inner.Def == marker.TagEnumExclude && b.options.Gates.Reads(m, c.Pkg.Own) {
			gates = append(gates, m.Gates()...)
		}
	}
	return gates
}

// withoutGatedFields returns a marker that lists fields, less those whose gate is off. It returns nil if none is left.
func withoutGatedFields(t markedNode, m *marker.Marker) *marker.Marker {
	names := slices.DeleteFunc(m.Value.Strings(), t.merged().origin.LacksByGate)
	switch len(names) {
	case len(m.Value.Items):
		return m
	case 0:
		return nil
	}
	m = new(*m)
	m.Value = jsonval.Strs(names)
	return m
}
