package crd

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

const nameVersions = "versions"

// Versions reports where the versions of a kind disagree, unless a webhook converts between them.
// typeOf returns the Go type of a version, or nil.
func Versions(k *api.Kind, typeOf func(*api.Version) *model.Decl) (ds []diag.Diagnostic) {
	if k.HasConversion() {
		return nil
	}
	hasMethods := slices.ContainsFunc(k.Versions, func(v *api.Version) bool { return typeOf(v) != nil && typeOf(v).Converts() })
	type cause struct {
		at   diag.Range
		hint string
	}
	said := map[cause]bool{}
	for _, m := range compare.Versions(k) {
		v, side, remedy := m.Reader, func(p compare.Pair) *schema.Node { return p.Old }, "give it one type in both"
		if m.Value == "" {
			v, side, remedy = m.Writer, func(p compare.Pair) *schema.Node { return p.New }, "add it to "+m.Reader.Name
		}
		d := diag.Warnf(v.At, nameVersions, "%s", m.Describe(k.Names.Kind)).
			WithHint("%s, or convert between the versions: +%s names the webhook, or says that it is patched in later", remedy, marker.Conversion.Name)
		d.About = diag.About{Group: k.Group, Version: v.Name, Kind: k.Names.Kind, Path: m.Path.String()}
		for _, pair := range m.Pairs()[1:] {
			if n := side(pair); n != nil {
				d.Range = cmp.Or(n.Origin.At, n.Origin.Position("type"), d.Range)
			}
		}
		if hasMethods {
			return []diag.Diagnostic{unwired(k, d)}
		}
		// A type may be used at many paths, and by many versions.
		if c := (cause{d.Range, d.Hint}); !said[c] {
			said[c], ds = true, append(ds, d)
		}
	}
	return ds
}

// unwired rewords the first disagreement of a kind that has the code for a conversion. That is the one cause of them all.
func unwired(k *api.Kind, first diag.Diagnostic) diag.Diagnostic {
	first.Message = k.Names.Kind + " has conversion methods, but its CRD names no webhook, so they are never called: " + first.Message
	return first.WithHint("name the webhook: +%s:service=NAME,namespace=NAME\n"+
		"or, if spec.conversion is added later, say so with +%[1]s:patched=true, or list the patch in a kustomization", marker.Conversion.Name)
}

// Unpatched is Versions for the kinds whose webhook is patched in later, where their CRDs go into a chart as they are.
func Unpatched(kinds []*api.Kind) (ds []diag.Diagnostic) {
	for _, k := range kinds {
		if !k.Patched || !k.IsWhole() {
			continue
		}
		k = new(*k)
		k.Patched = false
		for _, d := range Versions(k, declOf) {
			ds = append(ds, d.WithHint("nothing patches a chart; name the webhook with +%s:service=NAME,namespace=NAME", marker.Conversion.Name))
		}
	}
	return ds
}

func declOf(v *api.Version) *model.Decl { return v.Decl }
