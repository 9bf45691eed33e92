package harness

import (
	"encoding/json"
	"path"
	"path/filepath"
	"testing"
)

// A Release is a version of a real project, whose module holds the CRDs that it shipped.
type Release struct{ Module, Version, Folder string }

// Releases returns some, those of one project in their order.
func Releases() []Release {
	const gateway, prometheus, clusterAPI = "sigs.k8s.io/gateway-api", "github.com/prometheus-operator/prometheus-operator", "sigs.k8s.io/cluster-api"
	return []Release{
		{gateway, "v0.7.1", "config/crd/standard"},
		{gateway, "v1.1.0", "config/crd/standard"},
		{gateway, "v1.2.1", "config/crd/standard"},
		{gateway, "v1.3.0", "config/crd/standard"},
		{gateway, "v1.4.0", "config/crd/standard"},
		{prometheus, "v0.91.0", "example/prometheus-operator-crd-full"},
		{prometheus, "v0.92.0", "example/prometheus-operator-crd-full"},
		{prometheus, "v0.93.0", "example/prometheus-operator-crd-full"},
		{clusterAPI, "v1.13.6", "config/crd/bases"},
		{clusterAPI, "v1.14.2", "core/config/crd/bases"},
	}
}

// Name returns a name such as gateway-api@v1.1.0.
func (r Release) Name() string { return path.Base(r.Module) + "@" + r.Version }

// CRDs downloads the module, and returns the folder of its CRDs.
func (r Release) CRDs(t testing.TB) string {
	t.Helper()
	var module struct{ Dir string }
	must(t, json.Unmarshal([]byte(Go.In(t.TempDir(), "mod", "download", "-json", r.Module+"@"+r.Version).MustRun(t).Stdout), &module))
	return filepath.Join(module.Dir, r.Folder)
}
