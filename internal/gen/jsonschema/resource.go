package jsonschema

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/builtin"
)

// The syntax of names.
const (
	dnsLabel   = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`
	subdomain  = dnsLabel + `(\.` + dnsLabel + `)*`
	labelValue = `[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?`
)

// resource returns the schema of a whole object.
func (t *translator) resource(k *api.Kind, v *api.Version) jsonval.Value {
	root := withTypeMeta(v.Schema.WithConstant("apiVersion", k.GVK(v).GroupVersion.String()).WithConstant("kind", k.Names.Kind))
	root = root.With("metadata", rootMetadata(root.Property("metadata"), k.Scope))
	root.Required, root.EmbeddedResource = append(slices.Clip(root.Required), "metadata"), false
	if v.Subresources != nil && v.Subresources.Scale != nil {
		for _, path := range []string{v.Subresources.Scale.SpecPath, v.Subresources.Scale.StatusPath} {
			root = withReplicas(root, strings.Split(path, ".")[1:])
		}
	}
	s := jsonval.Obj(
		member("$comment", jsonval.Str(owner.Notice())),
		member("$schema", jsonval.Str("http://json-schema.org/draft-07/schema#")),
		member("title", jsonval.Str(cmp.Or(root.Title, k.Names.Kind))),
	)
	root.Title = ""
	status := root.Property("status")
	if status == nil || !v.HasStatus() {
		s.Members = append(s.Members, t.value(root, place{}).Members...)
		return s
	}
	// The server drops the status of a manifest, and so checks only the names in it. An object with a uid comes from a server.
	root = root.With("status", outline(status))
	root.Required = slices.DeleteFunc(slices.Clone(root.Required), func(name string) bool { return name == "status" })
	s.Members = append(s.Members, t.value(root, place{}).Members...)
	hasUID := &schema.Node{Keywords: schema.Keywords{Required: []string{"uid"}}}
	s.Set("if", only("metadata", t.branch(hasUID.With("uid", &schema.Node{Keywords: schema.Keywords{MinLength: new(int64(1))}}), root.Property("metadata")).schema))
	s.Set("then", only("status", t.value(status, place{takesNull: true, undocumented: true})))
	return s
}

// withReplicas bounds the integer at a path, as the scale subresource does.
func withReplicas(n *schema.Node, path []string) *schema.Node {
	if len(path) > 0 && n.Property(path[0]) != nil {
		return n.With(path[0], withReplicas(n.Property(path[0]), path[1:]))
	} else if len(path) > 0 || n.Type != schema.Integer {
		return n
	}
	bounded := *n
	bounded.AllOf = append(slices.Clip(n.AllOf), &schema.Node{Keywords: schema.Keywords{Minimum: new(0.0), Maximum: new(float64(math.MaxInt32))}})
	return &bounded
}

func only(property string, s jsonval.Value) jsonval.Value {
	return jsonval.Obj(member("properties", jsonval.Obj(member(property, s))))
}

// outline returns a schema that keeps the same fields, and checks no value.
func outline(n *schema.Node) *schema.Node {
	if n == nil {
		return nil
	}
	o := &schema.Node{Items: outline(n.Items), AdditionalProperties: outline(n.AdditionalProperties), AllowsAdditional: n.AllowsAdditional}
	o.Description, o.Nullable, o.PreserveUnknownFields = description(n), true, n.PreserveUnknownFields || n.EmbeddedResource
	for _, p := range n.Properties {
		o.Properties = append(o.Properties, schema.Property{Name: p.Name, Schema: outline(p.Schema)})
	}
	return o
}

// withTypeMeta returns an object with the three properties that the server keeps and checks in every resource.
func withTypeMeta(n *schema.Node) *schema.Node {
	for _, name := range []string{"apiVersion", "kind"} {
		text := *cmp.Or(n.Property(name), &schema.Node{})
		text.Type = schema.String
		if text.MinLength == nil && text.Enum == nil {
			text.MinLength = new(int64(1))
		}
		n = n.With(name, &text)
		n.Required = append(slices.Clip(n.Required), name)
	}
	// Whatever the schema says of its fields, the server keeps those of ObjectMeta and no other.
	meta, stated := objectMeta(), cmp.Or(n.Property("metadata"), &schema.Node{})
	for _, p := range stated.Properties {
		if known := meta.Property(p.Name); known != nil && known.Type == schema.String {
			meta = meta.With(p.Name, p.Schema)
		}
	}
	meta.Description, meta.Required = description(stated), stated.Required
	return n.With("metadata", meta)
}

func objectMeta() *schema.Node { return expand(builtin.Of(0).Type(builtin.ObjectMeta)) }

func expand(t *api.Type) *schema.Node { return builtin.Of(0).Substitute(t.Schema, expand) }

// rootMetadata adds the server's rules for the name, the namespace and the labels of a custom resource.
func rootMetadata(meta *schema.Node, scope api.Scope) *schema.Node {
	restrict := func(n *schema.Node, pattern string, length int64) *schema.Node {
		text := *n
		text.AllOf = append(slices.Clip(n.AllOf), &schema.Node{Keywords: schema.Keywords{Pattern: "^(" + pattern + ")?$", MaxLength: &length}})
		return &text
	}
	meta = meta.With("name", restrict(meta.Property("name"), subdomain, 253))
	if scope != api.Cluster {
		meta = meta.With("namespace", restrict(meta.Property("namespace"), dnsLabel, 63))
	}
	labels := *meta.Property("labels")
	labels.AdditionalProperties = restrict(labels.AdditionalProperties, labelValue, 63)
	labels.Extra = []jsonval.Member{member(propertyNames, jsonval.Obj(member("pattern", jsonval.Str("^("+subdomain+"/)?"+labelValue+"$"))))}
	meta = meta.With("labels", &labels)
	for name := range strings.FieldsSeq("name generateName") {
		given := &schema.Node{Keywords: schema.Keywords{Required: []string{name}}}
		meta.AnyOf = append(meta.AnyOf, given.With(name, &schema.Node{Keywords: schema.Keywords{MinLength: new(int64(1))}}))
	}
	return meta
}
