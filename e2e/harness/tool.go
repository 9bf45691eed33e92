package harness

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A Tool is the path of an executable, or its name on PATH.
type Tool string

// Go is the go command.
const Go Tool = "go"

// Crdwright returns the product, built from this checkout unless CRDWRIGHT_BIN names a binary.
func Crdwright(t testing.TB) Tool {
	t.Helper()
	return Build(t, "CRDWRIGHT_BIN", Root(t), "./cmd/crdwright")
}

// ControllerGen returns the controller-gen that go.mod pins, unless CONTROLLER_GEN_BIN names a binary.
func ControllerGen(t testing.TB) Tool {
	t.Helper()
	return Build(t, "CONTROLLER_GEN_BIN", Root(t, "e2e"), "sigs.k8s.io/controller-tools/cmd/controller-gen")
}

// Installed returns the program that the environment variable override names, or else the first of some names on PATH.
func Installed(t testing.TB, override string, names ...string) Tool {
	t.Helper()
	if path := os.Getenv(override); path != "" {
		return Tool(path)
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return Tool(path)
		}
	}
	t.Fatalf("put %s on PATH or in %s, or run scripts/test, which installs it", names[0], override)
	return ""
}

// Build builds a main package of the module in dir, unless the environment variable override names a binary.
// The binary stays in .cache/bin, so that later test packages and runs need not link it again.
func Build(t testing.TB, override, dir, pkg string) Tool {
	t.Helper()
	if path := os.Getenv(override); path != "" {
		if !filepath.IsAbs(path) {
			t.Fatalf("%s must be an absolute path, but is %q", override, path)
		}
		return Tool(path)
	}
	path := Root(t, ".cache", "bin", filepath.Base(pkg))
	once(t, path, func() error {
		// One test package must not replace a binary that another is starting.
		return locked(path, Go.In(dir, "build", "-buildvcs=false", "-o", path, pkg).check)
	})
	return Tool(path)
}

// locked writes to a path in the cache while the other test packages, which run side by side, wait for it.
func locked(path string, write func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock, err := os.Create(path + ".lock")
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	return write()
}

// A Command is one way to run a tool. It can be run many times.
type Command struct {
	Tool Tool
	Dir  string
	Args []string
	// Env holds NAME=value entries that are added to the environment.
	Env   []string
	Stdin string
}

// In returns the command that runs the tool in a folder.
func (tool Tool) In(dir string, args ...string) Command {
	return Command{Tool: tool, Dir: dir, Args: args}
}

// With returns the command with more arguments.
func (c Command) With(args ...string) Command {
	c.Args = slices.Concat(c.Args, args)
	return c
}

func (c Command) String() string {
	return filepath.Base(string(c.Tool)) + " " + strings.Join(c.Args, " ")
}

// A Result is what a finished process left.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
	// CPU is the user and system time of the process and its children, which other load changes little.
	Wall, CPU time.Duration
	// PeakRSS is the peak resident size in bytes of the process or of its largest child.
	// On Linux it is never below that of the test itself.
	PeakRSS int64
}

// Run runs the command. Any exit code is a result.
func (c Command) Run(t testing.TB) Result {
	t.Helper()
	r, err := c.run()
	must(t, err)
	return r
}

// MustRun runs the command, and fails the test unless it exits with 0.
func (c Command) MustRun(t testing.TB) Result {
	t.Helper()
	r := c.Run(t)
	must(t, c.failure(r))
	return r
}

// Generate runs the command with all output sent to a new folder, and returns the files. It must exit with 0.
func (c Command) Generate(t testing.TB) (Files, Result) {
	t.Helper()
	out := t.TempDir()
	r := c.With("output:dir=" + out).MustRun(t)
	return ReadFiles(t, out), r
}

func (c Command) check() error {
	r, err := c.run()
	return cmp.Or(err, c.failure(r))
}

func (c Command) failure(r Result) error {
	if r.ExitCode == 0 {
		return nil
	}
	return fmt.Errorf("%s (in %s) exited with %d:\n%s%s", c, c.Dir, r.ExitCode, r.Stdout, r.Stderr)
}

func (c Command) run() (Result, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(string(c.Tool), c.Args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, strings.NewReader(c.Stdin), &stdout, &stderr
	// The developer's own settings must not change a result, nor lead a tool to their cluster.
	cmd.Env = slices.Concat(cmd.Environ(), []string{"CRDWRIGHT_COMPAT=", "KUBECONFIG=" + os.DevNull}, c.Env)
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return Result{}, fmt.Errorf("%s: %w", c, err)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: cmd.ProcessState.ExitCode(), Wall: wall, CPU: cpu, PeakRSS: peak}, nil
}
