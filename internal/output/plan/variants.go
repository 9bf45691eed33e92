package plan

import (
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
)

// acrossVariants joins the diagnostics of the jobs. Those of one generator on the same packages are about variants of one API.
func acrossVariants(jobs []Job, found [][]diag.Diagnostic) (all []diag.Diagnostic) {
	isJoined := make([]bool, len(jobs))
	for first, j := range jobs {
		var variants []string
		var lists [][]diag.Diagnostic
		for i := first; i < len(jobs); i++ {
			if other := jobs[i]; !isJoined[i] && other.Option == j.Option && slices.Equal(other.Project.Roots, j.Project.Roots) {
				v, _ := other.Project.Variant()
				isJoined[i], variants, lists = true, append(variants, v.String()), append(lists, found[i])
			}
		}
		all = append(all, diag.AcrossVariants(variants, lists)...)
	}
	return all
}

// VariantOf returns the variant of an entry.
func (w *Workspace) VariantOf(e config.Generation) config.Variant {
	// The entry's generator reports a name that is not declared.
	v, _ := w.Config().VariantOf(w.CRDArguments(e))
	return v
}
