// Package validate holds crdwright validate against a real API server.
package validate

import (
	"encoding/json"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type finding struct {
	File           string
	Line           int
	Severity, Name string
	Object         struct{ Namespace, Name string }
	Field, Message string
}

type report struct {
	Findings []finding
	Summary  struct {
		Valid, Invalid, Updates int
		Unchecked               []struct{ Reason, What string }
	}
}

// validate runs the command on standard input.
func validate(t *testing.T, dir, input string, args ...string) (r report) {
	t.Helper()
	command := harness.Crdwright(t).In(dir, "validate", "--format=json", "-").With(args...)
	command.Stdin = input
	result := command.Run(t)
	if err := json.Unmarshal([]byte(result.Stdout), &r); err != nil || result.ExitCode != min(r.Summary.Invalid, 1) {
		t.Fatalf("%s: exit code %d, %v\n%.2000s%s", command, result.ExitCode, err, result.Stdout, result.Stderr)
	}
	return r
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
