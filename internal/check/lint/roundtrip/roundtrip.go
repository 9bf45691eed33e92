// Package roundtrip holds the rules on values that Go and the schema treat differently.
package roundtrip

import (
	"fmt"
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// Rules returns the rules.
func Rules() []*rule.Rule {
	return []*rule.Rule{{
		Name: "defaultedzero", Default: true, Bug: true, Check: rule.Plain(defaultedZero),
		Summary: "A Go client can set a field with a default to false or 0.",
		Reason: "`omitempty` leaves out false and 0, and the API server then fills in the default. A Go client cannot turn the " +
			"field off, and a controller that updates the object undoes what a user has set. For most timeouts and IDs, 0 is " +
			"no useful value. So a number is reported only if its `Minimum` or `Enum` marker admits 0, if its default is negative, " +
			"if it counts replicas, or if its description says what 0 does.",
	}, {
		Name: "refusedzero", Default: true, Bug: true, Check: rule.Plain(refusedZero),
		Summary: "The schema admits what Go writes for an optional field that is not set.",
		Reason: "Go writes the zero value of a field without `omitempty`, and that of a struct even with it. If the schema rejects " +
			"that value, the field is optional in YAML and required from Go, and a controller cannot write back an object that " +
			"it has read. CEL rules are not evaluated, and a `spec` or a status subresource is not checked.",
	}, unstructuredConverter}
}

// eachField visits the keyed fields of the API structs, with their schemas.
func eachField(p *rule.Pass, visit func(f *model.Field, n *schema.Node, required bool)) {
	var walk func(t *model.Type, n *schema.Node)
	walk = func(t *model.Type, n *schema.Node) {
		if n == nil {
			return
		}
		if t.Kind == model.Pointer {
			walk(t.Elem, n)
		} else if t.Elem != nil {
			walk(t.Elem, n.Element())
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
			walk(d.Type(), p.Type(d).Schema)
		}
	}
}

func refusedZero(p *rule.Pass) {
	eachField(p, func(f *model.Field, n *schema.Node, required bool) {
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
			p.Report(rule.Finding(f.At, "Go writes %s even if it is not set, and the schema rejects that: %s", f, why).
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
func refusal(f *model.Field, n *schema.Node) string {
	if zero, ok := zeroScalar(f); ok {
		return rule.ZeroRefusal(zero, n)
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
