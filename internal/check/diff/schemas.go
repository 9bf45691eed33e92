package diff

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/crdwright/crdwright/internal/analysis/compare"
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
	mayStall bool
	problems []diag.Diagnostic
}

// add notes a change at the end of a trail.
func (v *versionPair) add(r compare.Trail, c *change) *occurrence {
	if v.old != nil && !v.new.Served && c.verdict == Undecided {
		unserved := *safe(nameImplied, nil, "%s, but the version is not served, and the server validates only in the version of a request", c.message).at(c.keyword, c.index)
		unserved.field, c = c.field, &unserved
	}
	shown := r
	if c.field != "" {
		shown = r.Child(schema.Key(c.field))
		if shown.New == nil && shown.Old == nil {
			shown = r
		}
	}
	at := cmp.Or(positionOf(shown, c), v.new.At)
	if shown.New == nil {
		at = cmp.Or(v.kind.formerOwner(shown), at)
	}
	o := v.kind.add(v.new.Name, at, c)
	o.version, o.trail, o.Path, o.goField = v, r, shown.Path.String(), goFieldOf(shown)
	if c.isGeneral {
		o.cause = c.message
	} else if cause := causeOf(shown, c); cause != "" {
		o.cause = cause + c.message
	} else {
		o.cause = o.Group + " " + o.Kind + c.message
	}
	return o
}

// walk compares the schemas at the end of a trail, and all within them.
func (v *versionPair) walk(r compare.Trail) {
	p, n := v.kind, r.Pair
	if p.Equal(n) {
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
	if n.Old.IsImplied() && slices.ContainsFunc(changes, func(c *change) bool { return c.name == nameType }) {
		return
	}
	for _, c := range []*change{compareDefaults(r, n), v.compareNulls(r)} {
		if c != nil {
			v.add(r, c)
		}
	}
	for _, step := range r.Steps() {
		child, isField := r.Child(step), step.Kind == schema.KeyStep
		switch old, updated := child.Old, child.New; {
		case old == nil && updated == nil:
		case n.New.EmbeddedResource && !n.Old.EmbeddedResource && schema.IsResourceField(step.Name):
			// These are part of the change to an embedded resource.
		case old == nil && isField:
			v.addField(child)
		case old == nil:
			v.add(r, safe(nameWidened, []Party{Readers}, "keeps unknown fields now, which were pruned; what was valid still is"))
		case updated == nil && isField:
			c := breaking(nameFieldRemoved, []Party{Stored, Writers, Readers}, "is gone: stored objects lose it, and kubectl rejects a manifest that sets it")
			c.field = step.Name
			v.add(r, c.with(&exampleQuery{pruned: &step}))
		case updated == nil:
			v.add(r, breaking(namePruning, []Party{Stored, Writers, Readers}, "no longer keeps unknown fields: stored objects lose them").with(&exampleQuery{pruned: &step}))
		case !n.Old.IsImplied() || !n.New.IsImplied():
			v.walk(child)
		}
	}
}

// compareMerging reports how server-side apply now treats a list or a map.
func compareMerging(n compare.Pair) *change {
	if old, updated := cmp.Or(n.Old.MapType, "granular"), cmp.Or(n.New.MapType, "granular"); old != updated && n.Both(jsonval.Object) {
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
	old, updated := listType(n.Old), listType(n.New)
	if old == updated || !n.Both(jsonval.Array) {
		return nil
	}
	c := breaking(nameMerge, []Party{Writers}, "the list type goes from %s to %s, so ", old, updated).at("x-kubernetes-list-type", 0)
	if updated == "atomic" {
		c.message += "server-side apply replaces the whole list, and managers who shared it conflict"
		return c
	}
	c.message += "duplicates are rejected, and server-side apply merges the items in another way"
	return c.with(&exampleQuery{duplicate: true})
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
