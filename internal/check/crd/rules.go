package crd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// maxNamedBounds is how many missing bounds one message lists.
const maxNamedBounds = 8

const correctRule = "correct the rule"

// explainRule words the refusal of a CEL rule, which stands at the end of the trail.
func explainRule(trail []location, rule schema.Rule, r kube.Refusal) diag.Diagnostic {
	here := trail[len(trail)-1]
	at := cmp.Or(rule.At, here.owner.At)
	if r.Cause == kube.RuleCost || r.Cause == kube.TotalCost {
		d := diag.Warnf(at, nameCost, refuses+"a CEL rule of %s costs too much: %s", here.name(), r.Detail)
		if missing := missingBounds(trail, rule); len(missing) > 0 {
			return d.WithHint("add the missing bounds: %s", strings.Join(missing[:min(len(missing), maxNamedBounds)], ", "))
		}
		return d.WithHint("lower the bounds of the lists and strings that the rule reads or is inside of, or simplify it")
	}
	d := diag.Warnf(at, nameRefused, refuses+"a CEL rule of %s: %s", here.name(), r.Detail)
	switch {
	case strings.ContainsAny(rule.Rule, "”“"):
		test, _ := celrule.AsSizeTest(strings.ReplaceAll(rule.Rule, "”", "''"))
		return d.WithHint("gofmt turns two single quotes in a declaration's doc comment into a curly quote; test the size instead, as in %s", cmp.Or(test, "size(self) > 0"))
	case r.Cause == kube.UndefinedField && readsDroppedMeta(here.node, rule, r):
		return d.WithHint("the schema of a nested metadata lacks that field; keep it with crd:generateEmbeddedObjectMeta=true")
	case r.Cause == kube.UndefinedField && r.Since != 0:
		return d.WithHint("write a field whose name is a keyword of CEL with two underscores on each side, as in self.__namespace__")
	case r.Cause == kube.UndefinedField && len(here.node.Properties) > 0:
		return d.WithHint("rules use JSON names; the fields of %s are %s", here.name(), strings.Join(here.node.PropertyNames(), ", "))
	}
	return d.WithHint(correctRule)
}

// readsDroppedMeta reports whether the undefined field of a rule is one of a nested ObjectMeta that an argument would keep.
func readsDroppedMeta(n *schema.Node, rule schema.Rule, r kube.Refusal) (found bool) {
	fields := celrule.MentionsOf(rule.Rule).Fields
	n.Walk(func(path schema.Path, n *schema.Node) bool {
		if last := len(path) - 1; last >= 0 && path[last].Kind == schema.KeyStep && !slices.Contains(fields, path[last].Name) {
			return false
		}
		for _, name := range []string{"annotations", "finalizers", "labels", "name", "namespace"} {
			isUndefined := strings.Contains(r.Detail, "'"+name+"'") || strings.Contains(r.Detail, "'__"+name+"__'")
			found = found || isUndefined && n.Origin.Type == knowntype.ObjectMeta && n.Property(name) == nil
		}
		return true
	})
	return found
}

// missingBounds names the lists and maps that a rule stands in, and the values that it reads, that have no bound.
func missingBounds(trail []location, rule schema.Rule) []string {
	var missing []string
	for _, l := range trail[:len(trail)-1] {
		missing = append(missing, missingBound(l)...)
	}
	fields := slices.Concat(celrule.MentionsOf(rule.Rule).Fields, celrule.MentionsOf(rule.MessageExpression).Fields)
	var visit func(l location)
	visit = func(l location) {
		if len(missing) >= maxNamedBounds {
			return
		}
		missing = append(missing, missingBound(l)...)
		for step, child := range l.node.Children() {
			if step.Kind != schema.KeyStep || slices.Contains(fields, step.Name) {
				visit(l.down(step, child))
			}
		}
	}
	visit(trail[len(trail)-1])
	return missing
}

func missingBound(l location) []string {
	n, bound := l.node, ""
	switch {
	case n.Type == schema.Array && n.MaxItems == nil:
		bound = "MaxItems"
	case n.AdditionalProperties != nil && n.MaxProperties == nil:
		bound = "MaxProperties"
	case (n.Type == schema.String || n.IntOrString) && n.MaxLength == nil && len(n.Enum) == 0 && !strings.HasPrefix(n.Format, "date"):
		bound = "MaxLength"
	default:
		return nil
	}
	if last := len(l.below) - 1; last >= 0 && l.below[last].Kind != schema.KeyStep {
		isValue := l.below[last].Kind == schema.ValuesStep
		l.below = l.below[:last]
		if isValue {
			return []string{"+" + marker.ForEachValue.Name + "=+kubebuilder:validation:" + bound + "= on " + l.name()}
		}
		return []string{bound + " on the items of " + l.name()}
	}
	return []string{bound + " on " + l.name()}
}
