package reference

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/gen/docs/prose"
)

// The names of the facts that get special treatment when releases are compared.
const (
	factFormat   = "Format"
	factExample  = "Example"
	factTitle    = "Title"
	factMoreInfo = "See also"
	factListType = "List type"
)

const atomic = "atomic (replaced as a whole)"

type factList []Fact

func (l *factList) add(name string, parts ...prose.Line) {
	f := Fact{Name: name, Text: prose.Join(parts...)}
	if !slices.ContainsFunc(*l, func(other Fact) bool { return other.Name == name && slices.Equal(other.Text, f.Text) }) {
		*l = append(*l, f)
	}
}

func (l *factList) addIf(condition bool, name, text string) {
	if condition {
		l.add(name, prose.Plain(text))
	}
}

// facts returns what one schema says, but for its type, enum, rules and children. quoted is set for a field with the option ",string".
func facts(n *schema.Node, quoted bool) []Fact {
	var l factList
	if n.Default != nil {
		l.add("Default", prose.Code(literal(*n.Default)))
	}
	form := formOf(n)
	switch {
	case form != nil && slices.ContainsFunc(n.Conjuncts(), hasOwnPattern):
		// The example may not match the user's pattern.
		l.add(factFormat, prose.Plain(form.Noun))
	case form != nil:
		l.add(factFormat, prose.Plain(form.Noun+", such as "+form.Example))
	case quoted:
		l.add(factFormat, prose.Plain("the JSON of a Go "), prose.Code(cmp.Or(n.Origin.Decoder, "value")), prose.Plain(", in a string"))
	case n.Format != "" && n.Format != jsonType(n):
		l.add(factFormat, prose.Code(n.Format))
	}
	// The pattern of a quoted number also holds the bounds that markers state.
	hidesPattern := quoted && !slices.ContainsFunc([]string{"pattern", "minimum", "maximum"}, n.Origin.Stated)
	for _, part := range n.Conjuncts() {
		l.addBounds(n, part)
		if hasOwnPattern(part) && !hidesPattern {
			l.add("Pattern", prose.Code(escapeControls(patternEscaper.Replace(part.Pattern), `\x{%X}`)))
		}
		if part != n {
			l.addConjunct(n, part)
		}
		l.addAlternatives(n, "At least one of", part.AnyOf)
		l.addAlternatives(n, "Exactly one of", part.OneOf)
		if part.Not != nil && !isTypeGuard(n, part.Not) {
			l.add("Not", alternativesLine(part.Not))
		}
	}
	l.addMerging(n)
	l.addConditions(n)
	l.addIf(n.Nullable, "Null", "allowed")
	l.addIf(n.PreserveUnknownFields, "Unknown fields", "kept")
	l.addIf(n.EmbeddedResource, "Content", "a Kubernetes object, with apiVersion and kind")
	l.addIf(n.Title != "", factTitle, n.Title)
	if n.Example != nil {
		l.add(factExample, prose.Code(literal(*n.Example)))
	}
	if d := n.ExternalDocs; d != nil && prose.Address(d.URL) != "" {
		l.add(factMoreInfo, prose.Link(cmp.Or(d.Description, d.URL), prose.Address(d.URL)))
	}
	return l
}

func hasOwnPattern(n *schema.Node) bool {
	return n.Pattern != "" && knowntype.OfPattern(n.Pattern) == ""
}

// addBounds adds those bounds of part, one of the conjuncts of n, that apply to the type of n. Any other is a guard.
func (l *factList) addBounds(n, part *schema.Node) {
	if takes(n, schema.Integer) || takes(n, schema.Number) {
		l.addRange(n, part)
	}
	if takes(n, schema.String) {
		most := part.MaxLength
		if formOf(n) != nil && most != nil && *most == knowntype.MaxNumeralLength && !n.Origin.Stated("maxLength") {
			most = nil
		}
		l.addCount("Length", part.MinLength, most, "character", "characters")
	}
	if takes(n, schema.Array) {
		l.addCount("Size", part.MinItems, part.MaxItems, "item", "items")
	}
	if takes(n, schema.Object) && len(n.Properties) > 0 {
		l.addCount("Size", part.MinProperties, part.MaxProperties, "field", "fields")
	} else if takes(n, schema.Object) {
		l.addCount("Size", part.MinProperties, part.MaxProperties, "entry", "entries")
	}
}

// takes reports whether a schema is for values of a type.
func takes(n *schema.Node, schemaType string) bool {
	if n.IntOrString {
		return schemaType == schema.Integer || schemaType == schema.String
	}
	return n.Type == "" || n.Type == schemaType
}

func (l *factList) addRange(n, part *schema.Node) {
	least, most := part.Minimum, part.Maximum
	// The type says as much.
	if n.Format == "int32" || n.IntOrString {
		if least != nil && *least == math.MinInt32 {
			least = nil
		}
		if most != nil && *most == math.MaxInt32 {
			most = nil
		}
	}
	var terms []string
	if least != nil && most != nil && !part.ExclusiveMinimum && !part.ExclusiveMaximum {
		terms, least, most = append(terms, number(*least)+" to "+number(*most)), nil, nil
	}
	if least != nil {
		terms = append(terms, choose(part.ExclusiveMinimum, "more than ", "at least ")+number(*least))
	}
	if most != nil {
		terms = append(terms, choose(part.ExclusiveMaximum, "less than ", "at most ")+number(*most))
	}
	if part.MultipleOf != nil {
		terms = append(terms, "a multiple of "+number(*part.MultipleOf))
	}
	// The bounds of a Quantity hold for its strings only through CEL rules.
	if terms != nil && n.KnownType() == knowntype.Quantity {
		terms[len(terms)-1] += choose(boundsStrings(n), "", " (checked only for a bare integer)")
	}
	l.addIf(terms != nil, "Range", strings.Join(terms, ", "))
}

// boundsStrings reports whether each bound of a Quantity has the rule that makes it hold for strings.
func boundsStrings(n *schema.Node) bool {
	hasRule := func(bound *float64, operator string, exclusive bool) bool {
		if bound == nil {
			return true
		}
		rule := knowntype.QuantityComparison(operator+choose(exclusive, "", "="), strconv.FormatFloat(*bound, 'f', -1, 64))
		return slices.ContainsFunc(n.Rules, func(r schema.Rule) bool { return r.Rule == rule })
	}
	return n.MultipleOf == nil && hasRule(n.Minimum, ">", n.ExclusiveMinimum) && hasRule(n.Maximum, "<", n.ExclusiveMaximum)
}

func (l *factList) addCount(name string, least, most *int64, one, many string) {
	count := func(n int64) string { return strconv.FormatInt(n, 10) + " " + choose(n == 1, one, many) }
	switch hasLeast := least != nil && *least > 0; {
	case hasLeast && most != nil && *least == *most:
		l.add(name, prose.Plain("exactly "+count(*most)))
	case hasLeast && most != nil:
		l.add(name, prose.Plain(strconv.FormatInt(*least, 10)+" to "+count(*most)))
	case hasLeast:
		l.add(name, prose.Plain("at least "+count(*least)))
	case most != nil:
		l.add(name, prose.Plain("at most "+count(*most)))
	}
}

// addMerging says how the items of a list are told apart, and how server-side apply merges the value.
func (l *factList) addMerging(n *schema.Node) {
	if n.ListType == "map" {
		l.add("List keys", prose.Codes(n.ListMapKeys...))
	}
	l.addIf(n.ListType == "set" || n.UniqueItems, factListType, "set (no item twice)")
	l.addIf(n.ListType == "atomic", factListType, atomic)
	l.addIf(n.MapType == "atomic", "Map type", atomic)
}

// addConjunct adds what a part of an allOf says beyond bounds and patterns.
func (l *factList) addConjunct(n, part *schema.Node) {
	if len(part.Properties) > 0 || part.Items != nil {
		l.add("Must match", prose.Code(string(part.JSON())))
		return
	}
	if len(part.Required) > 0 {
		l.add("Requires", prose.Codes(part.Required...))
	}
	if len(part.Enum) > 0 {
		l.add("Only", prose.Code(jsonval.List(part.Enum...).String()))
	}
	if part.Format != "" && formOf(n) == nil {
		l.add(factFormat, prose.Code(part.Format))
	}
}

func (l *factList) addAlternatives(n *schema.Node, name string, alternatives []*schema.Node) {
	if slices.ContainsFunc(alternatives, func(a *schema.Node) bool { return !isImplied(n, a) }) {
		l.add(name, alternativesLine(alternatives...))
	}
}

// alternativesLine words the schemas that only require fields, and shows others as JSON.
func alternativesLine(alternatives ...*schema.Node) prose.Line {
	var texts []string
	for _, a := range alternatives {
		if text := string(a.JSON()); text == `{"required":`+jsonval.Strs(a.Required).String()+`}` {
			texts = append(texts, strings.Join(a.Required, " and "))
		} else {
			texts = append(texts, text)
		}
	}
	return prose.Codes(texts...)
}

// isTypeGuard reports whether the "not" of n is a double one that only refuses values of other types.
func isTypeGuard(n, not *schema.Node) bool {
	rest := *not
	rest.Not = nil
	return not.Not != nil && rest.IsEmpty() && isImplied(n, not.Not)
}

// isImplied reports whether a schema only spells out the type of n, as the alternatives of an int-or-string and of guards do.
func isImplied(n, alternative *schema.Node) bool {
	rest := *alternative
	rest.Type = ""
	if !takes(n, schema.Array) {
		rest.MinItems, rest.MaxItems = nil, nil
	}
	if !takes(n, schema.String) {
		rest.MinLength, rest.MaxLength = nil, nil
	}
	// These are the bounds of a float32.
	if rest.Minimum != nil && rest.Maximum != nil && *rest.Minimum == -*rest.Maximum && *rest.Maximum > 1<<62 {
		rest.Minimum, rest.Maximum = nil, nil
	}
	return rest.IsEmpty()
}

func formOf(n *schema.Node) *knowntype.Form { return knowntype.FormOf(n.KnownType()) }

// literal returns a value as it can be written in YAML: a string without quotes unless it needs them.
func literal(v jsonval.Value) string {
	if v.Kind == jsonval.String && !strings.ContainsAny(v.Text, ",[]{}") {
		if text := strings.TrimSuffix(yamlOf(v), "\n"); text == v.Text {
			return text
		}
	}
	var e jsonval.Encoder
	v.WriteSorted(&e)
	return escapeControls(htmlUnescaper.Replace(string(e.Bytes())), `\u%04x`)
}

// escapeControls writes, in a format, the code of each character that a page cannot show.
func escapeControls(text, format string) string {
	if prose.Printable(text) == text {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if prose.Printable(string(r)) == string(r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, format, r)
		}
	}
	return b.String()
}

var (
	// htmlUnescaper undoes the escapes by which JSON is safe inside HTML.
	htmlUnescaper  = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")
	patternEscaper = strings.NewReplacer("\n", `\n`, "\t", `\t`, "\r", `\r`)
)

func number(f float64) string { return jsonval.Float(f).Text }

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
