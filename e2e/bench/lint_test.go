package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// BenchmarkLint has kube-api-linter as its baseline. Both tools read one golangci file, with the peer's default rules.
func BenchmarkLint(b *testing.B) {
	edited := map[string]string{"clusterapi": "core/v1beta2/cluster_types.go", "prometheus": "v1/types.go"}
	for _, mode := range []string{"edit", "cold"} {
		for _, api := range harness.Corpus() {
			if edited[api.Name] == "" {
				continue
			}
			b.Run(mode+"/"+api.Name, func(b *testing.B) {
				dir := api.Editable(b)
				linters := harness.NewLinters(b, dir, "linters: {}", api.Packages(b))
				run := withEmptyCaches
				if mode == "edit" {
					run = afterEditOf(filepath.Join(dir, edited[api.Name]))
				}
				harness.Compare(b, run(b, linters.Peer), run(b, linters.Ours.With("--only", harness.PeerDefaultRules)))
			})
		}
	}
}

// afterEditOf adds a line to a file before each run. A comment is the edit that costs the peer least.
func afterEditOf(path string) func(*testing.B, harness.Command) func() harness.Result {
	return func(b *testing.B, c harness.Command) func() harness.Result {
		return func() harness.Result {
			text, err := os.ReadFile(path)
			if err == nil {
				err = os.WriteFile(path, fmt.Appendf(text, "// Edited at byte %d.\n", len(text)), 0o644)
			}
			if err != nil {
				b.Fatal(err)
			}
			return c.RunForFindings(b)
		}
	}
}

// withEmptyCaches gives each run new caches for go and golangci-lint. The modules are downloaded already.
func withEmptyCaches(b *testing.B, c harness.Command) func() harness.Result {
	return func() harness.Result {
		cold := c
		cold.Env = slices.Concat(c.Env, []string{"GOCACHE=" + b.TempDir(), "GOLANGCI_LINT_CACHE=" + b.TempDir()})
		return cold.RunForFindings(b)
	}
}
