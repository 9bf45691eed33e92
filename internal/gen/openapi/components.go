package openapi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube/ranges"
)

// components turns schema nodes into named schemas that refer to each other.
type components struct {
	// names has "" for a node that is being written.
	names map[*schema.Node]string
	// schemas has null for a name that is claimed, and whose content is not yet known.
	schemas map[string]jsonval.Value
	shapes
}

func newComponents() *components {
	return &components{
		names: map[*schema.Node]string{}, schemas: map[string]jsonval.Value{},
		shapes: shapes{digests: schema.NewDigests(func(*schema.Node) {}), first: map[versionedShape]string{}},
	}
}

// name returns the name of a declared type's component, and writes that on first use.
// Where overrides give one type several schemas, the later ones get a number.
func (c *components) name(declared *schema.Node) string {
	name, seen := c.names[declared]
	if !seen {
		c.names[declared] = ""
		content := c.inline(flattened(declared), usePath{})
		name = c.names[declared]
		if name == "" {
			name = c.claim(componentName(declared.Origin.Type), content)
		}
		c.schemas[name] = content
	} else if name == "" {
		// The type refers to itself, and needs a name before its content is known.
		name = c.claim(componentName(declared.Origin.Type), jsonval.Value{})
	}
	c.names[declared] = name
	return name
}

// claim returns the first name that is free, or that holds the same content.
func (c *components) claim(base string, content jsonval.Value) string {
	for name, n := base, 2; ; name, n = fmt.Sprintf("%s_%d", base, n), n+1 {
		if have, taken := c.schemas[name]; !taken || have.Kind != jsonval.Null && have.Equal(content) {
			c.schemas[name] = content
			return name
		}
	}
}

// componentName returns the component name of a type's ID. Type arguments follow the name, without their packages.
func componentName(id string) string {
	words := strings.FieldsFunc(id, func(r rune) bool { return strings.ContainsRune("[], *", r) })
	dot := max(strings.LastIndexByte(words[0], '.'), 0)
	parts := []string{ranges.DefinitionName(words[0][:dot], words[0][dot+1:])}
	for _, arg := range words[1:] {
		parts = append(parts, arg[strings.LastIndexByte(arg, '.')+1:])
	}
	return legalName(strings.Join(parts, "_"))
}

// legalName replaces the characters that the name of a component cannot have.
func legalName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '.' || r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
}

// schema returns a reference to n's component with what n adds to it, or else n in full.
func (c *components) schema(n *schema.Node, at usePath) jsonval.Value {
	n = flattened(n)
	if n.EmbeddedResource && at.parent != "" {
		n = c.withObjectMeta(n)
	}
	switch goType := standardType(n); {
	case goType != "":
		return c.standard(n, goType)
	case n.Origin.Declared != nil:
		return c.declared(n)
	case at.parent != "" && len(n.Properties) > 0:
		return c.use(n, at)
	}
	return c.inline(n, at)
}

// declared returns the schema of a use of a named Go type.
func (c *components) declared(n *schema.Node) jsonval.Value {
	declared, recursive := n.Origin.Declared, n.Origin.Recursive
	own, base := n.OwnKeywords(), flattened(declared).OwnKeywords()
	if !recursive && (!sameChildren(n, declared) || !refines(own, base) || standardType(declared) != "") {
		return c.inline(n, usePath{})
	}
	added := jsonval.Obj()
	for _, m := range own.Members {
		inherited, _ := base.Get(m.Key)
		// An exclusive flag has its effect only beside its bound.
		paired := m.Key == "minimum" && n.ExclusiveMinimum || m.Key == "maximum" && n.ExclusiveMaximum ||
			strings.HasPrefix(m.Key, "exclusive") || m.Key == "type" && n.Nullable
		if paired && n.Type != schema.Array || !inherited.Equal(m.Value) {
			added.Set(m.Key, m.Value)
		}
	}
	name := c.name(declared)
	// Generators ignore bounds beside a reference.
	if !recursive && len(n.Properties) == 0 && slices.ContainsFunc(added.Members, restricts) {
		return c.inline(n, usePath{})
	}
	return beside(added, name)
}

// restricts reports whether a keyword of a scalar, a list or a map is one that generators check.
func restricts(keyword jsonval.Member) bool {
	return strings.HasPrefix(keyword.Key, "min") || strings.HasPrefix(keyword.Key, "max") ||
		slices.Contains([]string{"allOf", "enum", "format", "multipleOf", "nullable", "pattern"}, keyword.Key)
}

// beside returns a reference to a component, with some keywords.
func beside(added jsonval.Value, name string) jsonval.Value {
	if len(added.Members) == 0 {
		return reference(name)
	}
	// The siblings of a $ref are ignored.
	parts, _ := added.Get("allOf")
	added.Set("allOf", jsonval.List(append([]jsonval.Value{reference(name)}, parts.Items...)...))
	return added
}

func sameChildren(a, b *schema.Node) bool {
	return a.Items == b.Items && a.AdditionalProperties == b.AdditionalProperties && slices.Equal(a.Properties, b.Properties)
}

// refines reports whether a use keeps all that its type says of values. A marker or a ",string" can undo that.
func refines(use, declared jsonval.Value) bool {
	return !slices.ContainsFunc(declared.Members, func(m jsonval.Member) bool {
		v, kept := use.Get(m.Key)
		switch m.Key {
		case "description", "title", "example", "externalDocs":
			return false
		case "type", "format":
			return !v.Equal(m.Value)
		}
		return !kept
	})
}

func (c *components) inline(n *schema.Node, at usePath) jsonval.Value {
	if n.IntOrString {
		n = branched(n)
	}
	v := n.OwnKeywords()
	if n.Items != nil {
		v.Set("items", c.schema(n.Items, at))
	} else if n.Type == schema.Array {
		v.Set("items", jsonval.Obj())
	}
	if n.AdditionalProperties != nil {
		v.Set("additionalProperties", c.schema(n.AdditionalProperties, at))
	} else if n.Type == schema.Object && n.PreserveUnknownFields {
		// Without this, generated types drop the unknown fields.
		v.Set("additionalProperties", jsonval.Boolean(true))
	}
	if len(n.Properties) > 0 {
		properties := jsonval.Obj()
		for _, p := range n.Properties {
			properties.Members = append(properties.Members, member(p.Name, c.schema(p.Schema, usePath{at.parent, p.Name})))
		}
		v.Set("properties", properties)
	}
	if n.Origin.Type != "" {
		v.Set(api.ExtensionGoType, jsonval.Str(n.Origin.Type))
	}
	if decoder := n.Origin.Decoder; decoder != "" && decoder != "string" && decoder != "bool" {
		v.Set(api.ExtensionGoDecoder, jsonval.Str(decoder))
	}
	return v
}

const refPrefix = "#/components/schemas/"

func reference(name string) jsonval.Value { return jsonval.Obj(text("$ref", refPrefix+name)) }

func member(key string, value jsonval.Value) jsonval.Member {
	return jsonval.Member{Key: key, Value: value}
}

func text(key, value string) jsonval.Member { return member(key, jsonval.Str(value)) }

func object(key string, members ...jsonval.Member) jsonval.Member {
	return member(key, jsonval.Obj(members...))
}
