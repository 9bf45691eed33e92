package crd

import (
	"bytes"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// staleAmong recognises a generated CRD whose versions all lie in the roots, and
// that the roots no longer produce. A CRD of other packages may share the folder.
func staleAmong(roots []*model.Package) gen.StaleTest {
	return func(name string, read func() []byte) bool {
		versions := versionsOf(roots, func(group string) bool { return strings.HasPrefix(name, group+"_") })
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

// isOurs recognises a CRD that crdwright has written. One that names controller-gen's version may be a copy from another project.
func isOurs(name string, read func() []byte) bool {
	return strings.HasSuffix(name, ".yaml") && bytes.Contains(read(), []byte(api.VersionAnnotation+": crdwright/"))
}

// dropsAmong finds the versions that a file has and the kinds lack, because no root is the package of that version.
// If one is, the source itself has dropped the version.
func dropsAmong(roots []*model.Package, kinds []*api.Kind, severity diag.Severity) gen.DropTest {
	return func(name string, old []byte) (ds []diag.Diagnostic) {
		for _, k := range fromfile.CRDsIn(old) {
			for _, v := range k.Versions {
				isKept := slices.ContainsFunc(kinds, func(written *api.Kind) bool {
					return written.Group == k.Group && written.Names.Kind == k.Names.Kind && written.Version(v.Name) != nil
				})
				if isKept || slices.Contains(versionsOf(roots, func(group string) bool { return group == k.Group }), v.Name) {
					continue
				}
				d := diag.Errorf(diag.Range{}, "dropped", "%s would lose %s, which no named package declares", name, k.GVK(v)).
					WithHint("name its package too, or drop it on purpose with --prune")
				d.Severity, d.About = severity, diag.About{Group: k.Group, Version: v.Name, Kind: k.Names.Kind}
				ds = append(ds, d)
			}
		}
		return ds
	}
}

// versionsOf returns the versions of the roots that are named whole, and are of a wanted group.
func versionsOf(roots []*model.Package, wanted func(group string) bool) (versions []string) {
	for _, p := range roots {
		if group, version, ok := p.GroupVersion(); ok && p.NamedFiles == nil && wanted(group) {
			versions = append(versions, version)
		}
	}
	return versions
}
