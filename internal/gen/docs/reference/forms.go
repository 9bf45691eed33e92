package reference

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
)

// A form is a notation for strings, which is told in words in place of its pattern.
type form struct {
	name, description string
	example           string
}

var forms = map[string]*form{
	knowntype.Duration:  {"duration", "a duration", "30s"},
	knowntype.Quantity:  {"quantity", "a quantity", "256Mi"},
	knowntype.Time:      {"time", "a time", "2006-01-02T15:04:05Z"},
	knowntype.GoTime:    {"time", "a time", "2006-01-02T15:04:05Z"},
	knowntype.MicroTime: {"time", "a time with microseconds", "2006-01-02T15:04:05.000000Z"},
	knowntype.Bytes:     {"bytes", "base64 text", "aGVsbG8="},
	knowntype.IP:        {"string", "an IP address", "192.0.2.1"},
	knowntype.Addr:      {"string", "an IP address", "192.0.2.1"},
	knowntype.Prefix:    {"string", "a network", "192.0.2.0/24"},
}

// formOf returns the form that a schema's Go type, pattern or format points to, or nil.
func formOf(n *schema.Node) *form {
	if n.Type != schema.String && !n.IntOrString {
		return nil
	}
	if f := forms[n.Origin.Decoder]; f != nil {
		return f
	}
	for _, part := range conjuncts(n) {
		if f := forms[knowntype.OfPattern(part.Pattern)]; f != nil {
			return f
		}
	}
	switch n.Format {
	case "date-time":
		return forms[knowntype.Time]
	case "byte":
		return forms[knowntype.Bytes]
	}
	return nil
}

// conjuncts returns a schema and all that its allOf holds.
func conjuncts(n *schema.Node) []*schema.Node {
	all := []*schema.Node{n}
	for _, part := range n.AllOf {
		all = slices.Concat(all, conjuncts(part))
	}
	return all
}
