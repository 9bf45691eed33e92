package diff

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A route is a path, with the schemas of both sides from the root to its end. The last of either side is nil if that prunes the value.
type route struct {
	path       schema.Path
	olds, news []*schema.Node
}

func (r route) old() *schema.Node { return r.olds[len(r.path)] }
func (r route) new() *schema.Node { return r.news[len(r.path)] }
func (r route) nodes() nodePair   { return nodePair{r.old(), r.new()} }

func (r route) child(step schema.Step) route {
	return route{r.path.With(step), append(slices.Clip(r.olds), prove.Child(r.old(), step)), append(slices.Clip(r.news), prove.Child(r.new(), step))}
}

func (r route) parent() route {
	n := len(r.path)
	return route{r.path[:n-1], r.olds[:n], r.news[:n]}
}

// wasRequired reports whether the route ends at a field that the old schema requires.
func (r route) wasRequired() bool {
	last := len(r.path) - 1
	return last >= 0 && r.path[last].Kind == schema.KeyStep && r.olds[last].Requires(r.path[last].Name)
}

// steps returns those that lead to the values inside, where both sides have room for any.
func (r route) steps() (steps []schema.Step) {
	if r.nodes().both(jsonval.Object) {
		names := slices.Concat(r.old().PropertyNames(), r.new().PropertyNames())
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			steps = append(steps, schema.Key(name))
		}
		steps = append(steps, schema.Step{Kind: schema.ValuesStep})
	}
	if r.nodes().both(jsonval.Array) {
		steps = append(steps, schema.Step{Kind: schema.ItemsStep})
	}
	return steps
}

// toField returns the route up to its last property, without the steps into the lists and maps of that.
func (r route) toField() route {
	for len(r.path) > 0 && r.path[len(r.path)-1].Kind != schema.KeyStep {
		r = r.parent()
	}
	return r
}

// position returns where the user can act on a change: its keyword or marker, or else the nearest field of the new side.
func (r route) position(c *change) diag.Range {
	if at, ok := r.marker(c); ok {
		return at
	}
	for _, n := range slices.Backward(r.news) {
		switch {
		case n == nil:
		case n.Origin.File != nil && n == r.new() && c.keyword == prove.KeywordRules:
			return n.Origin.File.At(c.keyword, strconv.Itoa(c.index), "rule")
		case n.Origin.File != nil && n == r.new() && c.keyword != "":
			return n.Origin.File.At(c.keyword)
		case n.Origin.File != nil:
			return n.Origin.File.At()
		case n.Origin.At.IsValid():
			return n.Origin.At
		}
	}
	return diag.Range{}
}

// marker returns the user's marker that made a change. Where a field has taken on another type, that type's markers are not the cause.
func (r route) marker(c *change) (at diag.Range, ok bool) {
	n := r.new()
	if n == nil || n.Origin.File != nil || c.keyword == "" {
		return at, false
	}
	if at, _ = n.Origin.Marked(c.keyword); c.keyword == prove.KeywordRules && c.index < len(n.Rules) {
		at = n.Rules[c.index].At
	}
	sameType := r.old() != nil && r.old().Origin.File == nil && typeName(r.old()) == typeName(n)
	return at, at.IsValid() && (sameType || standsAbove(at, r.toField().new().Origin.At))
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

// cause returns a text that is equal for routes at whose end a change has the same source: a marker or a Go field.
// A CRD file does not name its Go types, so there it is fields of the same name and description.
func (r route) cause(c *change) string {
	if at, ok := r.marker(c); ok {
		return at.String()
	}
	f := r.toField()
	n, suffix := cmp.Or(f.new(), f.old()), r.path[max(len(f.path)-1, 0):].String()
	switch {
	case len(f.path) == 0:
		return ""
	case n.Origin.At.IsValid():
		return n.Origin.At.String() + suffix
	case n.Origin.File == nil && f.parent().new().Origin.Type != "":
		return f.parent().new().Origin.Type + suffix
	case n.Description != "":
		return suffix + n.Description
	}
	return suffix + strings.Join(f.parent().new().PropertyNames(), " ")
}

// goField returns the name of the user's Go field at the end of the route, or "".
func (r route) goField() string {
	f := r.toField()
	return cmp.Or(f.new(), f.old()).Origin.Name
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
