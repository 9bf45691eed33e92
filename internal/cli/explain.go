package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

func explainCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "explain [FINDING | MARKER]",
		Short: "say what a finding, a lint rule or a marker means",
		Long: `Says what a finding or a lint rule means, with an example and what to do about it.
For a marker, it says where that may be written and what it does.
A marker may be named by its last part, as in MaxItems. Without a name, it lists the rules and the findings.`,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return findingNames(), cobra.ShellCompDirectiveNoFileComp
		},
	}
	return command{cmd, nil, func(args []string) (int, error) { return explain(env, args), nil }}
}

func explain(env Env, args []string) int {
	switch {
	case len(args) == 0:
		listRules(env)
		return 0
	case len(args) > 1:
		env.print(usageError("explain takes one finding or marker").WithHint("quote a marker that holds spaces"))
		return exitTrouble
	}
	rules := lint.Rules()
	if i := slices.Index(lint.Names(rules), args[0]); i >= 0 {
		fmt.Fprintf(env.Stdout, "%s: %s", args[0], lint.Explain(rules[i]))
		printExample(env.Stdout, args[0])
		return 0
	}
	if n, ok := diag.Describe(args[0]); ok {
		fmt.Fprintln(env.Stdout, strings.TrimSpace(n.Name+": "+n.Summary+"\n\n"+n.Reason))
		printExample(env.Stdout, args[0])
		return 0
	}
	names := findingNames()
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
	env.print(usageError("%q is neither a finding nor a marker", args[0]).
		WithHint(`"crdwright explain" lists the findings, and "crdwright -w" the markers`).OrNearest(args[0], names))
	return exitTrouble
}

// printExample prints the example of a finding as an indented block, and then its way out.
func printExample(w io.Writer, name string) {
	example, ok := diag.ExampleOf(name)
	if !ok {
		return
	}
	fmt.Fprint(w, "\nExample, for a kind Widget in api/v1:\n\n")
	for line := range strings.Lines(example.Text) {
		fmt.Fprintln(w, strings.TrimRight("    "+line, " \n"))
	}
	fmt.Fprintf(w, "\nWhat to do: %s\n", example.WayOut)
}

func findingNames() []string {
	return slices.Concat(lint.Names(lint.Rules()), diag.Acceptable().List(), diag.Failures.List())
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
	for _, section := range diag.Sections() {
		fmt.Fprintf(env.Stdout, "%s:\n", section.Title)
		for _, n := range section.Names {
			fmt.Fprintf(env.Stdout, "  %-22s %s\n", n.Name, n.Summary)
		}
	}
}
