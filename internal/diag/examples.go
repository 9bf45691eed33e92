package diag

import (
	_ "embed"
	"strings"
)

//go:embed examples.txt
var examples string

// An Example shows one finding, and says what to do about it.
type Example struct {
	// WayOut is one paragraph of Markdown.
	WayOut string
	// Text is a txtar archive: the parts of a module that cause the finding, and last the commands with the finding that they print.
	Text string
}

// ExampleOf returns the example of a finding or of a lint rule.
func ExampleOf(name string) (Example, bool) {
	_, entry, ok := strings.Cut(examples, "\n== "+name+"\n")
	entry, _, _ = strings.Cut(entry, "\n== ")
	wayOut, text, _ := strings.Cut(entry, "\n")
	return Example{wayOut, text}, ok
}

// A Section is the findings of one origin, under the heading that they have in a list.
type Section struct {
	Title string
	Names Names
}

// Sections returns all findings that are not rules of the linter.
func Sections() []Section {
	return []Section{
		{"Findings of the commands that write files", Generating}, {"Findings of validate", Validating}, {"Findings of verify", Verifying},
		{"Findings of diff", Changes}, {"Findings of settings", Settings}, {"Findings of a run that fails", Failures},
	}
}
