package kube

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
)

// withLater adds what the server would refuse next, once its first refusals are
// corrected. It checks defaults only in an otherwise valid schema, and CEL rules last.
func (c *check) withLater(refusals []rawRefusal) []rawRefusal {
	patched := props(c.schema)
	for _, stage := range []string{".default", ".x-kubernetes-validations["} {
		hasBadDefault := slices.ContainsFunc(refusals, func(r rawRefusal) bool {
			return strings.Contains(r.Path, ".default") && !strings.Contains(r.Detail, "list-map-keys")
		})
		if !patchKnownErrors(patched, stage != ".default" && hasBadDefault) {
			continue
		}
		for _, r := range c.runOn(patched) {
			isNew := !slices.ContainsFunc(refusals, func(old rawRefusal) bool { return old.Path == r.Path })
			if isNew && (strings.Contains(r.Path, stage) || strings.Contains(r.Path, ".x-kubernetes-validations[")) {
				refusals = append(refusals, r)
			}
		}
	}
	return refusals
}

// patchKnownErrors corrects the commonest causes of a refusal, and reports whether there were any.
func patchKnownErrors(p *apiextensions.JSONSchemaProps, dropDefaults bool) (changed bool) {
	if dropDefaults && p.Default != nil {
		p.Default, changed = nil, true
	}
	if _, err := regexp.Compile(p.Pattern); err != nil {
		p.Pattern, changed = "", true
	}
	if p.UniqueItems {
		p.UniqueItems, changed = false, true
	}
	if p.Items != nil {
		item := p.Items.Schema
		changed = patchKnownErrors(item, dropDefaults) || changed
		for _, key := range p.XListMapKeys {
			if field, ok := item.Properties[key]; ok && field.Default == nil && !slices.Contains(item.Required, key) {
				item.Required, changed = append(slices.Clip(item.Required), key), true
			}
		}
	}
	if p.AdditionalProperties != nil && p.AdditionalProperties.Schema != nil {
		changed = patchKnownErrors(p.AdditionalProperties.Schema, dropDefaults) || changed
	}
	for name, property := range p.Properties {
		changed = patchKnownErrors(&property, dropDefaults) || changed
		p.Properties[name] = property
	}
	return changed
}
