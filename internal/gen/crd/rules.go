package crd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/kube"
)

// maxNamedBounds is how many missing bounds one message lists.
const maxNamedBounds = 8

func explainRule(steps []step, rule jsonschema.Rule, r kube.Refusal) diag.Diagnostic {
	here := steps[len(steps)-1]
	at := cmp.Or(rule.At, here.owner.At)
	if strings.Contains(r.Detail, "estimated") && strings.Contains(r.Detail, "cost") {
		detail, _, _ := strings.Cut(r.Detail, " (try simplifying")
		d := diag.Warnf(at, nameCost, refuses+"a CEL rule of %s costs too much: %s", here.name(), detail)
		if missing := missingBounds(steps, rule.Rule+" "+rule.MessageExpression); len(missing) > 0 {
			return d.WithHint("add the missing bounds: %s", strings.Join(missing[:min(len(missing), maxNamedBounds)], ", "))
		}
		return d.WithHint("lower the bounds of the lists and strings that the rule reads or stands in, or simplify it")
	}
	detail, _, _ := strings.Cut(r.Detail, "\n")
	d := diag.Warnf(at, nameRefused, refuses+"a CEL rule of %s: %s", here.name(), strings.ReplaceAll(detail, "ERROR: <input>:", "at "))
	switch {
	case strings.ContainsAny(rule.Rule, "”“"):
		return d.WithHint("gofmt turns two single quotes in a declaration's doc comment into a curly quote; test the size instead, as in %s", sizeTest(rule.Rule))
	case strings.Contains(r.Detail, "undefined field") && len(here.node.Properties) > 0:
		var names []string
		for _, p := range here.node.Properties {
			names = append(names, p.Name)
		}
		return d.WithHint("rules use JSON names; the fields of %s are %s", here.name(), strings.Join(names, ", "))
	}
	return d.WithHint("correct the rule")
}

// sizeTest rewrites the comparison with an empty string that gofmt has spoilt.
func sizeTest(rule string) string {
	for operator, test := range map[string]string{"!=": ") > 0", "==": ") == 0"} {
		before, _, _ := strings.Cut(rule, "”")
		if operand, ok := strings.CutSuffix(strings.TrimSpace(before), operator); ok {
			operand = strings.TrimSpace(operand)
			return "size(" + operand[strings.LastIndexAny(operand, " (!&|")+1:] + test
		}
	}
	return "size(self) > 0"
}

// missingBounds names the lists and maps that a rule stands in, and the values that it reads, that have no bound.
func missingBounds(steps []step, rule string) []string {
	var missing []string
	for _, s := range steps[:len(steps)-1] {
		missing = append(missing, missingBound(s)...)
	}
	words := strings.FieldsFunc(rule, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
	var visit func(s step)
	visit = func(s step) {
		if len(missing) >= maxNamedBounds {
			return
		}
		missing = append(missing, missingBound(s)...)
		for _, p := range s.node.Properties {
			if slices.Contains(words, p.Name) {
				visit(s.down(p.Schema, "."+p.Name))
			}
		}
		if inner := cmp.Or(s.node.Items, s.node.AdditionalProperties); inner != nil {
			visit(s.down(inner, "[*]"))
		}
	}
	visit(steps[len(steps)-1])
	return missing
}

func missingBound(s step) []string {
	n, bound := s.node, ""
	switch {
	case n.Type == jsonschema.Array && n.MaxItems == nil:
		bound = "MaxItems"
	case n.AdditionalProperties != nil && n.MaxProperties == nil:
		bound = "MaxProperties"
	case (n.Type == jsonschema.String || n.IntOrString) && n.MaxLength == nil && len(n.Enum) == 0 && !strings.HasPrefix(n.Format, "date"):
		bound = "MaxLength"
	default:
		return nil
	}
	if container, ok := strings.CutSuffix(s.name(), "[*]"); ok {
		return []string{bound + " on the items of " + container}
	}
	return []string{bound + " on " + s.name()}
}
