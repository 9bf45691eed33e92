package docs_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/output/plan"
)

const commandsIntro = `# Commands

<!-- Generated from the output of --help by "go test ./docs -update". -->

This page has the help of each command, and the arguments of each generator. [Input and output](input-and-output.md) says what all commands share.
`

func TestCommandReference(t *testing.T) {
	var page strings.Builder
	page.WriteString(commandsIntro)
	root, _, _ := strings.Cut(run(".", "--help"), "\nUse \"crdwright [command]")
	fmt.Fprintf(&page, "\n## crdwright\n\n```\n%s```\n", root)
	_, list, _ := strings.Cut(root, "Available Commands:\n")
	commands := regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(list, -1)
	if len(commands) == 0 {
		t.Fatalf("the help lists no command:\n%s", root)
	}
	for _, command := range commands {
		if name := command[1]; name != "help" {
			fmt.Fprintf(&page, "\n## crdwright %s\n\n```\n%s```\n", name, run(".", name, "--help"))
		}
	}
	page.WriteString("\n## Generators\n\nWrite arguments after a colon, as in `crd:maxDescLen=0,floats=allow`. " +
		"[Generators](generators.md) describes the output.\n")
	for _, g := range plan.Generators {
		fmt.Fprintf(&page, "\n### %s\n\n%s\n\n| Argument | Meaning |\n|---|---|\n", g.Option.Name, g.Option.Help)
		for _, a := range g.Option.Args {
			page.WriteString(argumentRow(a))
		}
	}
	page.WriteString("\n## Output rules\n\n`output:RULE` is for all generators, and `output:GENERATOR:RULE` for one. " +
		"Without a rule, manifests go to `config/GENERATOR`, and Go code goes beside its package.\n\n| Rule | Effect |\n|---|---|\n")
	for _, rule := range plan.OutputRules {
		fmt.Fprintf(&page, "| `output:%s` | %s |\n", rule.Syntax(), rule.Help)
	}
	checkPage(t, "reference/commands.md", page.String())
}

func argumentRow(a marker.Arg) string {
	required := ", required"
	if a.Optional {
		required = ""
	}
	return fmt.Sprintf("| `%s` (%s%s) | %s |\n", a.Name, a.Type, required, cell.Replace(a.Help))
}
