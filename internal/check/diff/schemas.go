package diff

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A versionPair is one version of a kind in two releases.
type versionPair struct {
	kind     *kindPair
	old, new *api.Version

	// mu guards the search for examples, which is set up on first use.
	mu       sync.Mutex
	searcher *searcher
	problems []diag.Diagnostic
}

// add notes a change at the end of a route.
func (v *versionPair) add(r route, c *change) *occurrence {
	if v.old != nil && !v.new.Served && c.verdict == Undecided {
		unserved := *safe(nameImplied, nil, "%s, but the version is not served, and the server validates only in the version of a request", c.message).at(c.keyword, c.index)
		unserved.field, c = c.field, &unserved
	}
	shown := r
	if c.field != "" {
		if shown = r.child(schema.Key(c.field)); shown.new() == nil && shown.old() == nil {
			shown = r
		}
	}
	at := cmp.Or(shown.position(c), v.new.At)
	if shown.new() == nil {
		at = cmp.Or(v.kind.formerOwner(shown), at)
	}
	o := v.kind.add(v.new.Name, at, c)
	o.version, o.route, o.Path, o.goField = v, r, shown.path.String(), shown.goField()
	if c.isGeneral {
		o.cause = c.message
	} else if cause := shown.cause(c); cause != "" {
		o.cause = cause + c.message
	} else {
		o.cause = o.Group + " " + o.Kind + c.message
	}
	return o
}

// walk compares the schemas at the end of a route, and all within them.
func (v *versionPair) walk(r route) {
	p, n := v.kind, r.nodes()
	if p.isEqual(n) {
		return
	}
	changes, known := p.changes[n]
	if !known {
		changes = p.compareValues(n)
		p.changes[n] = changes
	}
	for _, c := range changes {
		v.add(r, c)
	}
	if prove.IsImplied(n.old) && slices.ContainsFunc(changes, func(c *change) bool { return c.name == nameType }) {
		return
	}
	for _, c := range []*change{compareDefaults(r, defaultOf(n.old), defaultOf(n.new)), compareNulls(r)} {
		if c != nil {
			v.add(r, c)
		}
	}
	for _, step := range r.steps() {
		child, isField := r.child(step), step.Kind == schema.KeyStep
		switch old, updated := child.old(), child.new(); {
		case old == nil && updated == nil:
		case n.new.EmbeddedResource && !n.old.EmbeddedResource && slices.Contains([]string{"apiVersion", "kind", "metadata"}, step.Name):
			// These are part of the change to an embedded resource.
		case old == nil && isField:
			v.addField(child)
		case old == nil:
			v.add(r, safe(nameWidened, []Party{Readers}, "keeps unknown fields now, which were pruned; what was valid still is"))
		case updated == nil && isField:
			c := breaking(nameFieldRemoved, []Party{Stored, Writers, Readers}, "is gone: stored objects lose it, and kubectl refuses a manifest that sets it")
			c.field = step.Name
			v.add(r, c.with(&trial{pruned: &step}))
		case updated == nil:
			v.add(r, breaking(namePruning, []Party{Stored, Writers, Readers}, "no longer keeps unknown fields: stored objects lose them").with(&trial{pruned: &step}))
		case !prove.IsImplied(n.old) || !prove.IsImplied(n.new):
			v.walk(child)
		}
	}
}

// isEqual reports whether two schemas differ in nothing but their documentation.
func (p *kindPair) isEqual(n nodePair) bool {
	// A value that no schema describes keeps its null, unlike one whose schema only looks the same.
	if n.old == n.new || n.old == nil || n.new == nil || prove.IsImplied(n.old) || prove.IsImplied(n.new) {
		return n.old == n.new
	}
	equal, known := p.equal[n]
	if known {
		return equal
	}
	same := func(a, b *schema.Node) bool { return p.isEqual(nodePair{a, b}) }
	a, b := n.old, n.new
	equal = equalKeywords(a, b) && same(a.Items, b.Items) && same(a.AdditionalProperties, b.AdditionalProperties) && same(a.Not, b.Not) &&
		slices.EqualFunc(a.AllOf, b.AllOf, same) && slices.EqualFunc(a.AnyOf, b.AnyOf, same) && slices.EqualFunc(a.OneOf, b.OneOf, same) &&
		slices.EqualFunc(a.Properties, b.Properties, func(x, y schema.Property) bool { return x.Name == y.Name && same(x.Schema, y.Schema) })
	if len(a.Properties) > 0 {
		p.equal[n] = equal
	}
	return equal
}

func equalKeywords(old, updated *schema.Node) bool {
	a, b := old.Keywords, updated.Keywords
	if !slices.Equal(a.Required, b.Required) || !slices.EqualFunc(a.Rules, b.Rules, func(x, y schema.Rule) bool {
		return x.Rule == y.Rule && reflect.DeepEqual(x.OptionalOldSelf, y.OptionalOldSelf)
	}) {
		return false
	}
	a.Docs, a.Rules, a.Required = schema.Docs{}, nil, nil
	b.Docs, b.Rules, b.Required = schema.Docs{}, nil, nil
	return reflect.DeepEqual(&a, &b) && reflect.DeepEqual(old.AllowsAdditional, updated.AllowsAdditional)
}

// compareMerging reports how server-side apply now treats a list or a map.
func compareMerging(n nodePair) *change {
	if old, updated := cmp.Or(n.old.MapType, "granular"), cmp.Or(n.new.MapType, "granular"); old != updated && n.both(jsonval.Object) {
		effect := "server-side apply merges what it used to replace"
		if updated == "atomic" {
			effect = "server-side apply replaces the whole of it, and managers who shared it conflict"
		}
		return breaking(nameMerge, []Party{Writers}, "the map type goes from %s to %s, so %s", old, updated, effect).at("x-kubernetes-map-type", 0)
	}
	listType := func(n *schema.Node) string {
		if n.ListType == "map" {
			return "map by " + strings.Join(slices.Sorted(slices.Values(n.ListMapKeys)), ", ")
		}
		return cmp.Or(n.ListType, "atomic")
	}
	old, updated := listType(n.old), listType(n.new)
	if old == updated || !n.both(jsonval.Array) {
		return nil
	}
	c := breaking(nameMerge, []Party{Writers}, "the list type goes from %s to %s, so ", old, updated).at("x-kubernetes-list-type", 0)
	if updated == "atomic" {
		c.message += "server-side apply replaces the whole list, and managers who shared it conflict"
		return c
	}
	c.message += "duplicates are refused, and server-side apply merges the items in another way"
	return c.with(&trial{duplicate: true})
}

// maxBrief is the most characters of a value that a message shows.
const maxBrief = 100

func brief(text string) string {
	if runes := []rune(text); len(runes) > maxBrief {
		return string(runes[:maxBrief-3]) + "..."
	}
	return text
}

// differing shortens two texts so that their first difference shows.
func differing(a, b string) (string, string) {
	x, y := []rune(a), []rune(b)
	common := 0
	for common < min(len(x), len(y)) && x[common] == y[common] {
		common++
	}
	if skip := common - maxBrief/5; common > maxBrief/2 && max(len(x), len(y)) > maxBrief {
		a, b = "..."+string(x[skip:]), "..."+string(y[skip:])
	}
	return brief(a), brief(b)
}
