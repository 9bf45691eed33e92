// Package bindings holds the OpenAPI documents and the JSON Schemas against the tools of other languages.
package bindings

import (
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// crdsOf returns a folder of an API's CRDs. With --compat they are those that the project publishes.
func crdsOf(t *testing.T, api harness.API, flags ...string) string {
	t.Helper()
	dir := t.TempDir()
	api.Command(t, harness.Crdwright(t), append(flags, api.CRD(), "output:dir="+dir)...).MustRun(t)
	return dir
}

func corners(t *testing.T) string { return harness.Root(t, "e2e", "testdata", "corners") }
