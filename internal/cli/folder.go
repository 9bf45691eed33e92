package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/output/folder"
)

// A folderCommand is a command that keeps one folder up to date with an API: docs, jsonschema or rust.
type folderCommand struct {
	*session
	from         []string
	out          string
	check, prune bool
}

// newFolderCommand declares the flags that these commands share. plan may report to the session's diags.
func newFolderCommand(env Env, cmd *cobra.Command, plan func(c *folderCommand, dir string, args []string) folder.Plan) command {
	cmd.Long += "\nExits with 1 for a difference under --check, and 2 if it could not run." + sourcesHelp
	c := &folderCommand{}
	cmd.Flags().StringVar(&c.out, "out", "", "the `directory` to write to")
	addSources(cmd, &c.from, "from", "read the files at `SOURCE`, even if that has Go code")
	if cmd.Name() == "jsonschema" {
		// It leaves other groups alone.
		addCheck(cmd, &c.check, nil)
	} else {
		addCheck(cmd, &c.check, &c.prune)
	}
	c.session = newSession(env, cmd)
	return command{cmd, c.session, func(args []string) (int, error) {
		if c.out == "" {
			return 0, errors.New("--out must name the directory to write to")
		}
		c.start()
		return c.carryOut(plan(c, locate.Abs(c.Dir, c.out), args)), nil
	}}
}

// carryOut writes or checks a folder, unless there is an error, and returns the exit code.
func (c *folderCommand) carryOut(plan folder.Plan) int {
	if c.failed() {
		return exitTrouble
	}
	names := c.printer(nil)
	if !c.check && !c.prune {
		c.diags.Add(plan.Losses(names)...)
	}
	switch {
	case c.failed():
		return exitTrouble
	case c.warn(c.diags.Sorted()...):
		return exitFindings
	}
	var found []diag.Diagnostic
	var err error
	if c.check {
		var differences []output.Difference
		differences, err = output.Check(plan.Files)
		found = output.Outdated(c.Stdout, differences, names, withoutCheck)
	} else {
		err = output.Replace(plan.Dir, plan.Files, plan.Stale)
	}
	if err != nil {
		c.print(diag.Errorf(diag.Range{}, "write", "%v", err))
		return exitTrouble
	}
	for _, path := range plan.Stale {
		if c.check {
			found = append(found, output.StaleFile(names.Path(path)))
		} else {
			fmt.Fprintln(c.Stderr, "crdwright: deleted", diag.Printable(names.Path(path)))
		}
	}
	c.print(diag.Promoted(found)...)
	return min(len(found), exitFindings)
}
