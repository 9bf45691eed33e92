package crd

import (
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/kube"
)

// commonFormats are offered for a misspelt one, and formatSynonyms for the names that other tools know.
var (
	commonFormats = strings.Fields(`uri email hostname ipv4 ipv6 cidr mac uuid byte password date duration date-time
		k8s-short-name k8s-long-name int32 int64 float double`)
	formatSynonyms = map[string]string{"binary": "byte", "base64": "byte", "url": "uri", "timestamp": "date-time", "time": "date-time"}
)

// checkFormat warns about a Format marker that the server does not check.
func checkFormat(n *schema.Node, server kube.Version) []diag.Diagnostic {
	at, marked := n.Origin.Marked(marker.Format.Keyword)
	if !marked || n.Format == "" {
		return nil
	}
	since, known := kube.FormatSince(n.Type, n.Format)
	switch {
	case !known:
		d := diag.Warnf(at, "markervalue", "the API server checks nothing for the unrecognized format %q, and warns of it", n.Format).
			WithHint("remove the marker; a Pattern or a CEL rule can check the value")
		meant := formatSynonyms[n.Format]
		if meant == "" {
			meant, _ = diag.Nearest(n.Format, commonFormats, min(2, len(n.Format)/3))
		}
		if from, ok := kube.FormatSince(n.Type, meant); ok && (!server.Before(from) || n.Type != schema.String) {
			d = d.WithHint("did you mean +%s=%s?", marker.Format.Name, meant)
		}
		return []diag.Diagnostic{d}
	case server.Before(since) && !isBoundedByType(n):
		return []diag.Diagnostic{diag.Warnf(at, "ignoredmarker", "Kubernetes %s does not check the format %q; %s is the first that does", server, n.Format, since).
			WithHint("remove the marker, and state the constraint with Pattern, or with Minimum and Maximum")}
	}
	return nil
}

// isBoundedByType reports whether a number's format says no more than its bounds or the server's own integers do.
func isBoundedByType(n *schema.Node) bool {
	switch n.Format {
	case "int32":
		r, _ := knowntype.RangeOf(n.Format)
		return len(n.Enum) > 0 || n.Origin.Decoder == n.Format || n.Minimum != nil && n.Maximum != nil && *n.Minimum >= float64(r.Min) && *n.Maximum <= float64(r.Max)
	case "float":
		return n.Origin.Decoder == "float32" || n.Minimum != nil && n.Maximum != nil
	}
	return n.Format == "int64" || n.Format == "double"
}
