// Package checkout puts the files of an earlier release on disk, from git or from the module cache.
// It writes only below the folder that it is given.
package checkout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"
)

// IsGoSource reports whether a file, by its slash-separated path, bears on the types of a Go module.
func IsGoSource(file string) bool {
	name := path.Base(file)
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") ||
		slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum", "modules.txt"}, name)
}

// A command is a run of git or go.
type command struct {
	ctx   context.Context
	dir   string
	env   []string
	stdin io.Reader
}

// run returns standard output, even after a failure. The error holds standard error on one line.
func (c command) run(name string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(c.ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = c.dir, append(os.Environ(), c.env...), c.stdin, &stderr
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("the %s command is not on PATH", name)
	case err != nil && stderr.Len() > 0:
		return out, errors.New(strings.Join(strings.Fields(strings.TrimPrefix(stderr.String(), "fatal: ")), " "))
	}
	return out, err
}
