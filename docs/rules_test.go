package docs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/check/lint"
)

const rulesIntro = `# Rules

<!-- Generated from the rule table by "go test ./docs -update". -->

The rules of [~crdwright lint~](linting.md). ~crdwright explain RULE~ prints the same text.
`

func TestRuleReference(t *testing.T) {
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(rulesIntro, "~", "`"))
	for _, g := range lint.Groups() {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n", g.Title, g.About)
		for _, r := range g.Rules {
			fmt.Fprintf(&page, "\n### %s\n\n%s", r.Name, lint.Explain(r))
		}
	}
	checkPage(t, "rules.md", page.String())
}
