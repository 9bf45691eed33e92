package derive

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

const dateTime = "date-time"

// guard makes a merged draft refuse what its decoder cannot read. It uses no
// CEL, whose cost the API server limits, and keeps every constraint of the user's.
func (d *draft) guard() {
	if l := d.leaf; l != nil {
		switch {
		case l.quoted:
			d.guardQuoted()
		case d.Type == schema.Object && l.object != nil:
			l.object(d)
		case d.Type == schema.Number && l.name == "float32":
			d.guardFloat32()
		case d.Type == schema.Array && l.maxItems != nil:
			d.MaxItems = tighter(d.MaxItems, l.maxItems, smaller)
		}
		if (d.Type == schema.Integer || d.IntOrString) && l.integers != nil {
			d.guardInteger()
		}
		if (d.Type == schema.String || d.IntOrString) && !l.quoted {
			d.guardString()
		}
	}
	if d.Type == schema.Number {
		d.guardFractions()
	}
	d.guardFormat()
}

// fitsInt64 reports whether the API server can compare integers with a bound. Bounds
// travel as float64, so MaxInt64 rounds up and overflows, and the server then refuses 0.
func fitsInt64(bound float64) bool { return bound >= -(1<<63) && bound < 1<<63 }

func (d *draft) guardInteger() {
	least, most := d.leaf.span(schema.Integer)
	outside := func(v jsonval.Value) bool {
		return v.Kind == jsonval.Number && (v.Float64() < least || v.Float64() > most)
	}
	if len(d.Enum) > 0 && !slices.ContainsFunc(d.Enum, outside) {
		return
	}
	if d.Minimum == nil || *d.Minimum < least {
		d.Minimum, d.ExclusiveMinimum = nil, false
		if least > math.MinInt64 {
			d.Minimum = &least
		}
	}
	if d.Maximum == nil || *d.Maximum > most || !fitsInt64(*d.Maximum) {
		d.Maximum, d.ExclusiveMaximum = nil, false
		if fitsInt64(most) {
			d.Maximum = &most
		}
	}
}

// guardFloat32 needs two alternatives: the server compares a whole number with a bound as int64, which the wider bounds overflow.
func (d *draft) guardFloat32() {
	const narrow, wide = 9.223372e18, 3.4028235e38
	if d.Minimum == nil || d.Maximum == nil || *d.Minimum < -wide || *d.Maximum > wide {
		d.anyOf = &alternatives{{Minimum: new(-narrow), Maximum: new(narrow)}, {Minimum: new(-wide), Maximum: new(wide)}}
	}
}

func (d *draft) guardString() {
	l := d.leaf
	switch {
	case l.pattern == "":
	case d.Format != "" && knowntype.Brief(l.pattern) != "":
		// The guard of the format takes the "not" that a brief pattern needs.
		d.parts = append(d.parts, &draft{Keywords: schema.Keywords{Pattern: l.pattern}})
	default:
		d.addPattern(l.pattern)
	}
	if l.maxLength > 0 {
		d.MaxLength = tighter(d.MaxLength, &l.maxLength, smaller)
	}
	// The user has replaced the format. Putting it back at the top would change the field's type in CEL.
	if l.format != "" && d.Format != l.format && !slices.ContainsFunc(d.parts, func(p *draft) bool { return p.Format == l.format }) {
		if l.name == knowntype.Bytes {
			d.addPattern(knowntype.Pattern(knowntype.Bytes))
		} else {
			d.parts = append(d.parts, typed("", l.format))
		}
	}
}

func (d *draft) addPattern(pattern string) {
	if d.Pattern == "" {
		d.Pattern = pattern
		return
	}
	d.parts = append(d.parts, &draft{Keywords: schema.Keywords{Pattern: pattern}})
}

// checkedFormats are the formats that the API server knows, without dashes. It ignores all others.
var checkedFormats = strings.Fields(`bsonobjectid uri email hostname ipv4 ipv6 cidr mac uuid uuid3 uuid4 uuid5 isbn isbn10
	isbn13 creditcard ssn hexcolor rgbcolor byte password date duration datetime k8sshortname k8slongname`)

// The bounds that no list and no string meets, under a double "not". Generators of clients pass over a "not",
// whereas they take a bare minItems on a string for its length, and then refuse every value.
var (
	noList         = doubleNot(schema.Keywords{MinItems: new(int64(1)), MaxItems: new(int64(0))})
	noString       = doubleNot(schema.Keywords{MinLength: new(int64(1)), MaxLength: new(int64(0))})
	noListOrString = doubleNot(schema.Keywords{MinItems: new(int64(1)), MaxItems: new(int64(0)), MinLength: new(int64(1)), MaxLength: new(int64(0))})
)

// doubleNot returns the value of a "not" that asks for the keywords.
func doubleNot(k schema.Keywords) *schema.Node { return &schema.Node{Not: &schema.Node{Keywords: k}} }

// guardFormat closes a hole in the API server: beside a format that it knows, it takes any string or list for the stated type.
func (d *draft) guardFormat() {
	switch {
	case d.Format == "" || len(d.Enum) > 0 || !slices.Contains(checkedFormats, strings.ReplaceAll(d.Format, "-", "")):
	case d.Type == schema.String || d.IntOrString:
		d.not = noList
	case d.Type == schema.Array:
		d.not = noString
	case d.Type == schema.Object, d.Type == schema.Boolean:
		d.not = noListOrString
	}
}

// guardQuoted turns the schema of a value into that of the string in which ",string" puts it.
func (d *draft) guardQuoted() {
	l := d.leaf
	switch {
	case l.integers != nil:
		d.addPattern(integerPattern(d.integerBounds()))
	case l.name == "bool":
		if len(d.Enum) == 0 {
			d.Enum = []jsonval.Value{jsonval.Boolean(true), jsonval.Boolean(false)}
		} else if slices.ContainsFunc(d.Enum, func(v jsonval.Value) bool { return v.Kind != jsonval.Bool && v.Text != "true" && v.Text != "false" }) {
			d.addPattern("^(true|false)$")
		}
	case l.name == "string":
		d.addPattern(jsonStringPattern)
	case l.name == "float32":
		d.addPattern(floatPattern("3.4028235", 38))
	default:
		d.addPattern(floatPattern("1.7976931348623157", 308))
	}
	quote := func(v jsonval.Value) jsonval.Value {
		if v.Kind == jsonval.String && (l.name != "string" || strings.HasPrefix(v.Text, `"`)) {
			return v
		}
		return jsonval.Str(v.String())
	}
	d.Enum = slices.Clone(d.Enum)
	for i, v := range d.Enum {
		d.Enum[i] = quote(v)
	}
	for _, v := range []**jsonval.Value{&d.Default, &d.Example} {
		if *v != nil {
			*v = new(quote(**v))
		}
	}
	if d.Type != schema.String {
		d.Type, d.Format = schema.String, ""
	}
	d.Minimum, d.Maximum, d.MultipleOf, d.ExclusiveMinimum, d.ExclusiveMaximum = nil, nil, nil, false, false
}

// integerBounds returns the range that both the Go type and the markers admit.
func (d *draft) integerBounds() (least, most *big.Int) {
	least, most = big.NewInt(d.leaf.integers.Min), new(big.Int).SetUint64(d.leaf.integers.Max)
	narrow := func(bound *big.Int, stated *float64, exclusive bool, inward int) {
		if stated == nil {
			return
		}
		n, _ := big.NewFloat(*stated).Int(nil)
		if exclusive {
			n.Add(n, big.NewInt(int64(inward)))
		}
		if n.Cmp(bound) == inward {
			bound.Set(n)
		}
	}
	narrow(least, d.Minimum, d.ExclusiveMinimum, 1)
	narrow(most, d.Maximum, d.ExclusiveMaximum, -1)
	return least, most
}
