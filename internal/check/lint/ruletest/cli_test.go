package ruletest_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/check/lint/ruletest"
	"github.com/crdwright/crdwright/internal/cli"
	"github.com/crdwright/crdwright/internal/testmod"
)

// TestLintFixtures runs the fixture of every rule through the command line, with CRLF line ends.
func TestLintFixtures(t *testing.T) {
	t.Parallel()
	fixtures := ruletest.Read(t, "../*/testdata/*.txtar")
	if len(fixtures) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, f := range fixtures {
		t.Run(strings.TrimSuffix(filepath.Base(f.Path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			files := withCRLF(f.Files)
			files["crdwright.yaml"] = "version: 1\nlint:\n  options:\n    " + f.Rule + ":\n      " + strings.ReplaceAll(f.Options, "\n", "\n      ")
			dir := testmod.FromFiles(t, files)
			want := testmod.Read(t, dir)
			f.Expect(t, lintJSON(t, dir, "--only", f.Rule))
			maps.Copy(want, withCRLF(f.Fixed))
			for range 2 {
				lintJSON(t, dir, "--only", f.Rule, "--fix", "--unsafe-fixes")
				if diff := cmp.Diff(want, testmod.Read(t, dir)); diff != "" {
					t.Fatal(diff)
				}
			}
			if len(f.Fixed) > 0 {
				build := exec.Command("go", "build", "./...")
				build.Dir = dir
				if out, err := build.CombinedOutput(); err != nil {
					t.Errorf("the fixed code does not compile: %v\n%s", err, out)
				}
			}
		})
	}
}

func withCRLF(files map[string]string) map[string]string {
	files = maps.Clone(files)
	for name, text := range files {
		if strings.HasSuffix(name, ".go") {
			files[name] = strings.ReplaceAll(text, "\n", "\r\n")
		}
	}
	return files
}

func lintJSON(t *testing.T, dir string, args ...string) []ruletest.Found {
	t.Helper()
	var stdout, stderr bytes.Buffer
	env := cli.Env{Dir: dir, Stdout: &stdout, Stderr: &stderr, Getenv: func(string) string { return "" }}
	code := cli.Run(env, append([]string{"lint", "--format=json"}, args...))
	var report struct{ Findings []ruletest.Found }
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil || code != min(len(report.Findings), 1) {
		t.Fatalf("lint %v exits with %d for %d findings: %v\n%s", args, code, len(report.Findings), err, &stderr)
	}
	return report.Findings
}
