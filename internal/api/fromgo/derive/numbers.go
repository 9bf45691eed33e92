package derive

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// A bound travels as a float64, and the API server converts it to an int64 whenever the value is a whole number.
// Nor does it hold for a string. This file makes up for that, or warns.

// ruleHint returns the advice to replace a marker with a CEL rule.
func ruleHint(t markedNode, s declaration, m *marker.Marker, rule string) string {
	if m.Def.Each != nil {
		return fmt.Sprintf("replace it with +%s:rule=%q", marker.Builtin.ForItems(marker.XValidation).Name, rule)
	}
	if t.subject != s.name {
		return fmt.Sprintf("replace it with +%s=+%s:rule=%q", marker.ForEachValue.Name, marker.XValidation.Name, rule)
	}
	return fmt.Sprintf("replace it with +%s:rule=%q", marker.XValidation.Name, rule)
}

// writtenValue returns the text after a marker's "=".
func writtenValue(m *marker.Marker) string {
	_, text, _ := strings.Cut(m.Text, "=")
	text, _, _ = strings.Cut(strings.TrimSpace(text), " ")
	return text
}

// comparison returns the operator by which a value must compare with a marker's bound, or "" if the marker is no bound.
func comparison(def *marker.Def, s declaration) string {
	isSet := func(flag *marker.Def) bool {
		if def.Each != nil {
			flag = marker.Builtin.ForItems(flag)
		}
		return slices.ContainsFunc(s.markers, func(m *marker.Marker) bool {
			for m.Def == marker.ForEachValue && m.Inner != nil {
				m = m.Inner
			}
			return m.Def == flag && m.Value.IsTrue()
		})
	}
	switch {
	case def.Keyword == marker.Minimum.Keyword && isSet(marker.ExclusiveMinimum):
		return ">"
	case def.Keyword == marker.Minimum.Keyword:
		return ">="
	case def.Keyword == marker.Maximum.Keyword && isSet(marker.ExclusiveMaximum):
		return "<"
	case def.Keyword == marker.Maximum.Keyword:
		return "<="
	}
	return ""
}

// unitHint returns the advice for a bound on a duration or a quantity that the marker cannot state, or "".
func unitHint(t markedNode, s declaration, m *marker.Marker) string {
	operator, bound := comparison(m.Def, s), strings.Trim(writtenValue(m), `"`)
	if operator == "" {
		return ""
	}
	decoder := cmp.Or(t.leaf, &leaf{}).name
	if t.find(func(l *draft) bool { return l.Format != "" }).Format == "duration" {
		decoder = knowntype.Duration
	}
	if m.Err == nil && decoder == knowntype.Duration {
		bound += "s"
	}
	if decoder != knowntype.Duration && decoder != knowntype.Quantity || !regexp.MustCompile(knowntype.Pattern(decoder)).MatchString(bound) {
		return ""
	}
	if decoder == knowntype.Duration {
		return ruleHint(t, s, m, fmt.Sprintf("duration(self) %s duration('%s')", operator, bound))
	}
	return ruleHint(t, s, m, knowntype.QuantityComparison(operator, bound))
}

// checkConversion warns about a number in a marker that is another by the time the API server uses it.
func checkConversion(t markedNode, s declaration, m *marker.Marker, def *marker.Def) []diag.Diagnostic {
	v, operator := m.Value.Float64(), comparison(m.Def, s)
	warn := func(rule, format string, args ...any) []diag.Diagnostic {
		return one(diag.Warnf(m.At, nameBounds, format, args...).WithHint("%s", ruleHint(t, s, m, rule)))
	}
	isFloat, isWhole := t.schemaType() == schema.Number, v == math.Trunc(v)
	written, isInteger := new(big.Int).SetString(writtenValue(m), 10)
	switch {
	case def == marker.MultipleOf && t.isIntOrString():
		return one(diag.Warnf(m.At, nameIgnored, "MultipleOf does not hold for %s when it is written as a string", t.subject).
			WithHint("check it with a CEL rule, or use an integer"))
	case def == marker.MultipleOf && isFloat && !isWhole && v > 0:
		return warn(fmt.Sprintf("self / %s == double(int(self / %[1]s))", m.Value),
			"the API server cuts %s to %v for a whole number, and so misjudges those", m.Value, math.Trunc(v))
	case isFloat && operator != "" && !fitsInt64(v):
		return warn(fmt.Sprintf("self %s %e", operator, v), "this bound overflows in the API server, which then misjudges whole numbers")
	case !isWhole && (operator == "<" && v > 0 || operator == ">" && v < 0):
		rule := fmt.Sprintf("self %s %s", operator, m.Value)
		if t.leaf != nil && t.leaf.name == knowntype.Quantity {
			rule = knowntype.QuantityComparison(operator, m.Value.Text)
		}
		return warn(rule, "the API server cuts %s to %d for a whole number, and so rejects %[2]d", m.Value, int64(v))
	case isInteger && !isFloat && written.IsInt64() && fitsInt64(v) && written.Int64() != int64(v):
		rule := fmt.Sprintf("self %s %s", operator, written)
		if def == marker.MultipleOf {
			rule = fmt.Sprintf("self %% %s == 0", written)
		}
		return warn(rule, "bounds travel as float64, so the API server gets %d in place of %s", int64(v), written)
	}
	return nil
}

// checkDefault warns about an integer that +default rounds, as it does with controller-gen.
func checkDefault(m *marker.Marker) []diag.Diagnostic {
	_, text, _ := strings.Cut(m.Text, "=")
	written, err := jsonval.Parse([]byte(text))
	if err != nil {
		return nil
	}
	for queue := []jsonval.Value{written}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if n, err := strconv.ParseInt(v.Text, 10, 64); v.Kind == jsonval.Number && err == nil && jsonval.Float(float64(n)).Text != v.Text && n != 0 {
			return one(diag.Warnf(m.At, nameValue, "+default holds numbers as float64, so %s becomes %s", v, jsonval.Float(float64(n))).
				WithHint("write +%s=%s", marker.Default.Name, strings.NewReplacer("[", "{", "]", "}").Replace(text)))
		}
		queue = append(queue, v.Items...)
		for _, member := range v.Members {
			queue = append(queue, member.Value)
		}
	}
	return nil
}

// guardFractions rejects the whole number that the API server would admit by cutting a bound to it, as it admits 0 under a minimum of 0.5.
func (d *draft) guardFractions() {
	if least := d.Minimum; least != nil && *least > 0 && *least != math.Trunc(*least) && !d.ExclusiveMinimum {
		d.parts = append(d.parts, &draft{Keywords: schema.Keywords{Minimum: new(math.Floor(*least)), ExclusiveMinimum: true}})
	}
	if most := d.Maximum; most != nil && *most < 0 && *most != math.Trunc(*most) && !d.ExclusiveMaximum {
		d.parts = append(d.parts, &draft{Keywords: schema.Keywords{Maximum: new(math.Floor(*most) + 1), ExclusiveMaximum: true}})
	}
}

// boundQuantity makes the bounds of a merged draft hold for the strings of a Quantity, which is how Go writes every one.
func (b *Builder) boundQuantity(d *draft) {
	if d.leaf == nil || d.leaf.name != knowntype.Quantity || !d.IntOrString {
		return
	}
	add := func(def *marker.Def, bound *float64, operator, demand string) {
		if bound == nil {
			return
		}
		at, _ := d.origin.Marked(def.Keyword)
		text := strconv.FormatFloat(*bound, 'f', -1, 64)
		rule := schema.Rule{Rule: knowntype.QuantityComparison(operator, text), Message: demand + " " + text, Addition: demand, At: at}
		if b.dialect.appliesTags() {
			b.addRule(d, rule)
		} else if at.IsValid() && !slices.ContainsFunc(d.Rules, func(r schema.Rule) bool { return strings.Contains(r.Rule, "quantity(") }) {
			b.report(diag.Warnf(at, nameIgnored, "under --compat, %s does not hold for a quantity that is written as a string", def.Short()).
				WithHint("replace it with +%s:rule=%q", marker.XValidation.Name, rule.Rule))
		}
	}
	if d.ExclusiveMinimum {
		add(marker.Minimum, d.Minimum, ">", "must be more than")
	} else {
		add(marker.Minimum, d.Minimum, ">=", "must be at least")
	}
	if d.ExclusiveMaximum {
		add(marker.Maximum, d.Maximum, "<", "must be less than")
	} else {
		add(marker.Maximum, d.Maximum, "<=", "must be at most")
	}
}
