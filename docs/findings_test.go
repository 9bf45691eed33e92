package docs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/diag"
)

const findingsIntro = `# Findings

<!-- Generated from the rule table, internal/diag/names.go and internal/diag/examples.txt by "go test ./docs -update". -->

A finding is one problem that crdwright reports. Its message ends with its name, such as ~[bounds]~, and ~crdwright explain NAME~ prints
its entry from this page. To live with a finding, [accept it](../guides/project.md#accept-a-finding). The first four sections are also the rules of
[~crdwright lint~](../guides/lint.md), and there each entry starts with what the rule requires.

[Guards](../explanation/guarantee.md#guards) and [ratcheting](../explanation/guarantee.md#stored-objects) are explained with the guarantee.
Each example is part of a module with the kind ~Widget~ in ~api/v1~. If it has a ~v2~, that is the storage version and the hub.
A line that starts with ~-~ is only in the last commit, and one with ~+~ only in the working tree.
`

func TestFindingReference(t *testing.T) {
	_, entries := readExamples(t)
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(findingsIntro, "~", "`"))
	entry := func(name, about string) {
		wayOut, example, _ := strings.Cut(entries[name], "\n")
		fmt.Fprintf(&page, "\n### %s\n\n%s\n\n```\n%s```\n\nWhat to do: %s\n", name, strings.TrimSpace(about), example, wayOut)
	}
	for _, g := range lint.Groups() {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n", g.Title, g.About)
		for _, r := range g.Rules {
			entry(r.Name, lint.Explain(r))
		}
	}
	for _, section := range diag.Sections() {
		fmt.Fprintf(&page, "\n## %s\n", section.Title)
		for _, n := range section.Names {
			entry(n.Name, n.Summary+" "+n.Reason)
		}
	}
	checkPage(t, "reference/findings.md", page.String())
}

func TestExplainPrintsTheExampleAndTheWayOut(t *testing.T) {
	for _, name := range findingNames() {
		example, ok := diag.ExampleOf(name)
		lines := strings.Split(strings.TrimSpace(example.Text), "\n")
		if out := run(".", "explain", name); !ok || !strings.Contains(out, example.WayOut) || !strings.Contains(out, lines[len(lines)-1]) {
			t.Errorf("explain %s prints\n%s", name, out)
		}
	}
}
