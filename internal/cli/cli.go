// Package cli turns arguments into work, and results into output and exit codes.
package cli

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"

	"golang.org/x/term"

	"github.com/crdwright/crdwright/internal/diag"
)

// Env is all that a run takes from its process, so that tests can run side by side.
type Env struct {
	// Dir is the absolute working folder.
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	// Stop ends generate --watch once it is closed. It may be nil.
	Stop <-chan struct{}

	progress *progressLine
}

// The exit codes. 0 says that all that was named was checked, and passed.
const (
	// exitFindings is for findings and stale files. A command line of controller-gen's form gives it for every failure, as that does.
	exitFindings = 1
	// exitTrouble is for a run that failed or is incomplete.
	exitTrouble = 2
)

func exitCode(incomplete, hasFindings bool) int {
	switch {
	case incomplete:
		return exitTrouble
	case hasFindings:
		return exitFindings
	}
	return 0
}

// Main runs the process's command line, and returns its exit code.
func Main() int {
	dir, err := os.Getwd()
	if err != nil {
		fmt.Fprintln(os.Stderr, "crdwright: error:", err)
		return exitTrouble
	}
	return Run(Env{Dir: dir, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}, os.Args[1:])
}

// Run runs a command line, and returns its exit code.
func Run(env Env, args []string) int {
	env = env.withProgress()
	stdout := &checkedWriter{Writer: env.Stdout}
	env.Stdout = stdout
	t := newTree(env, args)
	// Standard input may be the keyboard, and the line would overwrite what is typed.
	if stdin, ok := env.Stdin.(*os.File); !ok || !slices.Contains(args, "-") || !isTerminal(stdin) {
		env.progress.start()
	}
	cmd, err := t.root.ExecuteC()
	env.progress.stop()
	switch {
	case err != nil:
		env.print(diag.Errorf(diag.Range{}, nameUsage, "%v", err).WithHint(`"%s --help" shows the usage`, cmd.CommandPath()))
	case stdout.err != nil:
		env.print(diag.Errorf(diag.Range{}, "write", "%v", stdout.err))
	default:
		return t.code
	}
	return exitCode(cmd != t.root, true)
}

// A checkedWriter remembers the first failure, so that no command can overlook it.
type checkedWriter struct {
	io.Writer
	err error
}

func (w *checkedWriter) Write(data []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.Writer.Write(data)
	}
	return n, w.err
}

func isTerminal(w io.Writer) bool {
	if checked, ok := w.(*checkedWriter); ok {
		w = checked.Writer
	}
	if erasing, ok := w.(erasingWriter); ok {
		w = erasing.Writer
	}
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// print writes diagnostics to standard error, and reports whether any is an error.
func (e Env) print(ds ...diag.Diagnostic) (failed bool) {
	printer := e.printer(e.Stderr)
	for _, d := range ds {
		fmt.Fprint(e.Stderr, printer.Render(d))
		failed = failed || d.Severity == diag.Error
	}
	return failed
}

// printer returns the Printer for a stream: with colour only on a terminal.
func (e Env) printer(w io.Writer) diag.Printer {
	return diag.Printer{Dir: e.Dir, Color: isTerminal(w) && e.Getenv("NO_COLOR") == "" && e.Getenv("TERM") != "dumb"}
}

const nameUsage = "usage"

func usageError(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.Range{}, nameUsage, format, args...).WithHint(`"crdwright --help" lists the commands, generators and options`)
}

// version returns the module version that the go command recorded in the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
