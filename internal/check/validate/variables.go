package validate

// This file substitutes Flux's variables, as a Kustomization's postBuild does.

import (
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/fluxcd/pkg/envsubst"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/encoding/yamlout"
)

const substituteSwitch = "kustomize.toolkit.fluxcd.io/substitute"

// variables are what is known of the variables for some objects. If they are nil, nothing is substituted.
type variables struct {
	values map[string]string
	// unknown has those that are set, but encrypted. secret has those whose values are from a Secret or from --var.
	unknown, secret map[string]bool
	coverage        coverage
	// absent names the ConfigMaps and Secrets that may set more, and are not among the files.
	absent []string
}

// A coverage says whether Flux may know of more variables.
type coverage uint8

const (
	// byFlags is for variables that only the user has given.
	byFlags coverage = iota
	// withoutPostBuild is for those, if Flux is not known to substitute at all.
	withoutPostBuild
	partial
	complete
)

func substitutes(object jsonval.Value) bool {
	isOff := func(field string) bool { return object.Lookup("metadata", field, substituteSwitch).Text == "disabled" }
	return !isOff("annotations") && !isOff("labels")
}

func (v *Validator) variablesOf(it item) *variables {
	switch {
	case it.deployment != nil:
		return it.deployment.variables
	case len(v.Variables) == 0 || it.template != nil:
		return nil
	}
	return &variables{values: v.Variables}
}

// resolveVariables returns the variables of a Flux Kustomization, which the user's own override.
func (t *Tree) resolveVariables(o *fluxObject) *variables {
	vs := &variables{values: map[string]string{}, unknown: map[string]bool{}, secret: map[string]bool{}, coverage: complete}
	inherited := o.deploys(t).secrets
	set := func(name, value string, isSecret bool) {
		vs.values[name], vs.unknown[name] = value, encrypted.isIn(value) || variable.isIn(value) && !isSecret
		vs.secret[name] = isSecret || slices.ContainsFunc(inherited, func(secret string) bool { return strings.Contains(value, secret) })
	}
	for _, ref := range o.spec("postBuild", "substituteFrom").Items {
		source := t.index.find(o, ref)
		if source == nil {
			vs.coverage, vs.absent = partial, append(vs.absent, ref.Lookup("kind").Text+" "+ref.Lookup("name").Text)
			continue
		}
		for name, value := range source.data() {
			set(name, value, source.id.Kind == "Secret")
		}
	}
	for _, m := range o.spec("postBuild", "substitute").Members {
		set(m.Key, m.Value.Text, false)
	}
	if len(vs.values)+len(vs.absent) == 0 && o.spec("postBuild", "substituteStrategy").Text != "Always" {
		if len(t.validator.Variables) == 0 {
			return nil
		}
		vs.coverage = withoutPostBuild
	}
	for name, value := range t.validator.Variables {
		set(name, value, true)
	}
	return vs
}

// misnamed returns an error for each name that Flux refuses, although no object may use it.
func (vs *variables) misnamed(o *fluxObject) (problems []diag.Diagnostic) {
	if vs == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(vs.values)) {
		if !IsVariableName(name) {
			problems = append(problems, diag.Errorf(o.cursor("postBuild", "substitute", name).At(), nameSubstitution,
				"Flux rejects %q as the name of a variable", name).WithHint("use only letters, digits and _, and no digit at the start"))
		}
	}
	return problems
}

var variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[_a-zA-Z]\w*$`) })

// IsVariableName reports whether Flux takes a name for that of a variable.
func IsVariableName(name string) bool { return variableName().MatchString(name) }

// data returns the text of each key of a ConfigMap or a Secret.
func (o *fluxObject) data() map[string]string {
	data := map[string]string{}
	for _, m := range o.value.Lookup("data").Members {
		data[m.Key] = m.Value.Text
		if plain, err := base64.StdEncoding.DecodeString(m.Value.Text); err == nil && o.id.Kind == "Secret" {
			data[m.Key] = string(plain)
		}
	}
	for _, m := range o.value.Lookup("stringData").Members {
		data[m.Key] = m.Value.Text
	}
	return data
}

// secretsIn returns the secret values that substitution may put into an object.
func (vs *variables) secretsIn(object jsonval.Value) (secrets []string) {
	if vs == nil {
		return nil
	}
	text := object.String()
	for _, name := range slices.Sorted(maps.Keys(vs.values)) {
		if (vs.coverage == byFlags || vs.secret[name]) && !vs.unknown[name] && vs.values[name] != "" && strings.Contains(text, "${"+name) {
			secrets = append(secrets, vs.values[name])
		}
	}
	return secrets
}

// An unsubstituted is a string that keeps its variables.
type unsubstituted struct {
	path  []string
	cause substitutionFault
	// detail is the name of the variable that is unset, or what is wrong with the syntax.
	detail string
}

type substitutionFault uint8

const (
	faultSyntax substitutionFault = iota
	faultUnset
	faultYAML
	faultUnknown
)

// substitute returns an object with the variables replaced that have a value or a default.
func (vs *variables) substitute(object jsonval.Value) (jsonval.Value, []unsubstituted) {
	if vs == nil || !substitutes(object) || !mentionsVariable(object) {
		return object, nil
	}
	s := substitution{variables: vs}
	object = s.value(object, nil, false)
	return object, s.left
}

func mentionsVariable(v jsonval.Value) bool {
	return variable.isIn(v.Text) || slices.ContainsFunc(v.Items, mentionsVariable) ||
		slices.ContainsFunc(v.Members, func(m jsonval.Member) bool { return variable.isIn(m.Key) || mentionsVariable(m.Value) })
}

// A substitution is that of one object.
type substitution struct {
	*variables
	left []unsubstituted
}

func (s *substitution) value(v jsonval.Value, path []string, isItem bool) jsonval.Value {
	path, v.Items, v.Members = slices.Clip(path), slices.Clone(v.Items), slices.Clone(v.Members)
	for i, item := range v.Items {
		v.Items[i] = s.value(item, append(path, strconv.Itoa(i)), true)
	}
	for i, m := range v.Members {
		key, _ := s.text(m.Key, append(path, m.Key))
		v.Members[i] = jsonval.Member{Key: key, Value: s.value(m.Value, append(path, key), false)}
	}
	if !variable.isIn(v.Text) {
		return v
	}
	// Flux substitutes in YAML that it has printed anew, with quotes only where they are needed. So "${PORT}" becomes a number.
	holder := jsonval.Obj(jsonval.Member{Key: "key", Value: v})
	if isItem {
		holder = jsonval.Obj(jsonval.Member{Key: "key", Value: jsonval.List(v)})
	}
	text, ok := s.text(string(yamlout.Append(nil, holder)), path)
	if !ok {
		return v
	}
	result, ok := readYAML(text)
	if isItem && ok && len(result.Lookup("key").Items) == 1 {
		return result.Lookup("key").Items[0]
	} else if !isItem && ok {
		return result.Lookup("key")
	}
	s.left = append(s.left, unsubstituted{path: path, cause: faultYAML})
	return v
}

// text returns a text with all its variables replaced, or else as it is and false.
func (s *substitution) text(text string, path []string) (expanded string, ok bool) {
	if !variable.isIn(text) {
		return text, true
	}
	leave := func(cause substitutionFault, detail string) (string, bool) {
		s.left = append(s.left, unsubstituted{path, cause, detail})
		return text, false
	}
	template, err := envsubst.Parse(text)
	if err != nil {
		return leave(faultSyntax, err.Error())
	}
	defer func() {
		// The library panics if the numbers in ${NAME:FROM:LENGTH} overflow.
		if recover() != nil {
			expanded, ok = leave(faultSyntax, "an offset is out of range")
		}
	}()
	last, isUnknown := "", false
	expanded, err = template.Execute(func(name string) (string, bool) {
		value, isSet := s.values[name]
		last, isUnknown = name, isUnknown || s.unknown[name]
		return strings.ReplaceAll(value, "\n", ""), isSet
	})
	switch {
	case err != nil:
		return leave(faultUnset, last)
	case isUnknown:
		return leave(faultUnknown, "")
	}
	return expanded, true
}

// readYAML returns the first document of a text, which is null if there is none. It reports whether that is well-formed.
func readYAML(text string) (jsonval.Value, bool) {
	for d, problem := range manifest.Read("", strings.NewReader(text), manifest.Options{AsSent: true}) {
		if problem != nil {
			return jsonval.Value{}, false
		}
		return d.Value, true
	}
	return jsonval.Value{}, true
}

// noteUnsubstituted reports the strings on which Flux would fail, and lists those on which it may.
func (r *objectCheck) noteUnsubstituted() {
	if r.isStored() || r.outcome == notObject || r.outcome == skipped {
		return
	}
	const waysOut = "if it is no variable, write $${...}, or give the object the annotation " + substituteSwitch + ": disabled"
	for _, u := range r.unsubstituted {
		m := note{path: u.path, severity: diag.Error, name: nameSubstitution}
		unset := "the variable " + u.detail
		if r.isSecret() {
			// What looks like a name may be a part of the secret.
			unset = "a variable"
		}
		switch coverage := r.variables.coverage; {
		case coverage == withoutPostBuild:
			continue
		case u.cause == faultSyntax:
			m.message, m.hint = "Flux cannot substitute this: "+u.detail, waysOut
		case u.cause == faultYAML:
			m.message, m.hint = "this is no longer YAML once Flux has substituted it", "put quotes into the variable's value"
		case u.cause == faultUnknown:
			r.omit(reasonEncrypted, "values with a variable that is encrypted, or set to another variable", "", u.path...)
			continue
		case coverage == complete:
			m.message = unset + " is not set, so Flux fails"
			m.hint = "set it under postBuild, or give it a default as in ${NAME:=value}\n" + waysOut
		case coverage == partial:
			what := "values with a variable that only " + enumerate(r.variables.absent, "or") + " can set, which is not among the files"
			r.omit(reasonFlux, what, "give it with --var NAME=VALUE", u.path...)
			continue
		default:
			m.severity, m.message = diag.Warning, "not checked: "+unset+" is not given, and Flux fails on one that is not set"
			m.hint = "give it with --var NAME=VALUE\n" + waysOut
		}
		r.notes = append(r.notes, m)
	}
}
