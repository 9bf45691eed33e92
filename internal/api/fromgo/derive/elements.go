package derive

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// applyNested applies the markers that the keywords of one layer do not settle: those for the elements of a list
// or a map, and the tags of declarative validation. They come last, so that a tag only ever tightens a marker.
func (b *Builder) applyNested(t markedNode, s declaration) {
	for _, m := range s.markers {
		if !m.IsEffective() || m.Def.AllScopes()&s.scope == 0 || m.Def.Tag == nil && m.Inner == nil {
			continue
		}
		s.added = b.isAdded(m)
		if m.Def == marker.ForEachValue || m.Def == marker.ForEachKey || s.isOwn() && onlyValidationGenReads(m, s.scope) {
			b.applyHeld(t, s, m)
		}
	}
}

// applyHeld applies a marker to a value, following wrappers to the elements that they name.
func (b *Builder) applyHeld(t markedNode, s declaration, m *marker.Marker) {
	switch {
	case m.Def.Tag != nil:
		if b.dialect.appliesTags() {
			b.applyTag(t, s, m)
		}
	case !b.fits(t, s, m, m.Def):
	case m.Def == marker.ForEachValue:
		b.applyToValues(t, s, m.Inner)
	case m.Def == marker.ForEachKey:
		b.applyToKeys(t, s, m.Inner, false)
	default:
		b.applyOne(&t, s, m, m.Def, nil)
	}
}

// applyToValues applies a marker to the items of a list, or to the values of a map.
func (b *Builder) applyToValues(t markedNode, s declaration, m *marker.Marker) {
	element := markedNode{draft: t.values, subject: "a value of " + t.subject}
	switch inherited := t.find(func(l *draft) bool { return l.values != nil || l.valueLayer != nil }); {
	case t.kinds()&marker.List != 0:
		element = b.itemsOf(t.draft, declaration{name: t.subject})
	case t.values != nil:
	case inherited == t.draft:
		element.draft = t.valueLayer
	default:
		t.valueLayer = over(cmp.Or(inherited.valueLayer, inherited.values, new(draft)))
		t.valueLayer.findings = nil
		element.draft = t.valueLayer
	}
	b.applyHeld(element, s, m)
	t.note(element.findings...)
}

// applyToKeys turns a marker for the keys of a map into a CEL rule, since a CRD has no schema for keys.
func (b *Builder) applyToKeys(t markedNode, s declaration, m *marker.Marker, inTag bool) {
	for m.Def == marker.TagBeta && m.Inner.Def != nil {
		m = m.Inner
	}
	if m.Def.Tag != nil && (!b.dialect.appliesTags() || statesNothing(m)) {
		return
	}
	c, ok := constraintOf(m, "k")
	if !ok || !m.Def.Fits(marker.String) {
		b.reportAt(t.draft, s, diag.Warnf(m.At, nameIgnored, "+%s does not reach the keys of %s", m.Name, t.subject).
			WithHint("check them with a CEL rule of the form self.all(k, ...)"))
		return
	}
	var conditions []string
	if c.MinLength != nil {
		conditions = append(conditions, fmt.Sprintf("size(k) >= %d", *c.MinLength))
	}
	if c.MaxLength != nil {
		conditions = append(conditions, fmt.Sprintf("size(k) <= %d", *c.MaxLength))
	}
	if len(c.Enum) > 0 {
		var members []string
		for _, v := range c.Enum {
			members = append(members, strconv.Quote(v.Text))
		}
		conditions = append(conditions, "k in ["+strings.Join(members, ", ")+"]")
	}
	for _, pattern := range c.patterns {
		conditions = append(conditions, "k.matches("+strconv.Quote(pattern)+")")
	}
	if c.condition != "" {
		conditions = append(conditions, c.condition)
	}
	if len(conditions) == 0 {
		return
	}
	demand := "each key must " + c.demand
	rule := schema.Rule{Rule: "self.all(k, " + strings.Join(conditions, " && ") + ")", Message: demand + " " + c.operand, At: m.At}
	if inTag || m.Def.Tag != nil {
		rule.Addition = demand
	}
	b.addRule(t.draft, rule)
}

// addRule gives a layer a rule that crdwright has written.
func (b *Builder) addRule(d *draft, rule schema.Rule) {
	b.addsRules = b.addsRules || rule.Addition != ""
	d.Rules = append(slices.Clip(d.Rules), rule)
}

// AddsRules reports whether any schema so far has a rule that is an addition.
func (b *Builder) AddsRules() bool { return b.addsRules }

// checkKept reports a name in a field's keepFields marker that its struct does not have.
func (b *Builder) checkKept(d *draft, f *model.Field, s declaration) {
	m := s.markers.Last(marker.KeepFields)
	if m == nil {
		return
	}
	s.added = b.isAdded(m)
	t := f.Type().Deref()
	for i := 0; i < maxDepth && t.Underlying().Elem != nil; i++ {
		t = t.Underlying().Elem.Deref()
	}
	var keys []string
	if t.ID() == knowntype.ObjectMeta {
		keys = metaFields
	} else if !isKnown(t) {
		for _, member := range t.Members() {
			keys = append(keys, member.Key)
		}
	}
	for _, name := range m.Value.Strings() {
		if !slices.Contains(keys, name) {
			hint := "remove the marker; it is for a struct, or for a list or a map of structs"
			if len(keys) > 0 {
				hint = "use JSON names; its fields are " + strings.Join(keys, ", ")
			}
			b.reportAt(d, s, diag.Errorf(m.At, nameValue, "%s has no field %q to keep", t, name).WithHint("%s", hint))
		}
	}
}
