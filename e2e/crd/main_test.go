// Package crd tests the crd generator against controller-gen and a real API server.
package crd

import (
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
