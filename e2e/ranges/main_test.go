// Package ranges holds the table of built-in ranges, the OpenAPI output and the marker overrides against real servers and readers.
package ranges

import (
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
