// Package cli turns arguments into work, and results into output and exit codes.
package cli

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/crdwright/crdwright/internal/diag"
)

// Env is all that a run takes from its process, so that tests can run side by side.
type Env struct {
	// Dir is the absolute working folder.
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
}

// A command is a first argument that does something other than run generators.
type command struct {
	name, summary string
	run           func(env Env, args []string) int
}

// Main runs the process's command line, and returns its exit code.
func Main() int {
	dir, err := os.Getwd()
	if err != nil {
		fmt.Fprintln(os.Stderr, "crdwright: error:", err)
		return 1
	}
	return Run(Env{Dir: dir, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}, os.Args[1:])
}

// Run runs a command line, and returns its exit code.
func Run(env Env, args []string) int {
	for _, c := range commands() {
		if len(args) > 0 && args[0] == c.name {
			return c.run(env, args[1:])
		}
	}
	return generate(env, args)
}

// report prints diagnostics to standard error, and reports whether any is an error.
func (e Env) report(ds ...diag.Diagnostic) (failed bool) {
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

func usageError(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.Range{}, "usage", format, args...).WithHint(`"crdwright --help" lists the commands, generators and options`)
}

// version returns the module version that the go command recorded in the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
