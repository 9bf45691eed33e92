package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
)

// A kindPair is one kind in two releases. Either side may be nil.
type kindPair struct {
	*comparison
	old, new *api.Kind
	// storedBy gives, for each version that clusters may have stored, the release that shows it.
	storedBy map[string]string
	versions []*versionPair
	found    []*occurrence
	compare.Equality
	// changes remembers the results for pairs of schemas, which Go types share.
	changes map[compare.Pair][]*change
}

func (c *comparison) pairKinds(releases []Release, updated *api.API) (pairs []*kindPair) {
	paired := map[*api.Kind]bool{}
	for _, k := range updated.Kinds {
		p := &kindPair{comparison: c, new: k, storedBy: map[string]string{}, changes: map[compare.Pair][]*change{}}
		for _, r := range releases {
			old := counterpart(k, r.API)
			if old == nil {
				continue
			}
			paired[old] = true
			if p.old == nil {
				p.old = old
			}
			for _, name := range storedVersions(old) {
				p.storedBy[name] = cmp.Or(p.storedBy[name], r.Name)
			}
		}
		pairs = append(pairs, p)
	}
	for _, k := range releases[0].API.Kinds {
		if !paired[k] {
			pairs = append(pairs, &kindPair{comparison: c, old: k})
		}
	}
	return pairs
}

// withoutForeignKinds drops the kinds that come from a cluster and belong to no group of the API, and returns those groups.
// If the cluster has none of the API's kinds, it drops none, so that a renamed group does not pass.
func withoutForeignKinds(pairs []*kindPair, updated *api.API) (own []*kindPair, groups []string) {
	if !slices.ContainsFunc(pairs, func(p *kindPair) bool { return p.old != nil && p.new != nil }) {
		return pairs, nil
	}
	for _, p := range pairs {
		if p.new != nil || len(p.old.StoredVersions) == 0 || slices.ContainsFunc(updated.Kinds, func(k *api.Kind) bool { return k.Group == p.old.Group }) {
			own = append(own, p)
		} else {
			groups = append(groups, p.old.Group)
		}
	}
	slices.Sort(groups)
	return own, slices.Compact(groups)
}

// counterpart returns the kind of the same name, or else the one whose CRD has the same name.
func counterpart(k *api.Kind, in *api.API) *api.Kind {
	if same := in.Kind(k.Group, k.Names.Kind); same != nil {
		return same
	}
	for _, other := range in.Kinds {
		if other.Group == k.Group && other.Names.Plural == k.Names.Plural {
			return other
		}
	}
	if i := slices.IndexFunc(in.AlsoShipped, func(other *api.Kind) bool { return other.Name == k.Name }); i >= 0 {
		return in.AlsoShipped[i]
	}
	return nil
}

func storedVersions(k *api.Kind) []string {
	if v := k.StorageVersion(); v != nil {
		return append(slices.Clip(k.StoredVersions), v.Name)
	}
	return k.StoredVersions
}

func (p *kindPair) wasStored(version string) bool {
	_, ok := p.storedBy[version]
	return ok
}

// add notes a change to the kind, or to a version of it.
func (p *kindPair) add(version string, at diag.Range, c *change) *occurrence {
	k := cmp.Or(p.new, p.old)
	o := &occurrence{change: c, at: at}
	o.Group, o.Version, o.Kind = k.Group, version, k.Names.Kind
	o.cause = fmt.Sprint(o.Place, c.message)
	p.found = append(p.found, o)
	return o
}

func (p *kindPair) run() {
	switch {
	case p.OLM:
		p.compareForOLM()
	case p.old == nil:
		p.add("", p.new.At, safe(nameKindAdded, nil, "is a new kind"))
	case p.new == nil:
		p.add("", p.old.At, breaking(nameKindRemoved, []Party{Stored, Writers, Readers}, "the kind is gone, and deleting its CRD deletes its objects").
			withHint("if it only lies outside what was named, name the same kinds on both sides")).versionNames = versionNames(p.old)
	default:
		start := len(p.found)
		p.compareNames()
		p.compareConversion()
		for _, o := range p.found[start:] {
			o.versionNames = versionNames(p.old)
		}
		p.compareVersions()
		p.findMismatches()
	}
}

func versionNames(k *api.Kind) (names []string) {
	for _, v := range k.Versions {
		names = append(names, v.Name)
	}
	return names
}

func (p *kindPair) compareNames() {
	old, updated, at := withDefaults(p.old.Names), withDefaults(p.new.Names), cmp.Or(p.new.NamesAt, p.new.At)
	if p.old.Scope != p.new.Scope {
		p.add("", at, breaking(nameScope, []Party{Upgrade, Writers, Readers}, "the scope goes from %s to %s, which the API server rejects to update", p.old.Scope, p.new.Scope))
	}
	switch {
	case old.Kind != updated.Kind:
		p.add("", at, breaking(nameNames, []Party{Upgrade, Writers, Readers}, "the kind was named %s, and the API server rejects to rename it", old.Kind))
	case old.Plural != updated.Plural:
		p.add("", at, breaking(nameNames, []Party{Upgrade, Stored, Writers, Readers},
			"the plural goes from %s to %s, which makes it another CRD, without the stored objects", old.Plural, updated.Plural))
	case old.ListKind != updated.ListKind:
		p.add("", at, breaking(nameNames, []Party{Readers}, "lists go from the kind %s to %s, which typed clients do not decode", old.ListKind, updated.ListKind))
	}
	if old.Kind == updated.Kind && old.Singular != updated.Singular && !slices.Contains(updated.ShortNames, old.Singular) {
		p.add("", at, breaking(nameNames, []Party{Readers}, "the singular goes from %s to %s, so kubectl no longer knows the old one", old.Singular, updated.Singular))
	}
	for _, names := range []struct {
		noun         string
		old, updated []string
	}{{"short name", old.ShortNames, updated.ShortNames}, {"category", old.Categories, updated.Categories}} {
		for _, name := range missing(names.old, names.updated) {
			p.add("", at, breaking(nameNames, []Party{Readers}, "the %s %s is gone, so \"kubectl get %[2]s\" no longer lists the kind", names.noun, name))
		}
		for _, name := range missing(names.updated, names.old) {
			p.add("", at, safe(nameFeatureAdded, nil, "has the new %s %s", names.noun, name))
		}
	}
	if keepsAll := func(k *api.Kind) bool { return k.PreserveUnknownFields != nil && *k.PreserveUnknownFields }; keepsAll(p.old) && !keepsAll(p.new) {
		p.add("", p.new.At, breaking(namePruning, []Party{Stored, Writers}, "spec.preserveUnknownFields is no longer true, so all unknown fields are pruned"))
	}
}

func withDefaults(n api.Names) api.Names {
	n.Singular, n.ListKind = cmp.Or(n.Singular, strings.ToLower(n.Kind)), cmp.Or(n.ListKind, n.Kind+"List")
	return n
}

// missing returns the names that a list lacks.
func missing(names, in []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(in, name) })
}
