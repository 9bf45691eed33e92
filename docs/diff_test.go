package docs_test

import (
	"os"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/diag"
)

func TestDiffPageNamesEachFinding(t *testing.T) {
	page, err := os.ReadFile("diff.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range diag.Changes {
		if !strings.Contains(string(page), "`"+rule.Name+"`") {
			t.Errorf("diff.md does not describe %s", rule.Name)
		}
	}
}
