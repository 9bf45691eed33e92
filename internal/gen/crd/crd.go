// Package crd writes an API's CustomResourceDefinitions.
package crd

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	crdcheck "github.com/crdwright/crdwright/internal/check/crd"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
)

// Generator is the crd generator.
var Generator = gen.Generator{Run: run, Option: config.CRDOption}

func run(r gen.Request, option *marker.Marker) gen.Result {
	own := config.CRDOf(option)
	args, a, d := r.CRD.With(own), r.APIWith(own), dialectOf(r)
	header := r.YAMLHeader(option.Name, args)
	if i := slices.IndexFunc(args.CRDVersions, func(v string) bool { return v != "v1" }); i >= 0 {
		r.Diags.Add(diag.Errorf(diag.Range{}, "usage", "crd:crdVersions: apiextensions.k8s.io/%s is not served by any supported Kubernetes", args.CRDVersions[i]).
			WithHint("use v1, or leave the argument out"))
	}
	r.Diags.Add(a.Problems.Sorted()...)
	if r.InChart {
		r.Diags.Add(crdcheck.Unpatched(a.Kinds)...)
	}
	kinds := project.Annotated(d.kinds(a), args, r.ToolVersion(r.Version))
	var documents [][]byte
	parallel.Do(func() {
		if d.asksServer {
			r.Diags.Add(crdcheck.WithServer(kinds, r.Kubernetes, r.RuleCache)...)
		}
	}, func() {
		sizes, failed := sizesOf(kinds), r.Diags.HasErrors()
		parallel.Do(func() { r.Diags.Add(crdcheck.Kinds(r.Project, own, kinds, sizes)...) }, func() {
			if !failed {
				documents = parallel.Map(kinds, func(k *api.Kind) []byte { return d.yaml(k, header, sizes) })
			}
		})
	})
	if r.Diags.HasErrors() {
		return gen.Result{}
	}
	result := gen.Result{Stale: staleAmong(r.Roots), Orphan: isOurs, Drops: dropsAmong(r.Roots, kinds, d.dropping)}
	if len(a.Unguarded) > 0 {
		result.Note = "crd:released leaves " + diag.Count(len(a.Unguarded), "field") + " without crdwright's guards; crdwright verify lists them"
	}
	for i, data := range documents {
		result.Files = append(result.Files, gen.File{Name: kinds[i].FileName(""), Data: data})
		for _, version := range args.CRDVersions[min(1, len(args.CRDVersions)):] {
			result.Files = append(result.Files, gen.File{Name: kinds[i].FileName("." + version), Data: data})
		}
	}
	return result
}

// sizesOf measures every schema, so that the result is only read from then on.
func sizesOf(kinds []*api.Kind) schema.Sizes {
	sizes := schema.Sizes{}
	for _, k := range kinds {
		for _, v := range k.Versions {
			if v.Schema != nil {
				sizes.Of(v.Schema)
			}
		}
	}
	return sizes
}
