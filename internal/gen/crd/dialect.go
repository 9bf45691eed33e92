package crd

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
)

// A dialect holds all that --compat changes in this generator. What it changes in the API is in packages fromgo and derive.
type dialect struct {
	// asksServer runs the API server's validation. To name a version of Kubernetes, or --strict, asks for it.
	asksServer bool
	yaml       func(*api.Kind, []byte, schema.Sizes) []byte
	// writesBlanks writes a blank CRD for a kind whose versions are all skipped.
	writesBlanks bool
	// dropping is the severity of the loss of a version.
	dropping diag.Severity
}

func dialectOf(r gen.Request) dialect {
	if r.Compat {
		return dialect{writesBlanks: true, dropping: diag.Warning, asksServer: *cmp.Or(r.AsksServer, new(r.Kubernetes != 0)), yaml: (*api.Kind).ControllerGenYAML}
	}
	return dialect{asksServer: *cmp.Or(r.AsksServer, new(true)), dropping: diag.Error, yaml: (*api.Kind).YAML}
}

// kinds returns those that get a file, in the order of their names.
func (d dialect) kinds(a *api.API) []*api.Kind {
	if !d.writesBlanks || len(a.Omitted) == 0 {
		return a.Kinds
	}
	kinds := slices.DeleteFunc(slices.Concat(a.Kinds, a.Omitted), func(k *api.Kind) bool {
		// A kind that lacks its gate is gone in both dialects.
		return len(k.Versions) == 0 && slices.ContainsFunc(k.Skipped, func(v *api.Version) bool { return len(v.Gates) > 0 })
	})
	slices.SortFunc(kinds, func(a, b *api.Kind) int { return cmp.Compare(a.Group+"/"+a.Names.Kind, b.Group+"/"+b.Names.Kind) })
	for i, k := range kinds {
		if slices.Contains(a.Omitted, k) {
			kinds[i] = &api.Kind{PreserveUnknownFields: k.PreserveUnknownFields}
		}
	}
	return kinds
}
