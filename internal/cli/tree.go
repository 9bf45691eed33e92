package cli

import "github.com/spf13/cobra"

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
	t.root = t.bind(rootCommand(env, args))
	for _, c := range []command{
		checkCommand(env),
		completionCommand(env),
		diffCommand(env),
		docsCommand(env),
		explainCommand(env),
		generateCommand(env),
		initCommand(env),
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
			defer c.session.close()
		}
		t.code, err = c.run(args)
		if c.session != nil && c.session.warned {
			t.code = max(t.code, exitFindings)
		}
		return err
	}
	return c.Command
}
