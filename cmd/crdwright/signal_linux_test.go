package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/crdwright/crdwright/internal/testmod"
)

// TestMain lets the test binary be crdwright.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_CRDWRIGHT") != "" {
		main()
	}
	m.Run()
}

// crdwright returns a command with a temporary folder of its own, and a kustomize that takes its time.
func crdwright(t *testing.T, files map[string]string, args ...string) (cmd *exec.Cmd, temp string) {
	dir, temp, bin := testmod.FromFiles(t, files), t.TempDir(), t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "kustomize"), []byte("#!/bin/sh\nexec sleep 60\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	cmd = exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "RUN_AS_CRDWRIGHT=1", "TMPDIR="+temp, "PATH="+bin+":"+os.Getenv("PATH"))
	return cmd, temp
}

// await waits for a file or folder whose name starts with a prefix.
func await(t *testing.T, dir, prefix string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		found := false
		_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
			found = found || strings.HasPrefix(filepath.Base(path), prefix)
			return nil
		})
		if found {
			return
		}
	}
	t.Fatalf("the run made no %s", prefix)
}

func wantEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("the run has left %v (%v)", left, err)
	}
}

func TestASignalLeavesNoCopy(t *testing.T) {
	for _, c := range []struct {
		command, copy string
		files         map[string]string
	}{
		{"validate app", "db.env", map[string]string{"app/db.env": "A=b\n", "app/kustomization.yaml": "secretGenerator: [{name: db, envs: [db.env]}]\n"}},
		{"verify ./v1", "crdwright-", map[string]string{"v1/widget.go": testmod.Widget, "v1/spec.go": "package v1\ntype WidgetSpec struct{}\nfunc init() { select {} }\n"}},
	} {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
			t.Run(c.command+"/"+signal.String(), func(t *testing.T) {
				cmd, temp := crdwright(t, c.files, strings.Fields(c.command)...)
				if err := cmd.Start(); err != nil {
					t.Fatal(err)
				}
				await(t, temp, c.copy)
				if err := errors.Join(cmd.Process.Signal(signal), cmd.Wait()); err == nil {
					t.Error("the run has passed")
				}
				wantEmpty(t, temp)
			})
		}
	}
}

// A long stream from a pipe goes to a temporary file, since it is read twice.
func TestAClosedPipeLeavesNoCopy(t *testing.T) {
	cmd, temp := crdwright(t, nil, "validate", "-")
	cmd.Stdin = strings.NewReader(strings.Repeat("---\n{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: '"+strings.Repeat("!", 4000)+"'}}\n", 1500))
	report, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(cmd.Start(), report.Close()); err != nil {
		t.Fatal(err)
	}
	if cmd.Wait() == nil {
		t.Error("the run has passed")
	}
	wantEmpty(t, temp)
}
