package cli

import (
	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/applyconfig"
	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/gen/deepcopy"
	"github.com/crdwright/crdwright/internal/gen/rbac"
	"github.com/crdwright/crdwright/internal/gen/schemapatch"
	"github.com/crdwright/crdwright/internal/gen/webhook"
)

// generators lists every generator.
var generators = []gen.Generator{
	crd.Generator,
	rbac.Generator,
	schemapatch.Generator,
	webhook.Generator,
	deepcopy.Generator,
	applyconfig.Generator,
}

// A command is one node of the command tree.
type command struct {
	*cobra.Command
	// run returns an exit code, or an error if the command line is wrong.
	run func(args []string) (int, error)
	// failureCode is the exit code for that error, and for a failed write to standard output.
	failureCode int
}

// A tree is all commands, for one run. Its root runs the generators.
type tree struct {
	root         *cobra.Command
	failureCodes map[*cobra.Command]int
	code         int
}

func newTree(env Env) *tree {
	t := &tree{failureCodes: map[*cobra.Command]int{}}
	t.root = t.bind(generateCommand(env))
	for _, c := range []command{
		completionCommand(env),
		diffCommand(env),
		docsCommand(env),
		explainCommand(env),
		jsonSchemaCommand(env),
		lintCommand(env),
		openAPICommand(env),
		rustCommand(env),
		validateCommand(env),
		verifyCommand(env),
	} {
		t.root.AddCommand(t.bind(c))
	}
	t.root.SilenceErrors, t.root.SilenceUsage = true, true
	t.root.SetOut(env.Stdout)
	t.root.SetErr(env.Stderr)
	return t
}

func (t *tree) bind(c command) *cobra.Command {
	t.failureCodes[c.Command] = c.failureCode
	c.Args, c.DisableFlagsInUseLine, c.Flags().SortFlags = cobra.ArbitraryArgs, true, false
	c.RunE = func(_ *cobra.Command, args []string) (err error) {
		t.code, err = c.run(args)
		return err
	}
	return c.Command
}
