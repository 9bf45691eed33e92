package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/analysis/prove/automaton"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// undecodable describes a value that one schema admits and the Go type of another cannot decode, or returns "".
func undecodable(written, read *schema.Node) string {
	decoder, kinds := decoderOf(read), kindsOf(written)
	extra := kinds &^ kindsOf(read)
	if decoder == knowntype.Quantity {
		extra &^= marker.Numeric
	}
	switch {
	case extra != 0 && kinds == marker.AnyKind:
		return "any value"
	case extra != 0:
		return strings.Replace(extra.WithArticle(), marker.Objects.WithArticle(), "an object", 1)
	case decoder == decoderOf(written):
		return ""
	case kinds&marker.Integer != 0 && read.Type != schema.Number:
		if value := integerBeyond(written.Flattened(), decoder); value != "" {
			return value
		}
	}
	if kinds&marker.String != 0 {
		return stringBeyond(written, decoder)
	}
	return ""
}

// decoderOf returns the Go type that reads a value, or for a CRD from a file the one that its schema shows. It may be "".
func decoderOf(n *schema.Node) string {
	switch {
	case n.Origin.File == nil:
		return n.Origin.Decoder
	case n.Type == schema.Integer:
		return cmp.Or(n.Format, "int64")
	}
	return n.KnownType()
}

func kindsOf(n *schema.Node) marker.Kinds {
	switch {
	case n.IntOrString:
		return marker.String | marker.Integer
	case n.Type == schema.Number:
		return marker.Numeric
	}
	return marker.KindsOf(n.Type)
}

// integerBeyond returns an integer that a schema admits and a decoder's range lacks, or "".
func integerBeyond(n *schema.Node, decoder string) string {
	if decoder == knowntype.IntOrString {
		decoder = "int32"
	}
	limits, ok := knowntype.RangeOf(decoder)
	if !ok {
		return ""
	}
	least, most := float64(limits.Min), float64(limits.Max)
	if len(n.Enum) > 0 {
		return memberOf(n, func(v jsonval.Value) bool {
			return v.Kind == jsonval.Number && (v.Float64() < least || v.Float64() > most)
		})
	}
	admits := func(value float64) bool {
		return math.Abs(value) < math.MaxInt64 && n.InRange(value) && (n.Format != "int32" || value == float64(int32(value)))
	}
	candidates := []float64{most + 1, least - 1}
	for _, bound := range []*float64{n.Maximum, n.Minimum} {
		if bound != nil && (*bound < least || *bound > most) {
			candidates = append(candidates, *bound)
		}
	}
	if i := slices.IndexFunc(candidates, admits); i >= 0 {
		return fmt.Sprintf("%.0f", candidates[i])
	}
	return ""
}

// stringBeyond returns, in quotes, a string that a schema admits and a decoder does not read, or "".
func stringBeyond(n *schema.Node, decoder string) string {
	pattern := knowntype.Pattern(decoder)
	switch {
	case pattern == "":
		return ""
	case len(n.Enum) > 0:
		reads := regexp.MustCompile(pattern)
		return memberOf(n, func(v jsonval.Value) bool { return v.Kind == jsonval.String && !reads.MatchString(v.Text) })
	}
	query := prove.StringsOf(n)
	query.Avoid, query.MinLength = []string{pattern}, max(1, query.MinLength)
	for _, part := range n.Conjuncts() {
		query.Match = append(query.Match, knowntype.Pattern(knowntype.OfFormat(part.Format)))
	}
	switch text, err := automaton.Find(query); {
	case errors.Is(err, automaton.ErrNone):
		return ""
	case err != nil:
		return "strings of another form"
	default:
		return jsonval.Str(text).String()
	}
}

func memberOf(n *schema.Node, test func(jsonval.Value) bool) string {
	if i := slices.IndexFunc(n.Enum, test); i >= 0 {
		return n.Enum[i].String()
	}
	return ""
}
