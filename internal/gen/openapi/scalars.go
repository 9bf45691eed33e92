package openapi

import (
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// flattened returns a value's schema with the bounds and enums of its allOf among its own keywords,
// where generators look for them, and without a default that the bounds exclude.
func flattened(n *schema.Node) *schema.Node {
	n = n.Flattened()
	if excludesDefault(n) {
		n = new(*n)
		n.Default = nil
	}
	return n
}

// branched returns an int-or-string with each keyword in the branch that it is for. Generators would apply a pattern to the integer too.
func branched(n *schema.Node) *schema.Node {
	if len(n.AnyOf) > 0 && n.IntOrStringBranches() == nil {
		return n
	}
	b := *n
	integer := schema.Keywords{Type: schema.Integer, Minimum: n.Minimum, Maximum: n.Maximum, ExclusiveMinimum: n.ExclusiveMinimum, ExclusiveMaximum: n.ExclusiveMaximum}
	text := schema.Keywords{Type: schema.String, Pattern: n.Pattern, MinLength: n.MinLength, MaxLength: n.MaxLength}
	b.Type, b.AnyOf = "", []*schema.Node{{Keywords: integer}, {Keywords: text}}
	b.Minimum, b.Maximum, b.ExclusiveMinimum, b.ExclusiveMaximum, b.Pattern, b.MinLength, b.MaxLength = nil, nil, false, false, "", nil, nil
	return &b
}

// standardType returns Quantity or IntOrString for a schema that says no more of its values than that Go type does, or else "".
func standardType(n *schema.Node) string {
	is := func(bound *float64, want float64) bool { return bound == nil || *bound == want }
	plain := n.IntOrString && (len(n.AnyOf) == 0 || n.IntOrStringBranches() != nil) && len(n.AllOf)+len(n.OneOf)+len(n.Enum) == 0 && n.Not == nil &&
		n.MinLength == nil && n.MultipleOf == nil && !n.ExclusiveMinimum && !n.ExclusiveMaximum
	var goType string
	switch {
	case !plain:
	case knowntype.OfPattern(n.Pattern) == knowntype.Quantity && n.Minimum == nil && n.Maximum == nil && (n.MaxLength == nil || *n.MaxLength == knowntype.MaxNumeralLength):
		goType = knowntype.Quantity
	case n.Pattern == "" && n.MaxLength == nil && is(n.Minimum, -1<<31) && is(n.Maximum, 1<<31-1):
		goType = knowntype.IntOrString
	}
	if n.Origin.Type != "" && n.Origin.Type != goType {
		return ""
	}
	return goType
}

// standard returns a use of the one Quantity or IntOrString. Where only some uses have crdwright's guards, it has none.
func (c *components) standard(n *schema.Node, goType string) jsonval.Value {
	values := schema.Node{Keywords: schema.Keywords{IntOrString: true, Pattern: n.Pattern, MaxLength: n.MaxLength, Minimum: n.Minimum, Maximum: n.Maximum}}
	if declared := n.Origin.Declared; declared != nil {
		values.Docs, values.Origin = declared.Docs, schema.Origin{Type: n.Origin.Type, Decoder: n.Origin.Decoder}
	}
	name, content := componentName(goType), c.inline(&values, usePath{})
	if first, ok := c.schemas[name]; ok && !first.Equal(content) {
		values.MaxLength, values.Minimum, values.Maximum = nil, nil, nil
		if goType == knowntype.Quantity {
			values.Pattern = knowntype.ControllerGenQuantity
		}
		content = c.inline(&values, usePath{})
	}
	c.schemas[name] = content
	use := schema.Node{Keywords: schema.Keywords{Default: n.Default, Nullable: n.Nullable, Rules: n.Rules}}
	if n.Docs != values.Docs {
		use.Docs = n.Docs
	}
	return beside((&use).OwnKeywords(), name)
}

func excludesDefault(n *schema.Node) bool {
	return n.Default != nil && n.Default.Kind == jsonval.Number && !n.InRange(n.Default.Float64())
}
