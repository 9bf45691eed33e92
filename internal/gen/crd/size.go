package crd

import (
	"cmp"
	"fmt"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/schema"
)

const (
	// Client-side apply copies the whole object into an annotation.
	maxAnnotationBytes = 256 << 10
	// etcd's default limit on a request.
	maxStoredBytes  = 3 << 19
	maxRequestBytes = 3 << 20
)

// CheckSize warns about the CRDs that are too large to apply, at the largest field of each.
func CheckSize(kinds []*api.Kind, sizes schema.Sizes) (ds []diag.Diagnostic) {
	for _, k := range kinds {
		size := len(k.Envelope())
		var largest *api.Version
		for _, v := range k.Versions {
			size += sizes.Of(v.Schema) - len("{}")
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
		d := diag.Warnf(cmp.Or(field.Origin.At, largest.At), "crdsize", "the CRD %s is %d bytes as JSON, and %s; its largest field is %s (%s in %s), with %d",
			k.Name, size, limit, field.Origin.Name, path, largest.Name, sizes.Of(field)).WithHint("%s", hint)
		d.About = diag.About{Group: k.Group, Kind: k.Names.Kind}
		ds = append(ds, d)
	}
	return ds
}

// largestField follows the largest of the user's own fields down, as long as that holds a good part of its parent.
func largestField(root *schema.Node, sizes schema.Sizes) (field *schema.Node, path schema.Path) {
	field = root
	for depth := 0; ; depth++ {
		object := field
		for object.Element() != nil {
			object = object.Element()
		}
		var best schema.Property
		for _, p := range object.Properties {
			if p.Schema.Origin.At.IsValid() && (best.Schema == nil || sizes.Of(p.Schema) > sizes.Of(best.Schema)) {
				best = p
			}
		}
		if best.Schema == nil || depth > 1 && 2*sizes.Of(best.Schema) < sizes.Of(field) {
			return field, path
		}
		field, path = best.Schema, path.With(schema.Key(best.Name))
	}
}
