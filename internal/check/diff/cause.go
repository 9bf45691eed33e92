package diff

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
)

// positionOf returns where the user can act on a change: its keyword or marker, or else the nearest field of the new side.
func positionOf(r compare.Trail, c *change) diag.Range {
	if at, ok := markerOf(r, c); ok {
		return at
	}
	for _, pair := range slices.Backward(r.Pairs()) {
		switch n := pair.New; {
		case n == nil:
		case n.Origin.File != nil && n == r.New && c.keyword == prove.KeywordRules:
			return n.Origin.File.At(c.keyword, strconv.Itoa(c.index), "rule")
		case n.Origin.File != nil && n == r.New && c.keyword != "":
			return n.Origin.File.At(c.keyword)
		case n.Origin.File != nil:
			return n.Origin.File.At()
		case n.Origin.At.IsValid():
			return n.Origin.At
		}
	}
	return diag.Range{}
}

// markerOf returns the user's marker that made a change. Where a field has taken on another type, that type's markers are not the cause.
func markerOf(r compare.Trail, c *change) (at diag.Range, ok bool) {
	n := r.New
	if n == nil || n.Origin.File != nil || c.keyword == "" {
		return at, false
	}
	at, _ = n.Origin.Marked(c.keyword)
	if c.keyword == prove.KeywordRules && c.index < len(n.Rules) {
		at = n.Rules[c.index].At
	}
	sameType := r.Old != nil && r.Old.Origin.File == nil && typeName(r.Old) == typeName(n)
	return at, at.IsValid() && (sameType || standsAbove(at, r.ToField().New.Origin.At))
}

// typeName returns a node's Go type without its import path, which a new major version changes.
func typeName(n *schema.Node) string { return n.Origin.Type[strings.LastIndex(n.Origin.Type, "/")+1:] }

// standsAbove reports whether a marker is in the comment of a declaration.
func standsAbove(marker, decl diag.Range) bool {
	if marker.Source != decl.Source || marker.Start > decl.Start {
		return false
	}
	lines := strings.Split(string(marker.Source.Text[marker.Start:decl.Start]), "\n")
	return len(lines) > 1 && !slices.ContainsFunc(lines[1:len(lines)-1], func(line string) bool {
		return strings.TrimSpace(line) != "" && !strings.HasPrefix(strings.TrimSpace(line), "//")
	})
}

// goField returns a text that is equal for trails at whose end a change has the same source: a marker or a Go field.
// A CRD file does not name its Go types, so there it is fields of the same name and description.
func causeOf(r compare.Trail, c *change) string {
	if at, ok := markerOf(r, c); ok {
		return at.String()
	}
	f := r.ToField()
	n, suffix := cmp.Or(f.New, f.Old), r.Path[max(len(f.Path)-1, 0):].String()
	switch {
	case len(f.Path) == 0:
		return ""
	case n.Origin.At.IsValid():
		return n.Origin.At.String() + suffix
	case n.Origin.File == nil && f.Parent().New.Origin.Type != "":
		return f.Parent().New.Origin.Type + suffix
	case n.Description != "":
		return suffix + n.Description
	}
	return suffix + strings.Join(f.Parent().New.PropertyNames(), " ")
}

// goField returns the name of the user's Go field at the end of the trail, or "".
func goFieldOf(r compare.Trail) string {
	f := r.ToField()
	return cmp.Or(f.New, f.Old).Origin.Name
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
