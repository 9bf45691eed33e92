package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// The scripts draw nearly every finding, and each shows its name as a tag.
func TestExplainKnowsEveryTag(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("testdata/*/*.txtar")
	tag, seen := regexp.MustCompile(`(?m)(?:error|warning|breaking|safe|undecided): .* \[([\w-]+)\]$`), map[string]bool{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range tag.FindAllSubmatch(text, -1) {
			name := string(match[1])
			if !seen[name] && runIn(".", nil, "explain", name).code != 0 {
				t.Errorf("explain does not know %s, of %s", name, path)
			}
			seen[name] = true
		}
	}
	if len(seen) < 50 {
		t.Errorf("only %d tags were found", len(seen))
	}
}
