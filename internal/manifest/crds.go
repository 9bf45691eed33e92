package manifest

import (
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
)

// NameCRD names the diagnostics about a set of CRDs.
const NameCRD = "crd"

// CRDs returns the CustomResourceDefinitions under paths, each kind once, and passes over other documents.
// It is an error to find none, or two of one kind that differ.
func CRDs(dir string, paths []string, diags *diag.List) []*Document {
	var crds []*Document
	byKind := map[[2]string]*Document{}
	for d, problem := range ReadPaths(dir, paths, nil, Options{}) {
		if problem != nil {
			diags.Add(*problem)
			continue
		}
		group, version, _ := strings.Cut(d.Text("apiVersion"), "/")
		kind := [2]string{d.Text("spec", "group"), d.Text("spec", "names", "kind")}
		// The patches in a kustomize folder are CRDs without names.
		if group != "apiextensions.k8s.io" || d.Text("kind") != "CustomResourceDefinition" || kind[1] == "" {
			continue
		}
		spec, _ := d.Lookup("spec")
		if version != "v1" {
			diags.Add(diag.Errorf(d.At("apiVersion"), NameCRD, "only CRDs of apiextensions.k8s.io/v1 are read"))
		} else if first := byKind[kind]; first == nil {
			byKind[kind], crds = d, append(crds, d)
		} else if other, _ := first.Lookup("spec"); !other.Equal(spec) {
			diags.Add(diag.Errorf(d.At("spec", "names", "kind"), NameCRD, "%s.%s has a different CRD at %s", kind[1], kind[0], first.At()).
				WithHint("name a folder or a file that holds only one of them"))
		}
	}
	if len(crds) == 0 && !diags.HasErrors() {
		diags.Add(diag.Errorf(diag.Range{}, NameCRD, "there is no CustomResourceDefinition in %s", strings.Join(paths, ", ")))
	}
	return crds
}
