package validate

// This file puts the verdict of package rules into words.

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/builtin/rules"
)

// checkRules applies the rules of a built-in type to the value at the walk's path. A value that has an error gets no second one.
func (w *publishedWalk) checkRules(t *api.Type, v jsonval.Value) {
	checker := rules.Checker{
		Server: w.Catalog.server, Schemas: w.schemas, IsPartial: w.partial, Exists: w.update || w.isStored(),
		IsPlaceholder: func(text string) bool {
			return variable.isIn(text) || encrypted.isIn(text) || w.isEmbedded && isTemplated(text)
		},
	}
	violations := checker.Check(t, v)
	if len(violations) == 0 {
		return
	}
	refused := map[string]bool{}
	for _, m := range w.notes {
		refused[pathKey(m.path)] = refused[pathKey(m.path)] || m.severity == diag.Error
	}
	var found []note
	reworded := map[string]bool{}
	for _, violation := range violations {
		m := w.noteOnViolation(violation)
		hasParameter := w.isEmbedded && isTemplated(violation.Placeholder)
		if key := pathKey(m.path); !refused[key] && !reworded[key] && !hasParameter {
			found, reworded[key] = append(found, m), true
		}
	}
	// What OpenAPI only suspects is now certain.
	w.notes = append(slices.DeleteFunc(w.notes, func(m note) bool { return m.hint == suspectHint && reworded[pathKey(m.path)] }), found...)
}

func (w *publishedWalk) noteOnViolation(violation rules.Violation) note {
	m := w.refusal(violation.Message, violation.Doubt, violation.Path...)
	m.atKey, m.placeholder = violation.AtKey, violation.Placeholder
	switch v, _ := w.index.Find(w.value, m.path...); {
	case violation.Allowed != nil:
		var nearest string
		m.message, nearest = notInEnum(kube.Problem{}, v, jsonval.Strs(violation.Allowed))
		m.hint = addLine(nearest, m.hint)
	case violation.FollowsValue:
		m.message = show(v) + " " + m.message
	default:
		m.showsNoValue = true
	}
	return m
}
