package validate

// This file makes of a manifest the object that an admission policy sees.

import (
	"maps"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/builtin/decoded"
)

// What the unknown parts of an object depend on.
const (
	unknownVariable  = "a variable that has no value"
	unknownNamespace = "the namespace, which the manifest does not give"
)

// asAdmitted returns the object, or its old state, with the server's defaults. What a manifest cannot tell is marked as unknown.
func (r *objectCheck) asAdmitted(value jsonval.Value) *kube.Partial {
	var object *kube.Partial
	scope, _ := r.Catalog.scopeOf(r.gvk)
	serverSetsStatus := true
	k := r.Catalog.custom(groupKind{r.gvk.Group, r.gvk.Kind}, r.source)
	if k != nil && k.versions[r.gvk.Version] != nil {
		v := k.versions[r.gvk.Version]
		if validator, _ := v.validators[r.Catalog.server](); validator != nil {
			object, serverSetsStatus = validator.Decoded(value), v.HasStatus()
		}
	}
	isCustom := object != nil
	if !isCustom {
		object = kube.PartialOf(value)
	}
	if !isStored(value) {
		r.markPlaceholders(object)
	}
	if t, schemas := r.Catalog.published(r.gvk); !isCustom && t != nil {
		decoded.Complete(object, t, schemas)
		serverSetsStatus = t.Schema.Property("status") != nil
	} else if !isCustom {
		object.Walk(func(p *kube.Partial) {
			if p.Kind == jsonval.Object {
				p.More = "the defaults in the CRD of " + r.gvk.Kind
			}
		})
	}
	markMetadata(object.Lookup("metadata"), value, scope)
	if serverSetsStatus {
		object.Set("status", &kube.Partial{Unknown: decoded.FilledIn})
		if status, ok := value.Get("status"); ok && isStored(value) {
			object.Set("status", kube.PartialOf(status))
		}
	}
	return object
}

// markPlaceholders marks the text that Flux replaces before the server sees it.
func (r *objectCheck) markPlaceholders(object *kube.Partial) {
	hasVariables, hasSOPS := r.hasVariables(), r.hasSOPS()
	object.Walk(func(p *kube.Partial) {
		if hasSOPS && encrypted.isIn(p.Text) {
			p.Unknown = "a value that SOPS has encrypted"
		} else if hasVariables && variable.isIn(p.Text) {
			p.Unknown = unknownVariable
		}
		before := len(p.Members)
		maps.DeleteFunc(p.Members, func(key string, _ *kube.Partial) bool { return hasVariables && variable.isIn(key) })
		if len(p.Members) < before {
			p.More = unknownVariable
		}
	})
}

// markMetadata marks the metadata that kubectl and the server fill in.
func markMetadata(metadata *kube.Partial, object jsonval.Value, scope api.Scope) {
	if metadata == nil {
		return
	}
	written := object.Lookup("metadata")
	for _, key := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
		metadata.Set(key, &kube.Partial{Unknown: decoded.FilledIn})
		if value, ok := written.Get(key); ok && isStored(object) && key != "generation" {
			metadata.Set(key, kube.PartialOf(value))
		}
	}
	if written.Lookup("name").Text == "" {
		metadata.Set("name", &kube.Partial{Unknown: decoded.FilledIn})
	}
	if scope == api.Cluster {
		delete(metadata.Members, "namespace")
	} else if written.Lookup("namespace").Text == "" {
		metadata.Set("namespace", &kube.Partial{Unknown: unknownNamespace})
	}
}
