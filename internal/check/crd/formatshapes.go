package crd

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// formatShapes holds, for each format of strings without its dashes, a pattern that every string of the format matches.
// The patterns admit more than the formats do, so they can only show that no string fits.
var formatShapes = map[string]string{
	"bsonobjectid": `^[[:xdigit:]]{24}$`,
	"byte":         `^([A-Za-z0-9+/=\r\n]{4,})?$`,
	"cidr":         `^[[:xdigit:].:]{2,}/\d+$`,
	"creditcard":   `(?s)(\d.*){12}`,
	"date":         `^\d{4}-\d\d-\d\d$`,
	"datetime":     `(?s)^\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:\d\d.`,
	"duration":     `\d`,
	"email":        `(?s).@.`,
	"hexcolor":     `^#?([[:xdigit:]]{3}){1,2}$`,
	"hostname":     `^[^\s/:@]+$`,
	"ipv4":         `^([[:xdigit:]:]*:)?\d+\.\d+\.\d+\.\d+$`,
	"ipv6":         `^[[:xdigit:]]*:[[:xdigit:].:]+$`,
	"isbn":         `(?s)(\d.*){9}.`,
	"isbn10":       `(?s)(\d.*){9}.`,
	"isbn13":       `(?s)(\d.*){13}`,
	"k8slongname":  `^[-.a-z0-9]{1,253}$`,
	"k8sshortname": `^[-a-z0-9]{1,63}$`,
	"mac":          `^[[:xdigit:].:-]{12,}$`,
	"rgbcolor":     `(?s)^rgb\(.{5,}\)$`,
	"ssn":          `^\d{3}[- ]?\d\d[- ]?\d{4}$`,
	"uri":          `^\*$|[:/]`,
	"uuid":         uuidShape,
	"uuid3":        uuidShape,
	"uuid4":        uuidShape,
	"uuid5":        uuidShape,
}

const uuidShape = `^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$`

// formatContradiction is contradiction for the formats of a string, together with its patterns and lengths.
func (c *nodeChecker) formatContradiction(n *schema.Node) (why string, blamed []*marker.Def) {
	q := prove.StringsOf(n)
	var formats []string
	for _, part := range n.Conjuncts() {
		if shape := formatShapes[strings.ReplaceAll(part.Format, "-", "")]; shape != "" {
			q.Match, formats = append(q.Match, shape), append(formats, part.Format)
		}
	}
	blamed = []*marker.Def{marker.Format, marker.MaxLength, marker.MinLength, marker.Pattern}
	isAlone := len(q.Match) == 1 && q.MinLength == 0 && q.MaxLength < 0
	isStated := func(def *marker.Def) bool { return n.Origin.Stated(def.Keyword) }
	if len(formats) == 0 || isAlone || !slices.ContainsFunc(blamed, isStated) || c.hasString(q) {
		return "", nil
	}
	return "no string of the format " + strings.Join(formats, " and ") + " meets its lengths and patterns, and those of its type", blamed
}
