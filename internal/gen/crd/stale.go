package crd

import (
	"bytes"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/model"
)

// staleAmong recognises a generated CRD whose versions all lie in the roots, and
// that the roots no longer produce. A CRD of other packages may share the folder.
func staleAmong(roots []*model.Package) gen.StaleTest {
	return func(name string, read func() []byte) bool {
		var versions []string
		for _, p := range roots {
			if group, version, ok := GroupVersion(p); ok && p.NamedFiles == nil && strings.HasPrefix(name, group+"_") {
				versions = append(versions, version)
			}
		}
		if len(versions) == 0 || !strings.HasSuffix(name, ".yaml") {
			return false
		}
		data := read()
		type version struct{ Name string }
		var crd struct {
			Kind string
			Spec struct{ Versions []version }
		}
		if !bytes.Contains(data, []byte(VersionAnnotation)) || yaml.Unmarshal(data, &crd) != nil || crd.Kind != "CustomResourceDefinition" {
			return false
		}
		return !slices.ContainsFunc(crd.Spec.Versions, func(v version) bool { return !slices.Contains(versions, v.Name) })
	}
}
