package openapi

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// flattened returns a value's schema with the bounds and enums of its allOf among its own keywords,
// where generators look for them, and without a default that the bounds exclude.
func flattened(n *schema.Node) *schema.Node {
	if len(n.AllOf) == 0 && !excludesDefault(n) {
		return n
	}
	flat := *n
	flat.AllOf = nil
	for _, part := range n.AllOf {
		if rest := absorb(&flat, *flattened(part)); len(rest.JSON()) > len("{}") {
			flat.AllOf = append(flat.AllOf, rest)
		}
	}
	if excludesDefault(&flat) {
		flat.Default = nil
	}
	return &flat
}

// absorb moves keywords from a part of an allOf into its schema, and returns what is left.
func absorb(n *schema.Node, part schema.Node) *schema.Node {
	if p := part.Minimum; p != nil && (n.Minimum == nil || *p > *n.Minimum || *p == *n.Minimum && part.ExclusiveMinimum) {
		n.Minimum, n.ExclusiveMinimum = p, part.ExclusiveMinimum
	}
	if p := part.Maximum; p != nil && (n.Maximum == nil || *p < *n.Maximum || *p == *n.Maximum && part.ExclusiveMaximum) {
		n.Maximum, n.ExclusiveMaximum = p, part.ExclusiveMaximum
	}
	part.Minimum, part.Maximum, part.ExclusiveMinimum, part.ExclusiveMaximum = nil, nil, false, false
	tighten := func(own, other **int64, sign int) {
		if *other != nil && (*own == nil || cmp.Compare(**other, **own) == sign) {
			*own = *other
		}
		*other = nil
	}
	tighten(&n.MinLength, &part.MinLength, 1)
	tighten(&n.MaxLength, &part.MaxLength, -1)
	tighten(&n.MinItems, &part.MinItems, 1)
	tighten(&n.MaxItems, &part.MaxItems, -1)
	if both := slices.DeleteFunc(slices.Clone(part.Enum), func(v jsonval.Value) bool { return n.Enum != nil && !slices.ContainsFunc(n.Enum, v.Equal) }); len(both) > 0 {
		n.Enum, part.Enum = both, nil
	}
	if n.Pattern == "" || n.Pattern == part.Pattern {
		n.Pattern, part.Pattern = part.Pattern, ""
	}
	if n.IntOrString && len(part.AnyOf) == 2 && part.AnyOf[0].Type == schema.Integer && part.AnyOf[1].Type == schema.String {
		part.AnyOf = nil
	}
	return &part
}

func excludesDefault(n *schema.Node) bool {
	if n.Default == nil || n.Default.Kind != jsonval.Number {
		return false
	}
	d := n.Default.Float64()
	return n.Minimum != nil && (d < *n.Minimum || d == *n.Minimum && n.ExclusiveMinimum) || n.Maximum != nil && (d > *n.Maximum || d == *n.Maximum && n.ExclusiveMaximum)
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
		if values.MaxLength, values.Minimum, values.Maximum = nil, nil, nil; goType == knowntype.Quantity {
			values.Pattern = knowntype.ControllerGenQuantity
		}
		content = c.inline(&values, usePath{})
	}
	c.schemas[name] = content
	use := schema.Node{Keywords: schema.Keywords{Default: n.Default, Nullable: n.Nullable, Rules: n.Rules}}
	if n.Docs != values.Docs {
		use.Docs = n.Docs
	}
	return beside(keywords(&use), name)
}
