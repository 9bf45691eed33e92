package crd

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/analysis/prove/automaton"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

const nameVersions = "versions"

var hintConversion = "or convert between the versions: +" + marker.Conversion.Name + " names the webhook, or says that it is patched in later"

// checkVersions reports where the versions of a kind disagree. Without a conversion, the API server changes only
// apiVersion: it prunes an object by the storage version, and serves that to every other.
func checkVersions(k *api.Kind) (ds []diag.Diagnostic) {
	storage := k.StorageVersion()
	if k.HasConversion() || storage == nil {
		return nil
	}
	report := func(v *api.Version, at location, path schema.Path, d diag.Diagnostic) {
		d.Range, d.About = at.owner.At, diag.About{Group: k.Group, Version: v.Name, Kind: k.Names.Kind, Path: path.String()}
		// A type may be used at many paths, and by many versions.
		if !slices.ContainsFunc(ds, func(other diag.Diagnostic) bool { return other.Range == d.Range && other.Hint == d.Hint }) {
			ds = append(ds, d)
		}
	}
	for _, v := range k.Versions {
		if !v.Served {
			continue
		}
		walkBeside(v, storage, func(at location, path schema.Path, stored *schema.Node) bool {
			if stored != nil && at.node.PreserveUnknownFields && kindsOf(stored) == marker.Objects && prove.Child(stored, schema.Step{Kind: schema.ValuesStep}) == nil {
				path, stored = path.With(schema.Step{Kind: schema.ValuesStep}), nil
			}
			if stored == nil {
				report(v, at, path, diag.Warnf(diag.Range{}, nameVersions, "%s serves %s, but the storage version %s lacks it, so the API server drops it from every %s",
					v.Name, path, storage.Name, k.Names.Kind).WithHint("add it to %s, %s", storage.Name, hintConversion))
			}
			return stored != nil
		})
		for _, writer := range k.Versions {
			if !writer.Served && !writer.Storage {
				continue
			}
			walkBeside(v, writer, func(at location, path schema.Path, written *schema.Node) bool {
				if written == nil || !keeps(storage.Schema, path) {
					return false
				}
				value := undecodable(written, at.node)
				if value != "" {
					report(v, at, path, diag.Warnf(diag.Range{}, nameVersions, "%s admits %s at %s, which %s cannot decode, so one such %s fails every list of %s",
						writer.Name, value, path, v.Name, k.Names.Kind, v.Name).WithHint("give it one type in both, %s", hintConversion))
				}
				return value == ""
			})
		}
	}
	return ds
}

// walkBeside visits each schema of a version with that of the same path in another, which is nil if that prunes it.
func walkBeside(v, other *api.Version, visit func(at location, path schema.Path, other *schema.Node) bool) {
	seen := map[[2]*schema.Node]bool{}
	var walk func(location, schema.Path, *schema.Node)
	walk = func(at location, path schema.Path, other *schema.Node) {
		pair := [2]*schema.Node{at.node, other}
		if at.node == other || other != nil && seen[pair] || !visit(at, path, other) {
			return
		}
		seen[pair] = true
		for step, child := range at.node.Children() {
			// The API server itself answers for these.
			if (len(path) > 0 && !other.EmbeddedResource) || !slices.Contains([]string{"apiVersion", "kind", "metadata"}, step.Name) {
				walk(at.down(step, child), path.With(step), prove.Child(other, step))
			}
		}
	}
	walk(locations(v, nil)[0], nil, other.Schema)
}

// keeps reports whether a schema leaves the values at a path unpruned.
func keeps(n *schema.Node, path schema.Path) bool {
	for _, step := range path {
		n = prove.Child(n, step)
	}
	return n != nil
}

// undecodable describes a value that one schema admits and the Go type of another cannot decode, or returns "".
func undecodable(written, read *schema.Node) string {
	extra := kindsOf(written) &^ kindsOf(read)
	if read.Origin.Decoder == knowntype.Quantity {
		extra &^= marker.Numeric
	}
	switch decoder := read.Origin.Decoder; {
	case extra != 0 && kindsOf(written) == marker.AnyKind:
		return "any value"
	case extra != 0:
		return strings.Replace(extra.WithArticle(), marker.Objects.WithArticle(), "an object", 1)
	case decoder == written.Origin.Decoder:
		return ""
	case kindsOf(written)&marker.Integer != 0 && read.Type != schema.Number:
		if value := integerBeyond(written, decoder); value != "" {
			return value
		}
	}
	if kindsOf(written)&marker.String != 0 {
		return stringBeyond(written, read.Origin.Decoder)
	}
	return ""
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
		return math.Abs(value) < math.MaxInt64 && !slices.ContainsFunc(append(slices.Clip(n.AllOf), n), func(part *schema.Node) bool {
			return part.Minimum != nil && value < *part.Minimum || part.Maximum != nil && value > *part.Maximum ||
				part.Format == "int32" && (value < math.MinInt32 || value > math.MaxInt32)
		})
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
	query := automaton.Query{Avoid: []string{pattern}, MinLength: 1, MaxLength: -1}
	for _, part := range append(slices.Clip(n.AllOf), n) {
		query.Match = append(query.Match, part.Pattern)
		switch part.Format {
		case "byte":
			query.Match = append(query.Match, knowntype.Pattern(knowntype.Bytes))
		case "date-time":
			query.Match = append(query.Match, knowntype.Pattern(knowntype.Time))
		}
	}
	if n.MinLength != nil {
		query.MinLength = max(1, *n.MinLength)
	}
	if n.MaxLength != nil {
		query.MaxLength = *n.MaxLength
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
