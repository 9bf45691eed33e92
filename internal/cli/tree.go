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
	// session is nil for a command that reads nothing.
	session *session
	// run returns an exit code, or an error if the command line is wrong.
	run func(args []string) (int, error)
}

// A tree is all commands, for one run. Its root runs the generators.
type tree struct {
	root *cobra.Command
	code int
}

func newTree(env Env, args []string) *tree {
	t := &tree{}
	t.root = t.bind(generateCommand(env, args))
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
		versionCommand(env),
	} {
		t.root.AddCommand(t.bind(c))
	}
	t.root.SilenceErrors, t.root.SilenceUsage = true, true
	// Given nil, cobra would read the process's arguments.
	t.root.SetArgs(append([]string{}, args...))
	t.root.SetOut(env.Stdout)
	t.root.SetErr(env.Stderr)
	return t
}

func (t *tree) bind(c command) *cobra.Command {
	c.Args, c.DisableFlagsInUseLine, c.Flags().SortFlags = cobra.ArbitraryArgs, true, false
	c.RunE = func(_ *cobra.Command, args []string) (err error) {
		if c.session != nil {
			defer c.session.inputs.Close()
		}
		t.code, err = c.run(args)
		if c.session != nil && c.session.warned {
			t.code = max(t.code, exitFindings)
		}
		return err
	}
	return c.Command
}
