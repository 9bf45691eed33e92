package bench

import (
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// BenchmarkScaffold is "make manifests" of a new kubebuilder project, with controller-gen as its baseline.
func BenchmarkScaffold(b *testing.B) {
	dir := harness.Scaffold(b)
	harness.Crdwright(b).In(dir, "object", "paths=./...").MustRun(b)
	args := []string{"rbac:roleName=manager-role", "crd", "webhook", "paths=./..."}
	for _, mode := range modes {
		b.Run(mode.name, func(b *testing.B) {
			harness.Compare(b, harness.ControllerGen(b).In(dir, args...).Fresh(b), harness.Crdwright(b).In(dir, args...).With(mode.flags...).Fresh(b))
		})
	}
}
