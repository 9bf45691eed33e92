package crd

import (
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/schema"
)

// Schemas is Build for CRDs whose envelopes are written by hand. It looks only at the wanted
// kinds and reads none of their markers, so the definitions hold just group, kind and versions.
func Schemas(roots []*model.Package, options schema.Options, wanted func(group, kind string) bool, diags *diag.List) []*Definition {
	builder := schema.NewBuilder(options, diags)
	var defs []*Definition
	for _, k := range findKinds(roots, options.Compat, diags) {
		if wanted(k.group, k.kind) {
			d := &Definition{Group: k.group, Kind: k.kind, Versions: versionsOf(k, roots, builder.Packages())}
			for _, v := range d.Versions {
				v.Schema = builder.Root(v.Decl)
			}
			defs = append(defs, d)
		}
	}
	reviewOverrides(defs, options, builder.Usage(), diags)
	return defs
}
