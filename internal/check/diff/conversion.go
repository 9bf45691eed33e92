package diff

import (
	"reflect"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/api"
)

const hintPatchedWebhook = "if a conversion webhook is patched in later, set conversion: [{patched: true}] in crdwright.yaml"

// hasWebhook reports whether a kind is converted by a webhook, by its CRD or by a patch that the project states.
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

// findMismatches reports where the versions of the kind now disagree, and did not in the old release.
func (p *kindPair) findMismatches() {
	if p.hasWebhook(p.new) || p.hasWebhook(p.old) && len(p.new.Versions) == len(p.old.Versions) {
		return
	}
	key := func(m compare.Mismatch) string {
		if m.Value == "" {
			return m.Writer.Name + m.Path.String()
		}
		return m.Writer.Name + m.Path.String() + " " + m.Reader.Name
	}
	stored := sortedKeys(p.storedBy)
	found, known := compare.Versions(p.new, stored...), map[string]bool{}
	if len(found) > 0 && !p.hasWebhook(p.old) {
		for _, m := range compare.Versions(p.old, stored...) {
			// A version that is only now served brings its faults along.
			now := p.new.Version(m.Writer.Name)
			known[key(m)] = m.Writer.Served || now == nil || !now.Served
		}
	}
	for _, m := range found {
		c := breaking(nameFieldNotStored, []Party{Stored, Writers}, "is pruned on its way into the stored version %s, which lacks it", m.Reader.Name).
			withHint("add it to %s too\n%s", m.Reader.Name, hintPatchedWebhook)
		if m.Value != "" {
			c = breaking(nameFieldNotStored, []Party{Stored, Readers}, "admits %s, which %s cannot decode, so one such object fails every list of %[2]s",
				m.Value, m.Reader.Name).withHint("give it one type in both\n%s", hintPatchedWebhook)
		}
		if !known[key(m)] {
			(&versionPair{kind: p, new: m.Writer}).add(m.Trail, c)
		}
	}
}
