package jsonschema

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

// A condition is the translation of a schema under allOf, anyOf, oneOf or not.
type condition struct {
	schema jsonval.Value
	// loose is set if a part was left out. Under oneOf or not, that could refuse a valid value.
	loose bool
}

// junctors returns those of a schema, for the values that a structure describes. The structure may be nil.
func (t *translator) junctors(n, structure *schema.Node) condition {
	c := condition{schema: jsonval.Obj()}
	add := func(keyword string, branches ...*schema.Node) {
		var schemas []jsonval.Value
		loose := false
		for _, branch := range branches {
			b := t.branch(branch, structure)
			schemas, loose = append(schemas, b.schema), loose || b.loose
		}
		switch c.loose = c.loose || loose; {
		case len(schemas) == 0, loose && keyword == "not":
		case keyword == "not":
			c.schema.Set(keyword, schemas[0])
		case loose && keyword == "oneOf":
			addToAllOf(&c.schema, jsonval.Obj(member("anyOf", jsonval.List(schemas...))))
		default:
			c.schema.Set(keyword, jsonval.List(schemas...))
		}
	}
	add("allOf", n.AllOf...)
	// The type already says as much.
	if n.IntOrStringBranches() == nil {
		add("anyOf", n.AnyOf...)
	}
	add("oneOf", n.OneOf...)
	if n.Not != nil {
		add("not", n.Not)
	}
	return c
}

func addToAllOf(s *jsonval.Value, part jsonval.Value) {
	parts, _ := s.Get("allOf")
	s.Set("allOf", jsonval.List(append(parts.Items, part)...))
}

func (t *translator) branch(n, structure *schema.Node) condition {
	c := t.junctors(n, structure)
	if n.Type != "" {
		c.schema.Set("type", jsonval.Str(n.Type))
	}
	c.loose = !t.keywords(&c.schema, n, structure, false) || c.loose
	if n.Items != nil && structure != nil {
		items := t.branch(n.Items, structure.Items)
		c.schema.Set("items", items.schema)
		c.loose = c.loose || items.loose
	}
	required, properties := requiredOf(n, structure), jsonval.Obj()
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(n.PropertyNames(), required...)))) {
		p, known := condition{schema: jsonval.Obj()}, structure.Property(name)
		if stated := n.Property(name); stated != nil {
			// A property that is left out has its default.
			p = t.branch(stated, known)
			if known != nil && known.Default != nil && !admits(stated, *known.Default) {
				required = append(required, name)
			}
		}
		c.loose = c.loose || p.loose
		// A null counts as left out, unless the server keeps it.
		if isRequired := slices.Contains(required, name); isRequired && known != nil && !known.Nullable {
			p.schema = jsonval.Obj(member("if", isNull), member("then", jsonval.Boolean(false)), member("else", p.schema))
		} else if !isRequired {
			p.schema = jsonval.Obj(member("if", isNull), member("else", p.schema))
		}
		properties.Members = append(properties.Members, member(name, p.schema))
	}
	if len(required) > 0 {
		c.schema.Set("required", jsonval.Strs(required))
	}
	if len(properties.Members) > 0 {
		c.schema.Set("properties", properties)
	}
	return c
}

// admits gives the server's verdict on a value under a junctor's schema, which prunes nothing.
func admits(n *schema.Node, value jsonval.Value) bool {
	validator, err := kube.NewValueValidator(&schema.Node{Keywords: schema.Keywords{PreserveUnknownFields: true}, AllOf: []*schema.Node{n}})
	return err != nil || validator.Validate(kube.Unstructured(value)).Admitted()
}
