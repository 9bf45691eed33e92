package validate

// This file handles what the server never sees: Flux substitutes variables and decrypts SOPS files before it applies them.

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/project/kustomize"
)

// A placeholder is a kind of text that is replaced before the server sees it.
type placeholder struct {
	reason     reason
	isIn       func(text string) bool
	what, hint string
}

var (
	variable = placeholder{
		reasonVariable, func(text string) bool { return strings.Contains(text, "${") },
		"values that hold a variable", "if Flux substitutes it, give it with --var NAME=VALUE, or leave the field out with --ignore",
	}
	encrypted = placeholder{
		reasonEncrypted, kustomize.IsEncrypted,
		"values that SOPS has encrypted", "",
	}
)

func (r *objectCheck) hasVariables() bool { return !r.isStored() && substitutes(r.value) }

func (r *objectCheck) hasSOPS() bool { return r.value.Lookup("sops", "version").Kind != jsonval.Null }

// dropUnjudged drops the notes that the user ignores, and those that a placeholder causes.
func (r *objectCheck) dropUnjudged() {
	r.noteUnsubstituted()
	if len(r.notes) == 0 {
		return
	}
	hasSOPS := r.hasSOPS()
	// Once Flux's variables are all known, what still looks like one has been escaped.
	isFinal := r.variables != nil && r.variables.coverage == complete && len(r.unsubstituted) == 0
	hasVariables := r.hasVariables() && !isFinal
	failsSubstitution := func(m note) bool { return m.name == nameSubstitution && m.severity == diag.Error }
	isStopped := slices.ContainsFunc(r.notes, failsSubstitution)
	var kept []note
	for _, m := range r.notes {
		var cause *placeholder
		isMetadata := hasSOPS && m.name == nameUnknown && slices.Equal(m.path, []string{"sops"})
		if isMetadata || hasSOPS && r.isCausedBy(m, encrypted.isIn) {
			cause = &encrypted
		} else if hasVariables && m.name != nameSubstitution && r.isCausedBy(m, variable.isIn) {
			cause = &variable
		}
		switch {
		case m.name != nameKind && r.Ignore.match(r.gvk, r.pathOf(m.path)), isMetadata:
		case cause == &variable && isStopped:
		case cause == nil && r.item.mayBePatch && m.name == nameInvalid && r.isEmpty(m.path):
			r.omit(reasonUnused, "patches that no kustomization uses", "use each in one, or leave it out with --exclude")
		case cause == nil && r.item.deployment != nil && r.item.deployment.lacksValues && m.name == nameInvalid && r.isEmpty(m.path):
			r.omit(reasonChart, "empty fields of a chart whose values are not all known", "leave each out with --ignore", m.path...)
		case cause == nil:
			kept = append(kept, m)
		default:
			r.omit(cause.reason, cause.what, cause.hint, m.path...)
		}
	}
	r.notes = kept
}

// isEmpty reports whether the value at a path is absent, null or "".
func (r *objectCheck) isEmpty(path []string) bool {
	v, found := r.index.Find(r.value, path...)
	return !found || v.Kind == jsonval.Null || v.Equal(jsonval.Str(""))
}

// isCausedBy reports whether a note may go away once a placeholder is replaced.
func (r *objectCheck) isCausedBy(m note, isPlaceholder func(string) bool) bool {
	if m.name == nameKind || slices.ContainsFunc(m.path, isPlaceholder) || m.atKey {
		return m.name != nameKind && slices.ContainsFunc(m.path, isPlaceholder)
	}
	if v, _ := r.index.Find(r.value, m.path...); isPlaceholder(v.Text) || isPlaceholder(m.placeholder) {
		return true
	}
	if m.name != nameRule {
		return false
	}
	// A rule may report at a field below its own.
	for end := range len(m.path) + 1 {
		v, _ := r.index.Find(r.value, m.path[:end]...)
		rules := r.schemaAt(m.path[:end]).Rules
		if end == len(m.path) && v.Kind == jsonval.Array && holds(v, isPlaceholder) {
			return true
		}
		for _, member := range v.Members {
			reads := func(rule schema.Rule) bool {
				return (end == len(m.path) || rule.FieldPath != "") && (rule.Message == "" || rule.MessageExpression != "" || rule.Message == m.message) &&
					strings.Contains(rule.Rule, member.Key)
			}
			if slices.ContainsFunc(rules, reads) && holds(member.Value, isPlaceholder) {
				return true
			}
		}
	}
	return false
}

func holds(v jsonval.Value, isPlaceholder func(string) bool) bool {
	return isPlaceholder(v.Text) ||
		slices.ContainsFunc(v.Items, func(item jsonval.Value) bool { return holds(item, isPlaceholder) }) ||
		slices.ContainsFunc(v.Members, func(m jsonval.Member) bool { return holds(m.Value, isPlaceholder) })
}
