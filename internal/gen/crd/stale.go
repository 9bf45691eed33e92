package crd

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// staleAmong recognises a generated CRD whose versions all lie in the roots, and
// that the roots no longer produce. A CRD of other packages may share the folder.
func staleAmong(roots []*model.Package) gen.StaleTest {
	return func(name string, read func() []byte) bool {
		var versions []string
		for _, p := range roots {
			if group, version, ok := p.GroupVersion(); ok && p.NamedFiles == nil && strings.HasPrefix(name, group+"_") {
				versions = append(versions, version)
			}
		}
		if len(versions) == 0 || !strings.HasSuffix(name, ".yaml") {
			return false
		}
		kinds := fromfile.CRDsIn(read())
		if len(kinds) != 1 {
			return false
		}
		_, generated := kinds[0].Annotations[api.VersionAnnotation]
		return generated && !slices.ContainsFunc(kinds[0].Versions, func(v *api.Version) bool { return !slices.Contains(versions, v.Name) })
	}
}
