package crd

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestFloats(t *testing.T) {
	const (
		ownError       = "floats/own/types.go:19:2: error"
		ownWarning     = "floats/own/types.go:19:2: warning"
		foreignError   = "floats/foreign/types.go:20:2: error"
		foreignWarning = "floats/foreign/types.go:20:2: warning"
	)
	heading := regexp.MustCompile(`(?m)^\S+ (error|warning)`)
	for _, tc := range []struct {
		pkg, args string
		// want is the place and severity of the one diagnostic, if there is one.
		want     string
		mentions []string
	}{
		{"own", "crd", ownError, []string{"round-trip", "resource.Quantity", "scaled integer", "+crdwright:allowFloat", "allowDangerousTypes=true"}},
		{"own", "crd:floats=warn", ownWarning, nil},
		{"own", "crd:floats=allow", "", nil},
		{"own", "crd:allowDangerousTypes=true", "", nil},
		{"foreign", "crd", foreignWarning, []string{"UsageStatus.Pods", "+crdwright:allowFloat"}},
		{"foreign", "crd --strict", foreignError, nil},
		{"foreign", "crd:floats=error", foreignError, nil},
		{"foreign", "crd:floats=allow", "", nil},
	} {
		t.Run(tc.pkg+"/"+tc.args, func(t *testing.T) {
			out := t.TempDir()
			run := harness.Crdwright(t).In(harness.PoisonDir(t), strings.Fields(tc.args)...).With("paths=./floats/"+tc.pkg, "output:dir="+out).Run(t)
			if diff := cmp.Diff(tc.want, strings.Join(heading.FindAllString(run.Stderr, -1), "\n")); diff != "" {
				t.Errorf("diagnostics (-want +got):\n%s\n%s", diff, run.Stderr)
			}
			for _, words := range tc.mentions {
				if !strings.Contains(run.Stderr, words) {
					t.Errorf("%q is not in:\n%s", words, run.Stderr)
				}
			}
			wantExit, wantFiles := 0, 1
			if strings.HasSuffix(tc.want, "error") {
				wantExit, wantFiles = 1, 0
			}
			files := harness.ReadFiles(t, out)
			if run.ExitCode != wantExit || len(files) != wantFiles {
				t.Fatalf("exit %d and %d files, want %d and %d", run.ExitCode, len(files), wantExit, wantFiles)
			}
			for name, crd := range files {
				if !strings.Contains(crd, "type: number") {
					t.Errorf("%s has no number", name)
				}
				if _, refusal := harness.SharedServer(t).DryRun(t, harness.CRDs, crd); refusal != nil {
					t.Errorf("%s: %v", name, refusal)
				}
			}
		})
	}
}

func TestAllowFloatMarker(t *testing.T) {
	for pkg, field := range map[string]string{"own": "\tThreshold ", "foreign": "\tPods "} {
		t.Run(pkg, func(t *testing.T) {
			dir := harness.CopyDir(t, harness.PoisonDir(t))
			pkgDir := filepath.Join(dir, "floats", pkg)
			source := harness.ReadFiles(t, pkgDir)["types.go"]
			harness.Files{"types.go": strings.Replace(source, field, "\t// +crdwright:allowFloat\n"+field, 1)}.Write(t, pkgDir)
			files, run := harness.Crdwright(t).In(dir, "--strict", "crd", "paths=./floats/"+pkg).Generate(t)
			if len(files) != 1 || run.Stderr != "" {
				t.Errorf("wrote %v, want one CRD and no diagnostic:\n%s", files.Names(), run.Stderr)
			}
		})
	}
}
