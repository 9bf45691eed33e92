package diff

import (
	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api/schema"
)

// compareStorage reports what a change of the storage version, or a change in it, does to the objects of this version.
// Without a webhook, the server drops the nulls that the storage version has no room for, and applies its defaults on every read.
// The fields that it lacks or cannot decode are left to findMismatches.
func (v *versionPair) compareStorage() {
	p := v.kind
	old, updated := p.old.StorageVersion(), p.new.StorageVersion()
	switch {
	case p.hasWebhook(p.old) || p.hasWebhook(p.new) || !v.old.Served || !v.new.Served:
	case old == nil || updated == nil || old.Schema == nil || updated.Schema == nil:
	case old != v.old || updated != v.new:
		v.walkStorage(compare.Root(v.old.Schema, v.new.Schema), compare.Root(old.Schema, updated.Schema).Pair)
	}
}

// walkStorage compares the values within those at the end of a trail. stored has their schemas in the old and the new storage version.
func (v *versionPair) walkStorage(r compare.Trail, stored compare.Pair) {
	if v.kind.Equal(stored) {
		return
	}
	for _, step := range stored.Steps() {
		child, below := r.Child(step), compare.Pair{Old: stored.Old.Child(step), New: stored.New.Child(step)}
		if child.Old == nil || child.New == nil || below.New == nil {
			continue
		}
		for _, c := range []*change{v.compareStoredDefaults(child, below), v.compareStoredNulls(child, below)} {
			if c != nil {
				v.add(child, c.withHint("give it the same schema in both versions\n%s", hintPatchedWebhook))
			}
		}
		if below.Old != nil {
			v.walkStorage(child, below)
		}
	}
}

func (v *versionPair) compareStoredDefaults(r compare.Trail, stored compare.Pair) *change {
	// The version's own default comes first, and a change to it is reported as such. A null can be left for the storage version to fill in.
	isFilled := r.Old.Default != nil || r.New.Default != nil || r.WasRequired() || r.Path[len(r.Path)-1].Kind != schema.KeyStep
	losesNull := keepsNull(r.Old) && keepsNull(r.New) && stored.Old != nil && !keepsNull(stored.Old) && !keepsNull(stored.New)
	if isFilled && !losesNull || sameDefault(stored.Old, stored.New) {
		return nil
	}
	from, to := differing(defaultOf(stored.Old), defaultOf(stored.New))
	if to == "" {
		return breaking(nameDefault, []Party{Writers, Readers},
			"no longer gets the default %s from the storage version, so a manifest without the field gives another object", from)
	}
	return breaking(nameDefault, []Party{Writers, Readers},
		"now gets the default %s from the storage version %s, so a manifest without the field gives another object",
		to, v.kind.new.StorageVersion().Name)
}

func (v *versionPair) compareStoredNulls(r compare.Trail, stored compare.Pair) *change {
	if stored.Old == nil || !keepsNull(r.Old) || !keepsNull(r.New) || keepsNull(stored.Old) == keepsNull(stored.New) {
		return nil
	}
	name := v.kind.new.StorageVersion().Name
	switch {
	// The server drops no null from a list.
	case keepsNull(stored.Old) && (r.Path[len(r.Path)-1].Kind != schema.ItemsStep || stored.New.Default != nil):
		return breaking(nameNullable, []Party{Writers, Readers}, "loses a null on its way into the storage version %s, where it is not nullable", name)
	case keepsNull(stored.New) && stored.Old.Default != nil:
		return breaking(nameNullable, []Party{Writers, Readers}, "keeps a null in the storage version %s, where it used to get a default", name)
	}
	return nil
}

// storedWithoutDefault returns a version that holds objects and lacks the default of the new field at the end of a trail, or "".
// On reading, the server applies only the defaults of the version in which an object is stored.
func (v *versionPair) storedWithoutDefault(r compare.Trail) string {
	p := v.kind
	for _, other := range p.new.Versions {
		holdsObjects := other.Storage || p.wasStored(other.Name)
		if holdsObjects && other != v.new && !p.hasWebhook(p.new) && !sameDefault(other.Schema.Lookup(r.Path), r.New) {
			return other.Name
		}
	}
	return ""
}

// isComparedWithStored reports whether a transition rule takes a whole object that holds the value at the end of a trail.
func isComparedWithStored(r compare.Trail) bool {
	for i, pair := range r.Above {
		for _, c := range prove.Constraints(pair.New) {
			if c.IsTransition() && prove.ReadsAround(pair.New, c.Value, r.Path[i:]) {
				return true
			}
		}
	}
	return false
}
