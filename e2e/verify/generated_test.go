package verify

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

var (
	seeds     = flag.Int("seeds", 1, "how many seeds TestSilenceMeansSafety tries")
	firstSeed = flag.Uint64("first-seed", 1, "the first of them")
)

const (
	generatedKinds = 2200
	leastSilent    = 500
)

// Each generated kind has a file of its own. Those about which crd says anything are deleted, and verify searches the rest.
func TestSilenceMeansSafety(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+uint64(*seeds); seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			files := generateKinds(seed, generatedKinds)
			dir := harness.TempModule(t, files)
			crd := harness.Crdwright(t).In(dir, "--strict", "--format=json", "crd:allowDangerousTypes=true", "paths=./v1", "output:none")
			silent := generatedKinds
			// An error hides some of the warnings that the API server's validation would add.
			for result := crd.Run(t); result.ExitCode != 0; result = crd.Run(t) {
				var report struct{ Findings []struct{ File string } }
				if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
					t.Fatalf("%v\n%s", err, result.Stderr)
				}
				before := silent
				for _, f := range report.Findings {
					if strings.HasPrefix(filepath.Base(f.File), "k") && os.Remove(filepath.Join(dir, f.File)) == nil {
						silent--
					}
				}
				if silent == before {
					t.Fatalf("a finding belongs to no kind:\n%.2000s", result.Stdout)
				}
			}
			if silent < leastSilent {
				t.Fatalf("only %d of %d kinds pass --strict", silent, generatedKinds)
			}
			result := harness.Crdwright(t).In(dir, "verify", "--format=json", fmt.Sprint("--seed=", seed), "./v1").Run(t)
			var r report
			if err := json.Unmarshal([]byte(result.Stdout), &r); err != nil {
				t.Fatalf("%v\n%s", err, result.Stderr)
			}
			t.Logf("%d of %d kinds pass --strict; %d fields probed, %d not reached", silent, generatedKinds, r.Summary.Fields, len(r.Summary.Unreached))
			for _, f := range slices.DeleteFunc(r.Findings, func(f finding) bool { return !f.isPoison() }) {
				e := f.Examples[0]
				_, source, _ := strings.Cut(files["v1/"+strings.ToLower(e.Kind)+".go"], kindEnd)
				t.Errorf("%s: %s at %s of %s:\n%s", f.Name, e.Value, e.Path, e.Kind, source)
			}
		})
	}
}
