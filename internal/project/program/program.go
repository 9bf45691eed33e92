// Package program runs the user's own tools that make manifests: kustomize, kubectl and helm.
package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	timeout = 5 * time.Minute
	// maxOutput bounds what a program prints, which is held in memory.
	maxOutput = 256 << 20
)

// Find returns the absolute path of a program in a list of folders such as PATH, or "".
func Find(folders, name string) string {
	for _, folder := range filepath.SplitList(folders) {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// A Refusal is the error of a program that has failed and said why. It may quote the program's input.
type Refusal struct{ Stderr string }

func (r *Refusal) Error() string { return r.Stderr }

// Run returns what a program prints. The program finds neither a cluster nor Helm's settings, and git refuses to fetch for it.
func Run(ctx context.Context, env []string, path string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, args...)
	inherited := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "HELM_") || strings.HasPrefix(setting, "KUBERNETES_")
	})
	cmd.Env = slices.Concat(inherited, []string{"KUBECONFIG=" + os.DevNull, "GIT_ALLOW_PROTOCOL=none"}, env)
	stdout, stderr := &limitedBuffer{stop: cancel}, &limitedBuffer{stop: cancel}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, stderr, time.Second
	err := cmd.Run()
	_, hasExited := errors.AsType[*exec.ExitError](err)
	switch {
	case stdout.isFull || stderr.isFull:
		return nil, fmt.Errorf("%s prints more than %d MiB", filepath.Base(path), maxOutput>>20)
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s gives no result after %v", filepath.Base(path), timeout)
	case hasExited && stderr.text.Len() > 0:
		return nil, &Refusal{stderr.text.String()}
	}
	return stdout.text.Bytes(), err
}

// A limitedBuffer stops the program that overfills it.
type limitedBuffer struct {
	text   bytes.Buffer
	isFull bool
	stop   func()
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > maxOutput {
		b.isFull = true
		b.stop()
		return len(data), nil
	}
	return b.text.Write(data)
}
