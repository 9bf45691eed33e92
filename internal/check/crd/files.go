package crd

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/kube"
)

// FilesWithServer is WithServer for kinds from files.
func FilesWithServer(kinds []*api.Kind, oldest kube.Version) (ds []diag.Diagnostic) {
	for i, refusals := range oldest.CheckCRDs(kinds) {
		k := kinds[i]
		for _, r := range refusals {
			d := diag.Warnf(k.At, nameRefused, refuses+"%s: %s", strings.Join(r.Keys(k), "."), r.Detail)
			if r.Version != nil && r.Version.Schema.Lookup(r.Path) != nil {
				d.Range = cmp.Or(r.Version.Schema.Lookup(r.Path).Origin.Position("type"), k.At)
			}
			if r.Since != 0 {
				d.Hint = fmt.Sprintf("Kubernetes %s is the first that accepts it", r.Since)
			}
			d.About = diag.About{Group: k.Group, Kind: k.Names.Kind, Path: r.Path.String()}
			ds = append(ds, d)
		}
	}
	return ds
}
