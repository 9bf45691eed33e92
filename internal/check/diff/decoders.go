package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/kube"
)

// byFormat stands in for a Go type where a proof needs the format of a number, which older servers do not check.
const byFormat = "format"

// decoderOf returns the Go type that read the old values, or "" if that is not known or reads all of them.
func (p *kindPair) decoderOf(n nodePair, c prove.Constraint) string {
	decoder := n.old.Origin.Decoder
	if n.old.Origin.File != nil && p.mayBeNewGuard(n, c) {
		decoder = n.new.Origin.Decoder
	}
	if decoder == "string" || decoder == "bool" {
		return ""
	}
	return decoder
}

// mayBeNewGuard reports whether a CRD without guards could have come from the Go type that a field has now.
// Any sign of another type rules that out, since a stored value that the new type does not decode is then a break.
func (p *kindPair) mayBeNewGuard(n nodePair, c prove.Constraint) bool {
	hadGuards := slices.ContainsFunc(slices.Collect(maps.Values(p.old.Annotations)), func(tool string) bool { return strings.HasPrefix(tool, "crdwright/") })
	decoder := n.new.Origin.Decoder
	// controller-gen gives a uint32 the format int32.
	sameFormat := n.old.Format == n.new.Format || decoder == "uint32" && n.old.Format == "int32"
	has := func(keyword string) bool {
		return slices.ContainsFunc(prove.Constraints(n.old), func(d prove.Constraint) bool { return d.Keyword == keyword })
	}
	switch {
	case hadGuards || !sameFormat || prove.TypeOf(n.old).Value != prove.TypeOf(n.new).Value:
		return false
	case decoder == knowntype.Quantity:
		return has("pattern")
	case decoder == knowntype.IntOrString && n.old.Pattern == knowntype.ControllerGenQuantity:
		return false
	}
	isBound := c.Keyword == "minimum" || c.Keyword == "maximum"
	return !isBound || !has(c.Keyword) && !n.new.Origin.Stated(c.Keyword)
}

func guardChange(n nodePair, decoder string) *change {
	if decoder == byFormat {
		since, _ := kube.FormatSince(n.old.Type, n.old.Format)
		c := safe(nameImplied, nil, "refuses only numbers that the format %s cannot hold, as Kubernetes does anyway from %s on", n.old.Format, since)
		c.isGeneral = true
		return c
	}
	c := safe(nameUndecodable, nil, "refuses only values that the Go type %s does not decode", decoder[strings.LastIndex(decoder, "/")+1:])
	if knowntype.Pattern(decoder) != "" {
		c.message += ", or that lie beyond the limits of the guarantee"
	}
	if c.isGeneral = true; n.old.Origin.File != nil {
		c.hint = "the old release has no Go types, so the field is taken to have had this one"
	}
	return c
}
