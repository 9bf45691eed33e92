package validate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/compare"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
)

// checkCRD gives the server's verdict on a CRD whose fields are of the right types.
func (r *objectCheck) checkCRD() {
	k := fromfile.Kind(r.item.document)
	// The server decodes the schemas below items and additionalProperties by a method that OpenAPI does not show.
	if problems := diag.Errors(k.Problems.Sorted()); len(problems) > 0 {
		for _, d := range problems[:min(len(problems), maxFindings)] {
			d.Name = nameInvalid
			if r.item.isBuilt() {
				r.refuse(d.Name, d.Message, "", "spec", "versions")
			} else {
				r.findings = append(r.findings, report.Finding{Diagnostic: d, Object: r.object})
			}
		}
		return
	}
	if i := slices.IndexFunc(k.Versions, func(v *api.Version) bool { return v.Schema == nil }); i >= 0 {
		r.refuse(nameInvalid, "each version needs a schema", "", "spec", "versions", strconv.Itoa(i), "schema")
		return
	}
	r.warnIfShadowed(k)
	for _, refusal := range r.Catalog.server.CheckCRDs([]*api.Kind{k})[0] {
		// The server fills in the status, and these names, from fields that are then refused themselves.
		if strings.HasPrefix(refusal.Field, "status.") || k.Names.Kind == "" && slices.Contains([]string{"spec.names.singular", "spec.names.listKind"}, refusal.Field) {
			continue
		}
		hint := ""
		if refusal.Since != 0 {
			hint = "Kubernetes " + refusal.Since.String() + " admits it"
		}
		r.refuse(nameInvalid, strings.Replace(refusal.Detail, "(required value)", "this field is required", 1), hint, refusal.Keys(k)...)
	}
}

// warnIfShadowed says so if a CRD among the manifests would judge objects otherwise than the one that the user has named.
func (r *objectCheck) warnIfShadowed(k *api.Kind) {
	named := r.Catalog.custom(groupKind{k.Group, k.Names.Kind}, "")
	if named == nil || !named.isNamed {
		return
	}
	var schemas compare.Equality
	differs := func(v *api.Version) bool {
		other := named.Version(v.Name)
		return other == nil || v.Served != other.Served || v.HasStatus() != other.HasStatus() || !schemas.Equal(compare.Pair{Old: v.Schema, New: other.Schema})
	}
	if len(k.Versions) != len(named.Versions) || k.Scope != named.Scope || slices.ContainsFunc(k.Versions, differs) {
		r.notes = append(r.notes, note{
			path: []string{"spec", "versions"}, name: "shadowedcrd",
			message: "this CRD differs from the one in " + named.source + ", by which the objects of " + k.Names.Kind + " are judged",
			hint:    "bring one of them up to date, or leave this file out with --exclude",
		})
	}
}
