package validate

// This file handles what the server never sees: Flux substitutes variables and decrypts SOPS files before it applies them.

import (
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

const substituteSwitch = "kustomize.toolkit.fluxcd.io/substitute"

func substitutes(object jsonval.Value) bool {
	return object.Lookup("metadata", "annotations", substituteSwitch).Text != "disabled" && object.Lookup("metadata", "labels", substituteSwitch).Text != "disabled"
}

// substitute returns an object with the variables that have a value or a default replaced. Without any given value, it replaces none.
func (v *Validator) substitute(object jsonval.Value) jsonval.Value {
	if len(v.Variables) == 0 || !substitutes(object) {
		return object
	}
	return v.expand(object)
}

func (v *Validator) expand(value jsonval.Value) jsonval.Value {
	value.Items, value.Members = slices.Clone(value.Items), slices.Clone(value.Members)
	for i, item := range value.Items {
		value.Items[i] = v.expand(item)
	}
	for i, m := range value.Members {
		value.Members[i] = jsonval.Member{Key: v.expandText(m.Key), Value: v.expand(m.Value)}
	}
	text := v.expandText(value.Text)
	if text == value.Text {
		return value
	}
	// Flux substitutes in YAML that it has printed anew, with quotes only where they are needed. So "${PORT}" becomes a number.
	if plain, ok := readValue(value.Text); ok && plain.Equal(value) {
		if result, ok := readValue(text); ok {
			return result
		}
	}
	return jsonval.Str(text)
}

func (v *Validator) expandText(text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	expanded, err := envsubst.Eval(text, func(name string) (string, bool) {
		value, ok := v.Variables[name]
		return value, ok
	})
	if err != nil {
		return text
	}
	return expanded
}

// readValue reads text as the value of a key in YAML.
func readValue(text string) (jsonval.Value, bool) {
	for d := range manifest.Read("", strings.NewReader("key: "+text), manifest.Options{AsSent: true}) {
		if d != nil {
			return d.Value.Get("key")
		}
	}
	return jsonval.Value{}, false
}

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
		reasonEncrypted, func(text string) bool { return strings.HasPrefix(text, "ENC[") },
		"values that SOPS has encrypted", "",
	}
)

// dropUnjudged drops the notes that the user ignores, and those that a placeholder causes.
func (r *objectCheck) dropUnjudged() {
	if len(r.notes) == 0 {
		return
	}
	hasSOPS := r.value.Lookup("sops", "version").Kind != jsonval.Null
	hasVariables := !r.isStored() && substitutes(r.value)
	var kept []note
	for _, m := range r.notes {
		var cause *placeholder
		isMetadata := hasSOPS && m.name == nameUnknown && slices.Equal(m.path, []string{"sops"})
		if isMetadata || hasSOPS && r.isCausedBy(m, encrypted.isIn) {
			cause = &encrypted
		} else if hasVariables && r.isCausedBy(m, variable.isIn) {
			cause = &variable
		}
		switch {
		case m.name != nameKind && r.Ignore.match(r.gvk, r.pathOf(m.path)), isMetadata:
		case cause == nil:
			kept = append(kept, m)
		default:
			r.omit(cause.reason, cause.what, cause.hint, m.path...)
		}
	}
	r.notes = kept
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
