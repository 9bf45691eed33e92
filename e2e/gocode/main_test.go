// Package gocode tests the generators of Go code against controller-gen, the compiler and a real API server.
package gocode

import (
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
