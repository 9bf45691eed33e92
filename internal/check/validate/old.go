package validate

import (
	"cmp"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
)

// Old holds the stored objects that the input would replace.
type Old struct {
	objects map[oldKey]*manifest.Document
	// only holds the object of a name if just one namespace has it, and else nil.
	only map[oldKey]*manifest.Document
}

type oldKey struct {
	groupKind
	namespace, name string
}

func keyOf(id report.Object, scope api.Scope) oldKey {
	key := oldKey{groupKind: groupKind{gvkOf(id).Group, id.Kind}, name: id.Name}
	if scope != api.Cluster {
		key.namespace = cmp.Or(id.Namespace, "default")
	}
	return key
}

// ReadOld keeps those documents whose kinds are in the catalog.
func ReadOld(documents manifest.Stream, c *Catalog, diags *diag.List) *Old {
	o := &Old{objects: map[oldKey]*manifest.Document{}, only: map[oldKey]*manifest.Document{}}
	for d, problem := range documents {
		if problem != nil {
			diags.Add(*problem)
			continue
		}
		id := identify(d.Value)
		scope, known := c.scopeOf(gvkOf(id))
		if !known || id.Name == "" {
			continue
		}
		key := keyOf(id, scope)
		if first := o.objects[key]; first != nil {
			diags.Add(diag.Errorf(d.At("metadata", "name"), nameOld, "the old %s is also at %s", id, first.At("metadata", "name")).WithHint("keep one of them"))
			continue
		}
		o.objects[key] = d
		key.namespace = ""
		if _, taken := o.only[key]; taken {
			d = nil
		}
		o.only[key] = d
	}
	return o
}

// find returns the object that one replaces, or nil.
func (o *Old) find(id report.Object, scope api.Scope) *manifest.Document {
	if o == nil {
		return nil
	}
	key := keyOf(id, scope)
	if found := o.objects[key]; found != nil || id.Namespace != "" {
		return found
	}
	// A manifest without a namespace gets one from kubectl's command line.
	key.namespace = ""
	return o.only[key]
}

func (c *Catalog) scopeOf(gvk api.GroupVersionKind) (api.Scope, bool) {
	if k := c.custom(groupKind{gvk.Group, gvk.Kind}, ""); k != nil {
		return k.Scope, true
	}
	if t, _ := c.published(gvk); t != nil {
		return t.Resource.Scope, true
	}
	if k := c.fromJSONSchema(gvk); k != nil {
		return k.Scope, true
	}
	return "", false
}
