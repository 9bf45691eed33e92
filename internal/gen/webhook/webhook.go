// Package webhook generates admission webhook configurations.
package webhook

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/encoding/yamlout"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project/config"
)

const (
	apiVersion = "admissionregistration.k8s.io/v1"
	fileName   = "manifests.yaml"
)

// Generator is the webhook generator.
var Generator = gen.Generator{Run: run, Option: &marker.Def{
	Name: string(marker.Webhook), Help: "Writes the webhook configurations that +kubebuilder:webhook markers ask for.",
	Args: []marker.Arg{gen.HeaderFileArg, gen.YearArg, gen.GatesArg, gen.VariantArg},
}}

// Check reports what the generator would report on the roots.
func Check(roots []*model.Package, gates marker.Gates, diags *diag.List) { build(roots, gates, diags) }

func run(r gen.Request, options *marker.Marker) gen.Result {
	data := r.YAMLHeader(options.Name, config.CRDOf(options))
	configurations := build(r.Roots, r.Gates(options), r.Diags)
	if len(configurations) == 0 {
		return gen.Result{Unmarked: marker.Hook, Stale: func(name string, read func() []byte) bool {
			return name == fileName && bytes.Contains(read(), []byte("---\napiVersion: "+apiVersion+"\n"))
		}}
	}
	for _, c := range configurations {
		data = yamlout.Append(append(data, "---\n"...), c.value())
	}
	return gen.Result{Files: []gen.File{{Name: fileName, Data: data}}}
}

// A configuration holds all mutating webhooks, or all validating ones.
type configuration struct {
	kind, defaultName string
	// namedBy is the +kubebuilder:webhookconfiguration that counts, or nil.
	namedBy *marker.Marker
	hooks   []hook
	names   map[string]bool
}

// build returns the configurations that have webhooks.
func build(roots []*model.Package, gates marker.Gates, diags *diag.List) []*configuration {
	mutating := &configuration{kind: "MutatingWebhookConfiguration", defaultName: "mutating-webhook-configuration"}
	validating := &configuration{kind: "ValidatingWebhookConfiguration", defaultName: "validating-webhook-configuration"}
	home := func(m *marker.Marker) *configuration {
		if m.Arg("mutating").IsTrue() {
			return mutating
		}
		return validating
	}
	for _, set := range gen.RuleMarkers(roots, gates, diags, marker.Hook, marker.HookConfiguration) {
		for m := range set.All(marker.HookConfiguration) {
			home(m).rename(m, set, diags)
		}
		for m := range set.All(marker.Hook) {
			if h, ok := newHook(m, diags); ok {
				home(m).add(h, diags)
			}
		}
	}
	return slices.DeleteFunc([]*configuration{mutating, validating}, func(c *configuration) bool { return len(c.hooks) == 0 })
}

// rename applies a marker that is among the markers of a package.
func (c *configuration) rename(m *marker.Marker, ofPackage marker.Set, diags *diag.List) {
	switch earlier := c.namedBy; {
	case slices.Contains(ofPackage, earlier):
		diags.Add(diag.Errorf(m.At, "webhook", "this package names its %s twice", c.kind).WithHint("remove one of the markers"))
	case earlier != nil && !earlier.Value.Equal(m.Value):
		diags.Add(diag.Warnf(earlier.At, "ignoredmarker", "+%s has no effect, because a later package names the %s too", m.Name, c.kind).
			WithHint("remove one of the markers, or generate the packages apart"))
	}
	c.namedBy = m
}

func (c *configuration) add(h hook, diags *diag.List) {
	diags.Add(h.check()...)
	name := h.field("name").Text
	if c.names == nil {
		c.names = map[string]bool{}
	} else if c.names[name] {
		diags.Add(h.refusal("another one of the %s is named %s too", c.kind, name).WithHint("give each webhook a name of its own"))
	}
	c.hooks, c.names[name] = append(c.hooks, h), true
}

func (c *configuration) value() jsonval.Value {
	name := c.defaultName
	if c.namedBy != nil {
		name = cmp.Or(c.namedBy.Arg("name").Text, name)
	}
	metadata, hooks, v := jsonval.Obj(), jsonval.List(), jsonval.Obj()
	metadata.Set("name", jsonval.Str(name))
	byName := func(a, b hook) int { return cmp.Compare(a.field("name").Text, b.field("name").Text) }
	for _, h := range slices.SortedStableFunc(slices.Values(c.hooks), byName) {
		hooks.Items = append(hooks.Items, h.value)
	}
	v.Set("apiVersion", jsonval.Str(apiVersion))
	v.Set("kind", jsonval.Str(c.kind))
	v.Set("metadata", metadata)
	v.Set("webhooks", hooks)
	return v
}
