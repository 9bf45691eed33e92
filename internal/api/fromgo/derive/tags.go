package derive

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// onlyValidationGenReads reports whether a marker is a tag of declarative validation that controller-gen passes over where it stands.
func onlyValidationGenReads(m *marker.Marker, on marker.Scope) bool {
	return m.IsEffective() && m.Def.Tag != nil && m.Def.Tag.Scope&on != 0 && (m.Def.Generator == "" || m.Def.Scope&on == 0)
}

// statesNothing reports whether a tag leaves validation-gen itself with nothing to enforce.
func statesNothing(m *marker.Marker) bool {
	silent := []string{"k8s:alpha", "k8s:optional", "k8s:opaqueType", "k8s:customValidation", "k8s:customUnique", "k8s:modeDiscriminator"}
	return slices.Contains(silent, m.Name) || strings.HasPrefix(m.Name, "k8s:validate")
}

// A constraint is what one marker or tag asks of a value.
type constraint struct {
	schema.Keywords
	patterns []string
	// condition is a CEL expression, for what keywords cannot say.
	condition string
	// demand and operand follow "must" in a message, as in "have a length of at most" and "63".
	demand, operand string
}

// constraintOf returns what a marker asks of a value that has a name in CEL. It reports false if a CRD cannot say that.
func constraintOf(m *marker.Marker, name string) (c constraint, ok bool) {
	c.operand = m.Value.String()
	def := cmp.Or(m.Def.Twin, m.Def)
	switch def {
	case marker.MinLength:
		c.demand = "have a length of at least"
	case marker.MaxLength:
		c.demand = "have a length of at most"
	case marker.Enum:
		c.demand = "be one of"
	case marker.Pattern:
		c.demand, c.patterns = "match", []string{m.Value.Text}
		return c, true
	case marker.TagMinimum, marker.TagMaximum, marker.TagMaxItems, marker.MinItems, marker.MinProperties, marker.MaxProperties:
	case marker.TagMaxBytes:
		c.demand, c.MaxLength = "have a length in bytes of at most", new(m.Value.Int64())
		c.condition = fmt.Sprintf("size(bytes(%s)) <= %s", name, m.Value)
		return c, true
	case marker.TagNotEqual:
		// The tag's string is in quotes, and its integer or boolean is not.
		_, written, _ := strings.Cut(m.Text, "=")
		c.demand, c.operand = "not be", m.Value.Text
		if strings.ContainsAny(written, "\"`") || !neqLiteral().MatchString(c.operand) {
			c.operand = strconv.Quote(m.Value.Text)
		}
		c.condition = name + " != " + c.operand
		return c, true
	case marker.TagFormatName:
		format, known := marker.TagFormats[m.Value.Text]
		c.demand, c.operand, c.patterns = "have the format", m.Value.Text, format.Patterns
		if format.MaxLength > 0 {
			c.MaxLength = &format.MaxLength
		}
		if format.Condition != "" {
			c.condition = fmt.Sprintf(format.Condition, name)
		}
		return c, known
	default:
		return c, false
	}
	def.Effect(&c.Keywords, m)
	return c, true
}

var neqLiteral = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(true|false|-?\d+)$`) })

// applyTag gives a value the constraint that a tag of declarative validation states, or warns that a CRD does not get it.
func (b *Builder) applyTag(t markedNode, s declaration, m *marker.Marker) {
	// A condition that is still there is not met.
	if statesNothing(m) || m.IsCondition() {
		return
	}
	if kinds := m.Def.Tag.KindsFor(m); kinds != 0 && kinds&t.kinds() == 0 {
		hint := "remove it"
		if sibling := cmp.Or(m.Def.Twin, m.Def).Sibling(t.kinds()); sibling != nil && t.kinds() != marker.Struct {
			hint = fmt.Sprintf("use +k8s:%s=%s", sibling.Keyword, m.Value)
		}
		b.reportAt(t.draft, s, diag.Warnf(m.At, nameScope, "%s", marker.Mismatch("+"+m.Name, kinds, t.subject, t.kinds())).WithHint("%s", hint))
		return
	}
	c, ok := constraintOf(m, "self")
	switch {
	case m.Inner != nil && (m.Inner.Def == nil || m.Inner.Def.Tag == nil):
		b.reportAt(t.draft, s, diag.Warnf(m.At, nameIgnored,
			"+%s has no effect, because +%s is not a tag of declarative validation", m.Name, m.Inner.Name).
			WithHint("correct its name"))
	case m.Def == marker.TagBeta:
		b.applyTag(t, s, m.Inner)
	case m.Def.Tag.Reach == marker.EachValue:
		b.applyToValues(t, s, m.Inner)
	case m.Def.Tag.Reach == marker.EachKey:
		b.applyToKeys(t, s, m.Inner, true)
	case ok:
		if m.Def == marker.TagMinimum || m.Def == marker.TagMaximum {
			b.reportAt(t.draft, s, checkBound(t, s, m, m.Def)...)
		}
		b.tighten(t.draft, c, m.At)
	default:
		b.reportAt(t.draft, s, checkUnexpressed(t, s, m)...)
	}
}

// tighten adds a constraint to those that a layer has.
func (b *Builder) tighten(d *draft, c constraint, at diag.Range) {
	mark := func(def *marker.Def, isSet bool) {
		if isSet {
			d.origin.Marks = append(d.origin.Marks, schema.Mark{Keyword: def.Keyword, At: at})
		}
	}
	if c.Minimum != nil && (d.Minimum == nil || *c.Minimum > *d.Minimum) {
		d.Minimum, d.ExclusiveMinimum = c.Minimum, d.ExclusiveMinimum && d.Minimum == nil
		mark(marker.Minimum, true)
	}
	if c.Maximum != nil && (d.Maximum == nil || *c.Maximum < *d.Maximum) {
		d.Maximum, d.ExclusiveMaximum = c.Maximum, d.ExclusiveMaximum && d.Maximum == nil
		mark(marker.Maximum, true)
	}
	stated := &draft{Keywords: c.Keywords}
	for _, count := range counts {
		*count.of(d) = tighter(*count.of(d), *count.of(stated), count.pick)
		mark(count.def, *count.of(stated) != nil)
	}
	for _, pattern := range c.patterns {
		if pattern != d.Pattern {
			d.addPattern(pattern)
		}
	}
	mark(marker.Pattern, len(c.patterns) > 0)
	if c.condition != "" {
		demand := "must " + c.demand
		b.addRule(d, schema.Rule{Rule: c.condition, Message: demand + " " + c.operand, Addition: demand, At: at})
	}
}

// checkUnexpressed warns about a tag that does not reach the CRD, unless the source states the constraint in another way too.
func checkUnexpressed(t markedNode, s declaration, m *marker.Marker) []diag.Diagnostic {
	d := diag.Warnf(m.At, nameIgnored, "+%s does not reach the CRD", m.Text)
	_, isRequired := statedPresence(s.markers)
	switch {
	case m.Def == marker.TagFormatName:
		return one(d.WithHint("the formats are %s", strings.Join(slices.Sorted(maps.Keys(marker.TagFormats)), ", ")))
	case m.Def == marker.TagRequired && isRequired, m.Def.Keyword != "" && m.Def != marker.TagImmutable && t.states(m.Def.Keyword):
		return nil
	case m.Def.Generator == marker.CRD && t.subject == s.name && m.Def.Scope&s.scope != 0:
		if s.markers.Has(m.Def) {
			return nil
		}
		return one(d.WithHint("to have the API server enforce it, add +%s on a line of its own", m.Text))
	case m.Name == "k8s:unique" && t.states(marker.ListType.Keyword) && t.merged().ListType == m.Value.Text:
		return nil
	}
	return one(d.WithHint("state the constraint with a CEL rule, and remove the tag or accept this warning"))
}

// states reports whether a marker on the layer, or on a type below it, sets a keyword.
func (d *draft) states(keyword string) bool { return d.origin.Stated(keyword) || d.inherits(keyword) }
