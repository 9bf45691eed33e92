package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/kube"
)

// byFormat stands in for a Go type where a proof needs the format of a number, which older servers do not check.
const byFormat = "format"

// decoderOf returns the Go type that read the old values, or "" if that is not known or reads all of them.
func (p *kindPair) decoderOf(n compare.Pair, c prove.Constraint) string {
	decoder := n.Old.Origin.Decoder
	if decoder == "" && n.Old.Origin.File != nil && p.mayBeNewGuard(n, c) {
		decoder = n.New.Origin.Decoder
	}
	if decoder == "string" || decoder == "bool" {
		return ""
	}
	return decoder
}

// mayBeNewGuard reports whether a CRD without guards could have come from the Go type that a field has now.
// Any sign of another type rules that out, since a stored value that the new type does not decode is then a break.
func (p *kindPair) mayBeNewGuard(n compare.Pair, c prove.Constraint) bool {
	hadGuards := slices.ContainsFunc(slices.Collect(maps.Values(p.old.Annotations)), func(tool string) bool { return strings.HasPrefix(tool, "crdwright/") })
	decoder := n.New.Origin.Decoder
	// controller-gen gives a uint32 the format int32.
	sameFormat := n.Old.Format == n.New.Format || decoder == "uint32" && n.Old.Format == "int32"
	has := func(keyword string) bool {
		return slices.ContainsFunc(prove.Constraints(n.Old), func(d prove.Constraint) bool { return d.Keyword == keyword })
	}
	switch {
	case hadGuards || !sameFormat || prove.TypeOf(n.Old).Value != prove.TypeOf(n.New).Value:
		return false
	case decoder == knowntype.Quantity:
		return has("pattern")
	case decoder == knowntype.IntOrString && n.Old.Pattern == knowntype.ControllerGenQuantity:
		return false
	}
	isBound := c.Keyword == "minimum" || c.Keyword == "maximum"
	return !isBound || !has(c.Keyword) && !n.New.Origin.Stated(c.Keyword)
}

func guardChange(n compare.Pair, decoder string) *change {
	if decoder == byFormat {
		since, _ := kube.FormatSince(n.Old.Type, n.Old.Format)
		c := safe(nameImplied, nil, "rejects only numbers that the format %s cannot hold, as Kubernetes does anyway from %s on", n.Old.Format, since)
		c.isGeneral = true
		return c
	}
	c := safe(nameUndecodable, nil, "rejects only values that the Go type %s does not decode", decoder[strings.LastIndex(decoder, "/")+1:])
	if knowntype.Pattern(decoder) != "" {
		c.message += ", or that lie beyond the limits of the guarantee"
	}
	c.isGeneral = true
	if isGuess(n, decoder) {
		c.verdict, c.affects = Undecided, narrowing
		c.message += "; but the old CRD does not show whether the field had that type"
		c.hint = "name the old release by its Go types, as with --against git:TAG or PACKAGES@VERSION\n" +
			"or, if the type has not changed, add an accept entry to crdwright.yaml"
	}
	return c
}

// isGuess reports whether the old side may as well have had another Go type. Only two types leave their mark in a CRD without guards:
// a string and a metav1.Duration look the same, as do a time and a string that is marked with its format.
func isGuess(n compare.Pair, decoder string) bool {
	isShown := (decoder == knowntype.Quantity || decoder == knowntype.IntOrString) && n.Old.KnownType() == decoder
	return n.Old.Origin.File != nil && n.Old.Origin.Decoder == "" && !isShown
}
