package validate

// This file judges the objects that have only a JSON Schema.

import (
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/kube/builtin"
)

// A jsonSchemaKind is a kind as one file of a catalogue has it.
type jsonSchemaKind struct {
	*customKind
	// unsupported are the keywords of the file that have no effect here.
	unsupported []string
}

// fromJSONSchema returns the kind for which a catalogue has a file, or nil. It reads the file on first use.
func (c *Catalog) fromJSONSchema(gvk api.GroupVersionKind) *jsonSchemaKind {
	file := c.jsonSchemas[api.JSONSchemaPath(gvk)]
	// A catalogue may have built-in kinds that the server has removed, or does not have yet.
	if file == nil || c.isRemoved(gvk) || builtin.HasGroup(gvk.Group) && builtin.Since(c.server, gvk) != 0 {
		return nil
	}
	read, _ := c.jsonSchemaKinds.LoadOrStore(gvk, sync.OnceValue(func() *jsonSchemaKind {
		k, unsupported := file.Read(gvk)
		custom := c.newCustomKind(k, file.Path)
		custom.isNamed = true
		return &jsonSchemaKind{custom, unsupported}
	}))
	return read.(func() *jsonSchemaKind)()
}

func (r *objectCheck) checkJSONSchema(k *jsonSchemaKind) {
	r.checkCustom(k.customKind)
	if r.outcome != checked || !k.IsJSONSchema {
		return
	}
	kind := r.object.APIVersion + " " + r.object.Kind
	r.omit(reasonRules, "the CEL rules of "+kind+", which has only a JSON Schema", "name its CRD with --crds")
	if k.unsupported != nil {
		r.omit(reasonRules, "part of the JSON Schema of "+kind+": "+strings.Join(k.unsupported, ", "), "name its CRD with --crds")
	}
}
