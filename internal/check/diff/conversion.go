package diff

import (
	"reflect"

	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

const hintPatchedWebhook = "if a conversion webhook is patched in later, set conversion: [{patched: true}] in crdwright.yaml"

// hasWebhook reports whether a kind is converted by a webhook, by its CRD, its Go methods or the configuration.
func (c *comparison) hasWebhook(k *api.Kind) bool {
	entry := c.Conversions.For(k.Group, k.Names.Kind, len(k.Versions))
	return k.HasConversion() || k.Conversion == nil && entry != nil && entry.Patched
}

func (p *kindPair) compareConversion() {
	old, updated := p.old.Conversion, p.new.Conversion
	switch {
	case p.hasWebhook(p.old) && !p.hasWebhook(p.new) && len(p.new.Versions) > 1:
		p.add("", p.new.At, breaking(nameConversion, []Party{Stored, Writers, Readers}, "the conversion webhook is gone, so between versions only apiVersion is changed").
			withHint(hintPatchedWebhook))
	case p.hasWebhook(p.old) && !p.hasWebhook(p.new):
		p.add("", p.new.At, safe(nameConversion, nil, "the conversion webhook is gone, but one version needs none"))
	case !p.new.HasWebhook():
	case !p.old.HasWebhook():
		p.add("", p.new.At, safe(nameConversion, nil, "a webhook now converts the versions; that changes no schema, but it must run before the CRD is applied"))
	case old.Webhook != nil && updated.Webhook != nil && !reflect.DeepEqual(withoutCertificate(*old.Webhook), withoutCertificate(*updated.Webhook)):
		p.add("", p.new.At, safe(nameConversion, nil, "the conversion webhook has another address or review version; clients do not see that, but it must run before the CRD is applied"))
	}
}

func withoutCertificate(w api.Webhook) api.Webhook {
	w.CABundle = ""
	return w
}

// findUnstoredFields reports the fields that an object now loses on its way into storage.
func (p *kindPair) findUnstoredFields() {
	storage := p.new.StorageVersion()
	if p.hasWebhook(p.new) || p.hasWebhook(p.old) && len(p.new.Versions) == len(p.old.Versions) {
		return
	}
	for _, v := range p.new.Versions {
		if !v.Served && !p.wasStored(v.Name) {
			continue
		}
		lost, before := misfits(v, storage), map[string]bool{}
		if old := p.old.Version(v.Name); len(lost) > 0 && old != nil && (old.Served || !v.Served) && !p.hasWebhook(p.old) {
			for _, r := range misfits(old, p.old.StorageVersion()) {
				before[r.path.String()] = true
			}
		}
		for _, r := range lost {
			if !before[r.path.String()] {
				(&versionPair{kind: p, new: v}).add(r, notStored(r, storage.Name))
			}
		}
	}
}

func notStored(r route, storage string) *change {
	if r.old() == nil {
		return breaking(nameFieldNotStored, []Party{Stored, Writers}, "is pruned on its way into the stored version %s, which lacks it", storage).
			withHint("add it to %s too\n%s", storage, hintPatchedWebhook)
	}
	return breaking(nameFieldNotStored, []Party{Stored, Readers}, "has the type %s, but %s in the stored version %s, whose clients cannot list an object that is written in this one",
		prove.TypeOf(r.new()).Value, prove.TypeOf(r.old()).Value, storage).withHint("give it one type in both\n%s", hintPatchedWebhook)
}

// misfits returns the routes to the outermost fields of one version that another prunes, or has with a type that cannot hold them.
// Their new side is the first version.
func misfits(v, other *api.Version) (lost []route) {
	if v == nil || other == nil || v == other || v.Schema == nil || other.Schema == nil {
		return nil
	}
	var visit func(route)
	visit = func(r route) {
		if r.old() == nil || !prove.Holds(r.old(), r.new()) {
			lost = append(lost, r)
			return
		}
		if r.old() == r.new() || prove.IsImplied(r.old()) && prove.IsImplied(r.new()) {
			return
		}
		for _, step := range r.steps() {
			if child := r.child(step); child.new() != nil {
				visit(child)
			}
		}
	}
	visit(route{olds: []*schema.Node{prove.AsResource(other.Schema, true)}, news: []*schema.Node{prove.AsResource(v.Schema, true)}})
	return lost
}

// both reports whether the values on both sides may be of a kind.
func (n nodePair) both(k jsonval.Kind) bool { return prove.MayBe(n.old, k) && prove.MayBe(n.new, k) }
