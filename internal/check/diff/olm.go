package diff

import (
	"cmp"
	"maps"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

// compareForOLM follows the preflight check of OLM v1, which compares keywords one by one and blocks every change that it has no rule for.
func (p *kindPair) compareForOLM() {
	// OLM looks a CRD up by its name, and checks only one that is installed.
	if p.old == nil || p.new == nil || p.old.Names.Plural != p.new.Names.Plural {
		return
	}
	if p.old.Scope != p.new.Scope {
		p.add("", cmp.Or(p.new.NamesAt, p.new.At), blocked("the scope goes from %s to %s", p.old.Scope, p.new.Scope))
	}
	p.findRemovedStoredVersions(nameOLM)
	for _, updated := range p.new.Versions {
		if old := p.old.Version(updated.Name); old != nil {
			v := &versionPair{kind: p, old: old, new: updated}
			p.versions = append(p.versions, v)
			walkForOLM(old, updated, func(r compare.Trail, c *change) { v.add(r, c) })
		}
	}
	if !p.hasWebhook(p.new) {
		p.compareServedForOLM()
	}
}

// compareServedForOLM holds each served version against each later one, and reports what the old release did not have already.
func (p *kindPair) compareServedForOLM() {
	for _, earlier := range p.new.Versions {
		for _, later := range p.new.Versions {
			if !earlier.Served || !later.Served || kube.CompareVersions(earlier.Name, later.Name) >= 0 {
				continue
			}
			known := map[string]bool{}
			if a, b := p.old.Version(earlier.Name), p.old.Version(later.Name); a != nil && b != nil && a.Served && b.Served {
				walkForOLM(a, b, func(r compare.Trail, c *change) { known[r.Path.String()+c.field+c.message] = true })
			}
			walkForOLM(earlier, later, func(r compare.Trail, c *change) {
				if !known[r.Path.String()+c.field+c.message] {
					c.message = "from the served version " + earlier.Name + " to this one, " + c.message
					(&versionPair{kind: p, new: later}).add(r, c.withHint(hintPatchedWebhook))
				}
			})
		}
	}
}

func blocked(format string, args ...any) *change {
	return breaking(nameOLM, []Party{Upgrade}, format, args...)
}

func walkForOLM(old, updated *api.Version, add func(compare.Trail, *change)) {
	var visit func(compare.Trail)
	visit = func(r compare.Trail) {
		if r.Old == r.New {
			return
		}
		for _, c := range keywordsForOLM(r.Pair) {
			add(r, c)
		}
		for step, before := range r.Old.Children() {
			after := map[schema.StepKind]*schema.Node{schema.KeyStep: r.New.Property(step.Name), schema.ItemsStep: r.New.Items}[step.Kind]
			child := r.To(step, compare.Pair{Old: before, New: after})
			if after != nil {
				visit(child)
			} else if step.Kind != schema.ValuesStep {
				add(child, blocked("the field is gone"))
			}
		}
	}
	if old.Schema != nil && updated.Schema != nil {
		visit(compare.Trail{Pair: compare.Pair{Old: old.Schema, New: updated.Schema}})
	}
}

// keywordsOf returns what OLM compares at one field: all but its description, its properties and its items.
// The schema of a map's values counts as one keyword, descriptions and all.
func keywordsOf(n *schema.Node) map[string]jsonval.Value {
	own := *n
	own.Description, own.Properties, own.Items, own.Extra = "", nil, nil, nil
	// A node writes valid JSON.
	parsed, _ := jsonval.Parse(own.JSON())
	keywords := map[string]jsonval.Value{}
	for _, m := range parsed.Members {
		keywords[m.Key] = m.Value
	}
	return keywords
}

func keywordsForOLM(n compare.Pair) (changes []*change) {
	old, updated := keywordsOf(n.Old), keywordsOf(n.New)
	all := maps.Clone(old)
	maps.Copy(all, updated)
	for _, keyword := range sortedKeys(all) {
		before, had := old[keyword]
		after, has := updated[keyword]
		isMin, isMax := strings.HasPrefix(keyword, "min"), strings.HasPrefix(keyword, "max")
		from, to := differing(prove.Canonical(before), prove.Canonical(after))
		switch {
		case had && has && prove.Canonical(before) == prove.Canonical(after):
		case (isMin || isMax) && !has, isMin && had && after.Float64() <= before.Float64(), isMax && had && after.Float64() >= before.Float64():
		case keyword == prove.KeywordEnum && had && len(prove.Missing(before.Items, after.Items)) == 0:
		case keyword == prove.KeywordRequired:
			for _, name := range missing(after.Strings(), before.Strings()) {
				c := blocked("the field is now required")
				c.field, changes = name, append(changes, c)
			}
		case keyword == "additionalProperties" && had && has:
			changes = append(changes, blocked("the schema of the map's values has changed, and even a description counts there").at(keyword, 0))
		case !had:
			changes = append(changes, blocked("%s %s is new", keyword, to).at(keyword, 0))
		case !has:
			changes = append(changes, blocked("%s %s is gone", keyword, from))
		default:
			changes = append(changes, blocked("%s goes from %s to %s", keyword, from, to).at(keyword, 0))
		}
	}
	return changes
}
