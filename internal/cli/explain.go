package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

func explainCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "explain [RULE | MARKER]",
		Short: "say what a lint rule or a marker does",
		Long: `Says what a lint rule asks for and why, or where a marker may be written and what it does.
A marker may be named by its last part, as in MaxItems. Without a name, it lists the rules.`,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return lint.Names(lint.Rules()), cobra.ShellCompDirectiveNoFileComp
		},
	}
	return command{cmd, func(args []string) (int, error) { return explain(env, args), nil }, exitTrouble}
}

func explain(env Env, args []string) int {
	switch {
	case len(args) == 0:
		listRules(env)
		return 0
	case len(args) > 1:
		env.print(usageError("explain takes one rule or marker").WithHint("quote a marker that holds spaces"))
		return exitTrouble
	}
	rules := lint.Rules()
	names := lint.Names(rules)
	if i := slices.Index(names, args[0]); i >= 0 {
		fmt.Fprintf(env.Stdout, "%s: %s", args[0], lint.Explain(rules[i]))
		return 0
	}
	defs := findMarkers(strings.TrimLeft(args[0], "/ +"))
	for i, d := range defs {
		if i > 0 {
			fmt.Fprintln(env.Stdout)
		}
		fmt.Fprintf(env.Stdout, "+%s\n      %s\n      On: %s.\n", d.Syntax(), d.Help, strings.Join(d.Scope.Names(), ", "))
		printDetails(env.Stdout, d, jsonLevel-1)
	}
	if len(defs) > 0 {
		return 0
	}
	for _, d := range marker.Builtin.Defs() {
		names = append(names, d.Name, d.Short())
	}
	problem := usageError("%q is neither a rule nor a marker", args[0]).WithHint(`"crdwright explain" lists the rules, and "crdwright -w" the markers`)
	if near, _ := diag.Nearest(args[0], names, min(len(args[0])/2, 3)); near != "" {
		problem = problem.WithHint("did you mean %s?", near)
	}
	env.print(problem)
	return exitTrouble
}

// findMarkers returns the marker that a text names, or else those whose names end with it.
func findMarkers(text string) []*marker.Def {
	if d := marker.Builtin.Parse(text, diag.Range{}).Def; d != nil {
		return []*marker.Def{d}
	}
	return slices.DeleteFunc(slices.Clone(marker.Builtin.Defs()), func(d *marker.Def) bool {
		return !strings.HasSuffix(strings.ToLower(":"+d.Name), ":"+strings.ToLower(text))
	})
}

func listRules(env Env) {
	for _, g := range lint.Groups() {
		fmt.Fprintf(env.Stdout, "%s:\n", g.Title)
		for _, r := range g.Rules {
			state := "off"
			if r.Default {
				state = "on"
			}
			fmt.Fprintf(env.Stdout, "  %-22s %-3s %-10s %s\n", r.Name, state, r.Category(), r.Summary)
		}
	}
}
