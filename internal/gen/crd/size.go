package crd

import (
	"fmt"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/jsonschema"
)

const (
	// Client-side apply copies the whole object into an annotation.
	maxAnnotationBytes = 256 << 10
	// etcd's default limit on a request.
	maxStoredBytes  = 3 << 19
	maxRequestBytes = 3 << 20
)

// CheckSize warns about the CRDs that are too large to apply, at the largest field of each.
func CheckSize(defs []*Definition, diags *diag.List) {
	sizes := jsonschema.Sizes{}
	for _, d := range defs {
		size := len(d.envelope())
		var largest *Version
		for _, v := range d.Versions {
			size += sizes.Of(v.Schema)
			if largest == nil || sizes.Of(v.Schema) > sizes.Of(largest.Schema) {
				largest = v
			}
		}
		if size <= maxAnnotationBytes || largest == nil {
			continue
		}
		limit := fmt.Sprintf("client-side kubectl apply takes at most %d", maxAnnotationBytes)
		hint := "drop the descriptions of imported types with crd:descriptions=own, or all with crd:maxDescLen=0"
		switch {
		case size > maxRequestBytes:
			limit = fmt.Sprintf("the API server takes at most %d", maxRequestBytes)
		case size > maxStoredBytes:
			limit = fmt.Sprintf("etcd by default stores at most %d", maxStoredBytes)
		default:
			hint += "\nor install it with kubectl apply --server-side"
		}
		field, path := largestField(largest.Schema, sizes)
		at := field.Origin.At
		if !at.IsValid() {
			at = largest.Decl.At
		}
		diags.Add(diag.Warnf(at, "crdsize", "the CRD %s is %d bytes as JSON, and %s; its largest field is %s (%s in %s), with %d",
			d.Name(), size, limit, field.Origin.Name, path, largest.Name, sizes.Of(field)).WithHint("%s", hint))
	}
}

// largestField follows the largest of the user's own fields down, as long as that holds a good part of its parent.
func largestField(root *jsonschema.Node, sizes jsonschema.Sizes) (field *jsonschema.Node, path string) {
	field = root
	for depth := 0; ; depth++ {
		object := field
		for object.Items != nil || object.AdditionalProperties != nil {
			if object.Items != nil {
				object = object.Items
			} else {
				object = object.AdditionalProperties
			}
		}
		var best jsonschema.Property
		for _, p := range object.Properties {
			if p.Schema.Origin.At.IsValid() && (best.Schema == nil || sizes.Of(p.Schema) > sizes.Of(best.Schema)) {
				best = p
			}
		}
		if best.Schema == nil || depth > 1 && 2*sizes.Of(best.Schema) < sizes.Of(field) {
			return field, path
		}
		field, path = best.Schema, path+"."+best.Name
	}
}
