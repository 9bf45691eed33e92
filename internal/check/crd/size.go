package crd

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
)

const (
	// Client-side apply copies the whole object into an annotation, and the limit is on all keys and values together.
	maxAnnotationBytes = 256 << 10
	lastApplied        = "kubectl.kubernetes.io/last-applied-configuration"
	// etcd's default limit on a request.
	maxStoredBytes = 3 << 19
	// storedOverhead bounds what the API server adds: the status, the metadata and the key. A CRD that leaves less room installs, but cannot be deleted.
	storedOverhead  = 4 << 10
	maxRequestBytes = 3 << 20
)

// A measure is one way in which the size of a CRD counts against a limit.
type measure struct {
	limit int
	// fixed is the part that no description changes, and schemas are those that count.
	fixed   int
	schemas []*schema.Node
	sizes   schema.Sizes
}

func (m measure) size() int {
	size := m.fixed
	for _, n := range m.schemas {
		size += m.sizes.Of(n)
	}
	return size
}

func (m measure) exceeded() bool { return m.size() > m.limit }

// measures returns the size of a CRD as a request, in etcd, and in the annotations after a client-side apply.
func measures(k *api.Kind, sizes schema.Sizes) (request, stored, applied measure) {
	request = measure{limit: maxRequestBytes, fixed: k.EnvelopeSize() - len("{}")*len(k.Versions), sizes: sizes}
	for _, v := range k.Versions {
		request.schemas = append(request.schemas, v.Schema)
	}
	stored, applied = request, request
	stored.limit, stored.fixed = maxStoredBytes, request.fixed+storedOverhead
	// The stored form has one schema for all versions, if they are equal.
	if stored.exceeded() && !slices.ContainsFunc(request.schemas, func(n *schema.Node) bool {
		return sizes.Of(n) != sizes.Of(request.schemas[0]) || n != request.schemas[0] && !slices.Equal(n.JSON(), request.schemas[0].JSON())
	}) {
		stored.schemas = request.schemas[:1]
	}
	applied.limit, applied.fixed = maxAnnotationBytes, request.fixed+len(lastApplied)+len("\n")
	for key, value := range k.Annotations {
		applied.fixed += len(key) + len(value)
	}
	if len(k.Annotations) == 0 {
		applied.fixed += len(`"annotations":{},`)
	}
	return request, stored, applied
}

// checkSize warns about the CRDs that are too large to apply or to store, at the largest field of each.
// unguarded returns controller-gen's form of a kind, or nil; it is slow.
func checkSize(kinds []*api.Kind, sizes schema.Sizes, unguarded func(*api.Kind) *api.Kind) (ds []diag.Diagnostic) {
	for _, k := range kinds {
		if _, _, applied := measures(k, sizes); applied.exceeded() && len(k.Versions) > 0 {
			d := tooLarge(k, sizes, unguarded)
			d.About = diag.About{Group: k.Group, Kind: k.Names.Kind}
			ds = append(ds, d)
		}
	}
	return ds
}

func tooLarge(k *api.Kind, sizes schema.Sizes, unguarded func(*api.Kind) *api.Kind) diag.Diagnostic {
	request, stored, applied := measures(k, sizes)
	largest := slices.MaxFunc(k.Versions, func(a, b *api.Version) int { return sizes.Of(a.Schema) - sizes.Of(b.Schema) })
	field, path := largestField(largest.Schema, sizes)
	at := cmp.Or(field.Origin.At, largest.At)
	where := fmt.Sprintf("its largest field is %s (%s in %s), with %d", field.Origin.Name, path, largest.Name, sizes.Of(field))
	m, taker := stored, "etcd by default stores"
	if !stored.exceeded() {
		m, taker = request, "the API server takes"
	}
	if !m.exceeded() {
		return diag.Warnf(at, "crdsize", "the CRD %s is %d bytes as JSON, and client-side kubectl apply takes at most %d; %s", k.Name, applied.size(), applied.limit, where).
			WithHint("%s", choices(append(applied.advice(field), "install it with kubectl apply --server-side")))
	}
	cause, ways := "", m.advice(field)
	if plain := unguarded(k); plain != nil {
		if request, stored, _ := measures(plain, schema.Sizes{}); !request.exceeded() && !stored.exceeded() {
			cause = fmt.Sprintf("; crdwright's additions to the schema cause that, as it has %d without them", stored.size())
			ways = append(ways, "keep every description with --compat, which gives up the guarantee")
		}
	}
	if len(ways) == 0 {
		ways = []string{"make " + field.Origin.Name + " smaller, or give it the type runtime.RawExtension and decode that yourself"}
	}
	return diag.Warnf(at, "crdstorage", "the CRD %s cannot be installed: it is %d bytes as JSON, and %s at most %d%s; %s", k.Name, m.size(), taker, m.limit, cause, where).
		WithHint("%s", choices(ways))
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
