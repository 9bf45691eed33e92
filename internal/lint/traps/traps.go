// Package traps holds the rules on values that Go and the schema treat differently.
package traps

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/lint/generators"
	"github.com/crdwright/crdwright/internal/lint/rule"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
)

// Rules returns the rules.
func Rules() []*rule.Rule {
	return []*rule.Rule{{
		Name: "defaultedzero", Default: true, Check: rule.Plain(defaultedZero),
		Summary: "A Go client can set a field with a default to false or 0.",
		Reason: "`omitempty` leaves out false and 0, and the API server then fills in the default. A Go client cannot turn the " +
			"field off, and a controller that updates the object undoes what a user has set.",
	}, {
		Name: "refusedzero", Default: true, Check: rule.Plain(refusedZero),
		Summary: "The schema admits what Go writes for an optional field that is not set.",
		Reason: "Go writes the zero value of a field without `omitempty`, and that of a struct even with it. If the schema refuses " +
			"that value, the field is optional in YAML and required from Go, and a controller cannot write back an object that " +
			"it has read. CEL rules are not evaluated, and a `spec` or a status subresource is not judged.",
	}}
}

// eachField visits the keyed fields of the API structs, with their schemas.
func eachField(p *rule.Pass, visit func(f *model.Field, n *jsonschema.Node, required bool)) {
	var walk func(t *model.Type, n *jsonschema.Node)
	walk = func(t *model.Type, n *jsonschema.Node) {
		if n == nil {
			return
		}
		if t.Kind == model.Pointer {
			walk(t.Elem, n)
		} else if t.Elem != nil {
			walk(t.Elem, cmp.Or(n.Items, n.AdditionalProperties))
		}
		for _, f := range t.Fields {
			if property := n.Property(f.Key()); property != nil && f.Role() == model.Keyed {
				visit(f, property, slices.Contains(n.Required, f.Key()))
				walk(f.Type(), property)
			}
		}
	}
	for _, d := range p.Types {
		if d.Named().Codec().Any() == nil {
			walk(d.Type(), generators.Schema(p.Input, d))
		}
	}
}

func defaultedZero(p *rule.Pass) {
	eachField(p, func(f *model.Field, n *jsonschema.Node, _ bool) {
		zero, ok := zeroScalar(f)
		if ok && zero.Kind != jsonval.String && f.JSON.Omits() && n.Default != nil && !n.Default.Equal(zero) && scalarRefusal(zero, n) == "" {
			p.Report(rule.Finding(f.At, "a Go client cannot set %s to %s: the value is left out, and the default %s takes its place", f, zero, n.Default).
				WithHint("make the field a pointer"))
		}
	})
}

func refusedZero(p *rule.Pass) {
	eachField(p, func(f *model.Field, n *jsonschema.Node, required bool) {
		// It is no trap that a required field or a spec must be set, and only /status reads a status.
		isStatus := f.Key() == "status" && f.Owner.Markers.Has(marker.Status)
		if required && n.Default == nil || f.Key() == "spec" || isStatus || !writesZero(f) {
			return
		}
		if why := refusal(f, n); why != "" {
			option := "omitempty"
			if f.Type().Underlying().Kind == model.Struct {
				option = "omitzero"
			}
			p.Report(rule.Finding(f.At, "Go writes %s even if it is not set, and the schema refuses that: %s", f, why).
				WithHint("add %s to its json tag, or make it a pointer with omitempty", option))
		}
	})
}

// writesZero reports whether the field's zero value reaches the API server's validation. A null is dropped before.
func writesZero(f *model.Field) bool {
	kind := f.Type().Underlying().Kind
	return !f.JSON.OmitZero && (kind == model.Struct || kind == model.Basic && !f.JSON.OmitEmpty)
}

// zeroScalar returns the JSON of the zero value of a string, number or boolean field.
func zeroScalar(f *model.Field) (jsonval.Value, bool) {
	switch name := f.Type().BasicName(); {
	case name == "" || f.Quoted() || f.Type().Codec().Any() != nil:
		return jsonval.Value{}, false
	case name == "string":
		return jsonval.Str(""), true
	case name == "bool":
		return jsonval.Boolean(false), true
	}
	return jsonval.Int(0), true
}

// refusal says why a schema refuses the zero value of a field, or returns "".
func refusal(f *model.Field, n *jsonschema.Node) string {
	if zero, ok := zeroScalar(f); ok {
		return scalarRefusal(zero, n)
	}
	t := f.Type()
	if t.Underlying().Kind != model.Struct || t.Codec().Any() != nil {
		return ""
	}
	var keys int64
	for _, m := range t.Members() {
		property := n.Property(m.Key)
		behindNil := slices.ContainsFunc(m.Via, func(via *model.Field) bool { return via.Type().Underlying().Kind == model.Pointer })
		switch {
		case property == nil:
		case writesZero(m.Field) && !behindNil:
			if why := refusal(m.Field, property); why != "" {
				return "in " + m.Key + ", " + why
			}
			keys++
		case property.Default != nil, property.Nullable && !m.Field.JSON.Omits() && !behindNil:
			keys++
		case slices.Contains(n.Required, m.Key):
			return "the required " + m.Key + " is missing"
		}
	}
	if n.MinProperties != nil && keys < *n.MinProperties {
		return fmt.Sprintf("it has fewer than %d keys", *n.MinProperties)
	}
	return ""
}

func scalarRefusal(zero jsonval.Value, n *jsonschema.Node) string {
	isString, isNumber := zero.Kind == jsonval.String, zero.Kind == jsonval.Number
	switch {
	case len(n.Enum) > 0 && !slices.ContainsFunc(n.Enum, zero.Equal):
		return zero.String() + " is not in the enum"
	case isString && n.MinLength != nil && *n.MinLength > 0:
		return fmt.Sprintf(`"" is shorter than %d`, *n.MinLength)
	case isString && refusesEmpty(n.Pattern):
		return `"" does not match the pattern`
	case isString && slices.Contains([]string{"date", "date-time", "datetime", "duration", "uri", "email", "hostname", "ipv4", "ipv6", "cidr", "mac", "uuid"}, n.Format):
		return `"" is not of the format ` + n.Format
	case isNumber && n.Minimum != nil && (*n.Minimum > 0 || *n.Minimum == 0 && n.ExclusiveMinimum):
		return "0 does not meet the minimum"
	case isNumber && n.Maximum != nil && (*n.Maximum < 0 || *n.Maximum == 0 && n.ExclusiveMaximum):
		return "0 does not meet the maximum"
	}
	for _, part := range n.AllOf {
		if why := scalarRefusal(zero, part); why != "" {
			return why
		}
	}
	return ""
}

// refusesEmpty leaves a pattern that does not compile to the rule serverrefusal.
func refusesEmpty(pattern string) bool {
	matches, err := regexp.MatchString(pattern, "")
	return err == nil && !matches
}
