package conversion

import (
	_ "embed"
	"math"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/model"
)

//go:embed runtime/numbers.go
var numbersSource string

// planBasic converts a predeclared type to a type that is declared as one.
func (c *converter) planBasic(source string, out *model.Type) step {
	target := out.BasicName()
	switch {
	case source == target || isWider(target, source):
		return func(at site) { c.Linef("%s = %s(%s)", at.out, c.Type(out), at.in) }
	case !isNumber(source) || !isNumber(target):
		return nil
	}
	return func(at site) {
		c.checksNumbers = true
		c.Linef("if err := convertNumberExactly(%s, %s, %q); err != nil {\nreturn err\n}", at.in, at.out.Address(), at.field.Key())
		if !holds(target, source, c.schemaAt(at)) {
			c.run.Diags.Add(diag.Warnf(c.place(at.field), "narrowing", "%s admits values that %s, which holds %s, cannot take; their conversion fails",
				fieldName(at.field), fieldName(at.partner), target).
				WithHint("give both the same type, or bound the field with Minimum and Maximum, or convert it by hand"))
		}
	}
}

func isNumber(name string) bool {
	_, isInteger := knowntype.RangeOf(name)
	return isInteger || strings.HasPrefix(name, "float")
}

// isWider reports whether one integer type holds all values of another, also where int has 32 bits.
func isWider(target, source string) bool {
	if target == "int" || target == "uint" {
		target += "32"
	}
	to, isInteger := knowntype.RangeOf(target)
	from, isFromInteger := knowntype.RangeOf(source)
	return isInteger && isFromInteger && to.Min <= from.Min && to.Max >= from.Max
}

// schemaAt returns the schema of the number at a site, or nil.
func (c *converter) schemaAt(at site) *schema.Node {
	if at.isKey {
		return nil
	}
	n := c.run.API().Go.Field(at.field).Schema
	for n != nil && n.Element() != nil {
		n = n.Element()
	}
	return n
}

// holds reports whether a numeric type can take each value of another that a schema admits. The schema may be nil.
func holds(target, source string, n *schema.Node) bool {
	from, isFromInteger := knowntype.RangeOf(source)
	if !isFromInteger {
		return source == "float32" && target == "float64"
	}
	// A float holds the integers that fit in its significand.
	lowest, highest := -math.Exp2(24), math.Exp2(24)
	if to, isInteger := knowntype.RangeOf(target); isInteger {
		lowest, highest = float64(to.Min), float64(to.Max)
	} else if target == "float64" {
		lowest, highest = -math.Exp2(53), math.Exp2(53)
	}
	least, most := float64(from.Min), float64(from.Max)
	if n != nil && n.Type == schema.Integer {
		n = n.Flattened()
		if len(n.Enum) > 0 {
			return !slices.ContainsFunc(n.Enum, func(v jsonval.Value) bool { return v.Float64() < lowest || v.Float64() > highest })
		}
		if n.Minimum != nil {
			least = max(least, firstInteger(*n.Minimum, n.ExclusiveMinimum))
		}
		if n.Maximum != nil {
			most = min(most, -firstInteger(-*n.Maximum, n.ExclusiveMaximum))
		}
	}
	return lowest <= least && most <= highest
}

// firstInteger returns the least integer that a lower bound admits.
func firstInteger(bound float64, isExclusive bool) float64 {
	if isExclusive {
		return math.Floor(bound) + 1
	}
	return math.Ceil(bound)
}
