package diff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/api"
)

func (p *kindPair) compareVersions() {
	for _, old := range p.old.Versions {
		updated := p.new.Version(old.Name)
		switch {
		case updated == nil && p.wasStored(old.Name):
		case updated == nil && old.Served:
			p.add(old.Name, p.new.At, breaking(nameVersionRemoved, []Party{Writers, Readers}, "the version is gone, and requests for it fail"))
		case updated == nil:
			p.add(old.Name, p.new.At, safe(nameVersionRemoved, nil, "the version is gone, but was neither served nor stored").
				withHint("if an older release stored it, the upgrade is rejected; add that release with --against"))
		case old.Served && !updated.Served:
			p.add(old.Name, updated.At, breaking(nameVersionUnserved, []Party{Writers, Readers}, "the version is no longer served, and requests for it fail"))
		}
		// A version that is not served still prunes and defaults what is stored in it.
		if updated != nil && (old.Served && (updated.Served || updated.Storage) || p.wasStored(old.Name)) {
			p.compareVersion(old, updated)
		}
	}
	p.findRemovedStoredVersions(nameStoredVersion)
	for _, v := range p.new.Versions {
		if old := p.old.Version(v.Name); v.Served && (old == nil || !old.Served) {
			p.add(v.Name, v.At, safe(nameVersionAdded, nil, "is a new version"))
		}
	}
	if old, updated := p.old.StorageVersion(), p.new.StorageVersion(); old != nil && updated != nil && old.Name != updated.Name && p.new.Version(old.Name) != nil {
		p.add(updated.Name, updated.At, safe(nameStorage, nil, "is now the stored version; objects stay in %s until they are written, and are converted on reading", old.Name))
	}
}

func (p *kindPair) findRemovedStoredVersions(findingName string) {
	for _, name := range sortedKeys(p.storedBy) {
		if p.new.Version(name) != nil {
			continue
		}
		affects := []Party{Upgrade}
		if old := p.old.Version(name); old != nil && old.Served {
			affects = append(affects, Writers, Readers)
		}
		p.add(name, p.new.At, breaking(findingName, affects, "the version is gone, but %s stored it, so the API server rejects the upgrade while status.storedVersions lists it", p.storedBy[name]).
			withHint("keep it with served: false, until every cluster has migrated its objects and taken it out of storedVersions"))
	}
}

func (p *kindPair) compareVersion(old, updated *api.Version) {
	v := &versionPair{kind: p, old: old, new: updated}
	p.versions = append(p.versions, v)
	add := func(c *change) { p.add(updated.Name, updated.At, c) }
	if updated.Deprecated && !old.Deprecated {
		add(safe(nameVersionDeprecated, nil, "is now deprecated"))
	}
	if !old.HasStatus() && updated.HasStatus() {
		add(breaking(nameSubresource, []Party{Writers}, "has the status subresource now, so a create or an update silently drops the status that it carries"))
	} else if old.HasStatus() && !updated.HasStatus() {
		add(breaking(nameSubresource, []Party{Writers}, "has no status subresource any more, so a controller's writes to /status fail"))
	}
	for _, path := range missing(old.SelectableFields, updated.SelectableFields) {
		p.add(updated.Name, updated.At, breaking(nameSelectableField, []Party{Readers}, "is no longer selectable, so a list or a watch with a field selector on it fails")).Path = path
	}
	for _, path := range missing(updated.SelectableFields, old.SelectableFields) {
		add(safe(nameFeatureAdded, nil, "can be selected by %s", path))
	}
	compareColumns(old.Columns, updated.Columns, add)
	if old.Schema == nil || updated.Schema == nil {
		return
	}
	root := compare.Root(v.validatedSchema(old), v.validatedSchema(updated))
	v.compareStatusDefaults(root)
	v.compareScale(root, add)
	v.walk(root)
	v.compareStorage()
}

func compareColumns(old, updated []api.Column, add func(*change)) {
	find := func(columns []api.Column, name string) int {
		return slices.IndexFunc(columns, func(c api.Column) bool { return strings.EqualFold(c.Name, name) })
	}
	const argument = "columns are for people, and no object or client depends on them"
	for _, c := range old {
		// Two columns may have one name.
		if slices.ContainsFunc(updated, func(d api.Column) bool { return strings.EqualFold(c.Name, d.Name) && c.JSONPath == d.JSONPath }) {
			continue
		}
		if i := find(updated, c.Name); i < 0 {
			add(safe(nameColumn, []Party{Readers}, "the column %s is gone; %s", c.Name, argument))
		} else {
			add(safe(nameColumn, []Party{Readers}, "the column %s now shows %s; %s", c.Name, updated[i].JSONPath, argument))
		}
	}
	for _, c := range updated {
		if find(old, c.Name) < 0 {
			add(safe(nameFeatureAdded, nil, "has the new column %s", c.Name))
		}
	}
}

var alphaVersion = regexp.MustCompile(`^v\d+alpha\d+$`)
