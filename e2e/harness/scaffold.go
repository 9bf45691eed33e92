package harness

import (
	"path/filepath"
	"testing"
)

// Scaffold returns a new project with an API, a controller and webhooks, as kubebuilder
// writes it and before any generator has run. KUBEBUILDER_BIN may name the binary.
func Scaffold(t testing.TB) string {
	t.Helper()
	// It is pinned in a module of its own, so that it does not move the versions of the peers' libraries.
	kubebuilder := Build(t, "KUBEBUILDER_BIN", Root(t, "e2e", "testdata", "kubebuilder"), "sigs.k8s.io/kubebuilder/v4")
	dir := filepath.Join(t.TempDir(), "operator")
	Files{".keep": ""}.Write(t, dir)
	widget := []string{"--group=apps", "--version=v1", "--kind=Widget", "--make=false"}
	kubebuilder.In(dir, "init", "--domain=example.com", "--repo=example.test/operator").MustRun(t)
	kubebuilder.In(dir, "create", "api", "--resource", "--controller").With(widget...).MustRun(t)
	kubebuilder.In(dir, "create", "webhook", "--defaulting", "--programmatic-validation").With(widget...).MustRun(t)
	return dir
}

// AssetsDir returns the folder that holds the real etcd and kube-apiserver, as envtest wants it in KUBEBUILDER_ASSETS.
func AssetsDir(t testing.TB) string {
	t.Helper()
	path, err := findAsset("kube-apiserver")
	must(t, err)
	return filepath.Dir(path)
}
