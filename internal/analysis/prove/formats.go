package prove

import (
	"cmp"
	"math"
	"math/big"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/prove/automaton"
	"github.com/crdwright/crdwright/internal/analysis/prove/logic"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

// HasNumberFormat reports whether a schema's format bounds a number.
func HasNumberFormat(n *schema.Node) bool {
	return n.Type == schema.Integer && n.Format == "int32" || n.Type == schema.Number && n.Format == "float"
}

// trusted returns an old schema without its format of a number, unless values are taken to be within that.
// A bound beyond the format shows that they are not.
func trusted(old *schema.Node, trustsFormat bool) *schema.Node {
	if !HasNumberFormat(old) || trustsFormat && UnfitBound(old) == "" {
		return old
	}
	bare := *old
	bare.Format = ""
	return &bare
}

// known returns what the old schema says of a location. The format counts for the fields that a rule reads, whose sums it keeps exact.
func (p *problem) known(l *location) *schema.Node {
	return trusted(l.old, l != p.subject || p.TrustsFormat)
}

// formatTest returns the server's test for a format of strings, or nil if it has none.
func formatTest(format string) func(string) bool {
	v, err := kube.NewValueValidator(&schema.Node{Keywords: schema.Keywords{Type: schema.String, Format: format}})
	if err != nil || v.Validate("\x00 ?").Admitted() {
		return nil
	}
	return func(text string) bool { return v.Validate(text).Admitted() }
}

func (p *problem) hasFormat(n *schema.Node, l *location) *logic.Formula {
	if n.Format == "" || n.Type != "" && n.Type != schema.String {
		return logic.True
	}
	return p.format(strings.ReplaceAll(n.Format, "-", ""), l)
}

// format states that a string has a format, and assumes what follows from that.
func (p *problem) format(name string, l *location) *logic.Formula {
	test := formatTest(name)
	if test == nil {
		return logic.True
	}
	f := l.text().Satisfies(name, test)
	if !test("") {
		p.assume(logic.Implies(f, logic.Not(l.text().Length.Less(whole(1)))))
	}
	switch name {
	case "uuid3", "uuid4", "uuid5":
		p.assume(logic.Implies(f, p.format("uuid", l)))
	case "isbn10", "isbn13":
		p.assume(logic.Implies(f, p.format("isbn", l)))
	case "uuid":
		p.assume(logic.Implies(f, p.matches(l, `^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$`)))
	case "duration":
		p.assume(logic.Implies(p.matches(l, `^(\d{1,5}(h|m|s|ms)){1,9}$`), f))
	case "date":
		p.assume(logic.Implies(f, p.matches(l, `^\d{4}-\d\d-\d\d$`)))
	}
	return f
}

// Decodes reports whether a Go type reads a value of a schema. An empty one reads all.
func Decodes(goType string, n *schema.Node, value jsonval.Value) bool {
	_, isInteger := knowntype.RangeOf(goType)
	quoted := (isInteger || strings.HasPrefix(goType, "float")) && n.Type == schema.String
	return kube.DecodeAs(goType, quoted, value) == nil
}

// decodes states that a Go type reads a value, within the limits of the guarantee.
func (p *problem) decodes(goType string, l *location) *logic.Formula {
	number, text, object := logic.True, logic.True, logic.True
	integer := goType
	switch goType {
	case knowntype.IntOrString:
		integer = "int32"
	case "float32":
		// Anything nearer to the largest float32 than to the next power of two is rounded to it.
		number = between(l.number(), exact(-3.4028235e38), exact(3.4028235e38))
	case knowntype.Quantity, knowntype.Duration:
		text = l.text().Length.AtMost(whole(knowntype.MaxNumeralLength))
	case knowntype.Time, knowntype.MicroTime, knowntype.GoTime:
		text = p.format("datetime", l)
	case knowntype.Unstructured:
		kind := p.field(l, "kind")
		object = logic.And(kind.own, kind.is(jsonval.String), logic.Not(kind.text().Equals("")))
	}
	if r, ok := knowntype.RangeOf(integer); ok {
		number = between(l.number(), whole(r.Min), new(big.Rat).SetUint64(min(r.Max, math.MaxInt64)))
	}
	if pattern := knowntype.Pattern(goType); pattern != "" {
		text = logic.And(text, p.matches(l, pattern))
	}
	return logic.And(logic.Implies(l.is(jsonval.Number), number), logic.Implies(l.is(jsonval.String), text), logic.Implies(l.is(jsonval.Object), object))
}

// StringsOf returns the query for the strings that meet a schema's patterns and lengths.
func StringsOf(n *schema.Node) automaton.Query {
	flat := n.Flattened()
	return automaton.Query{Match: n.Patterns(), MinLength: *cmp.Or(flat.MinLength, new(int64(0))), MaxLength: *cmp.Or(flat.MaxLength, new(int64(-1)))}
}
