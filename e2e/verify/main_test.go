// Package verify tests the verify command against controller-gen's CRDs, real APIs and a real API server.
package verify

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestMain(m *testing.M) {
	if kind := os.Getenv(listKind); kind != "" {
		os.Exit(decodeList(kind))
	}
	harness.Main(m)
}

type report struct {
	Findings []finding
	Summary  struct {
		Fields    int
		Unreached []struct{ Path, Reason string }
	}
}

type finding struct {
	Name, Cause string
	Markers     []string
	Examples    []example
}

func (f finding) isPoison() bool {
	return f.Name == "undecodable" || f.Name == "panic" || f.Name == "hang"
}

type example struct {
	Kind, Path      string
	Line            int
	Value, Manifest json.RawMessage
	ViaStatus       bool
}

func verify(t *testing.T, dir string, args ...string) (r report) {
	t.Helper()
	result := harness.Crdwright(t).In(dir, "verify", "--format=json").With(args...).Run(t)
	if err := json.Unmarshal([]byte(result.Stdout), &r); err != nil || result.ExitCode != min(len(r.Findings), 1) {
		t.Fatalf("exit code %d, %v\n%s", result.ExitCode, err, result.Stderr)
	}
	for _, gap := range r.Summary.Unreached {
		t.Errorf("%s was not reached: %s", gap.Path, gap.Reason)
	}
	return r
}

// underControllerGen returns controller-gen's one CRD for a package, and what verify finds under it.
func underControllerGen(t *testing.T, dir, pkg string) (crd string, r report) {
	t.Helper()
	files, _ := harness.ControllerGen(t).In(dir, "crd:allowDangerousTypes=true", "paths="+pkg).Generate(t)
	crds := t.TempDir()
	files.Write(t, crds)
	return files[files.Names()[0]], verify(t, dir, "--crds", crds, pkg)
}
