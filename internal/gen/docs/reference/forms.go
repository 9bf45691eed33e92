package reference

import (
	"slices"

	"github.com/crdwright/crdwright/internal/gotype"
	"github.com/crdwright/crdwright/internal/schema"
)

// A form is a notation for strings, which is told in words in place of its pattern.
type form struct {
	name, description string
	example           string
}

var forms = map[string]*form{
	gotype.Duration:  {"duration", "a duration", "30s"},
	gotype.Quantity:  {"quantity", "a quantity", "256Mi"},
	gotype.Time:      {"time", "a time", "2006-01-02T15:04:05Z"},
	gotype.GoTime:    {"time", "a time", "2006-01-02T15:04:05Z"},
	gotype.MicroTime: {"time", "a time with microseconds", "2006-01-02T15:04:05.000000Z"},
	gotype.Bytes:     {"bytes", "base64 text", "aGVsbG8="},
	gotype.IP:        {"string", "an IP address", "192.0.2.1"},
	gotype.Addr:      {"string", "an IP address", "192.0.2.1"},
	gotype.Prefix:    {"string", "a network", "192.0.2.0/24"},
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
		if f := forms[gotype.OfPattern(part.Pattern)]; f != nil {
			return f
		}
	}
	switch n.Format {
	case "date-time":
		return forms[gotype.Time]
	case "byte":
		return forms[gotype.Bytes]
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
