// Package diff tests the diff command on real releases, and its examples on a real API server.
package diff

import (
	"encoding/json"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type report struct {
	Findings []finding
	Summary  struct {
		Breaking, Undecided, Kinds int
		Additions                  []finding
	}
}

type finding struct {
	Name, Verdict, APIVersion, Kind, Path string
	File, Message, Ratchet                string
	Affects                               []string
	Paths                                 int
	Example, OldExample                   json.RawMessage
}

// compare runs diff, and fails unless it decides every change that does not depend on an unknown Go type.
func compare(t *testing.T, dir string, args ...string) (r report) {
	t.Helper()
	result := harness.Crdwright(t).In(dir, "diff", "--format=json").With(args...).Run(t)
	if err := json.Unmarshal([]byte(result.Stdout), &r); err != nil || result.ExitCode != min(r.Summary.Breaking+r.Summary.Undecided, 1) || r.Summary.Kinds == 0 {
		t.Fatalf("exit code %d, %d kinds, %v\n%s", result.ExitCode, r.Summary.Kinds, err, result.Stderr)
	}
	for _, f := range r.Findings {
		if f.Verdict == "undecided" && f.Name != "undecodablerefused" {
			t.Errorf("%s %s is undecided: %s", f.Kind, f.Path, f.Message)
		}
	}
	return r
}

// tally counts the findings with a verdict, and the paths that they reach, by their name.
func (r report) tally(verdict string) map[string]count {
	counts := map[string]count{}
	for _, f := range r.Findings {
		if c := counts[f.Name]; f.Verdict == verdict {
			counts[f.Name] = count{c.Findings + 1, c.Paths + f.Paths}
		}
	}
	return counts
}

type count struct{ Findings, Paths int }
