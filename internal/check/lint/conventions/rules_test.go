package conventions

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/check/lint/ruletest"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/testmod"
)

func TestFixtures(t *testing.T) { ruletest.Run(t, slices.Concat(Rules(), Additions())) }

func TestBadOptionsAreRefused(t *testing.T) {
	for _, c := range []struct{ rule, options, want string }{
		{"jsontags", `jsonTagRegex: "("`, "missing closing )"},
		{"conflictingmarkers", "conflicts: [{name: a, description: d, sets: [[x]]}]", "two or more sets"},
		{"conflictingmarkers", "conflicts: [{name: a, description: d, sets: [[x], [+x]]}]", "x is given twice"},
		{"dependenttags", "rules: [{identifier: x, type: All, dependsOn: []}]", "depends on nothing"},
		{"forbiddenmarkers", "markers: [{identifier: x}, {identifier: x}]", "x is given twice"},
		{"namingconventions", "conventions: [{name: a, violationMatcher: x, operation: Replacement, message: m}]", "must have a replacement"},
		{"preferredmarkers", "markers: [{preferredIdentifier: x, equivalentIdentifiers: [{identifier: x}]}]", "x is given twice"},
		{"uniquemarkers", "customMarkers: [{identifier: x}, {identifier: x}]", "x is given twice"},
	} {
		var problems diag.List
		options, _ := config.ParseDocument(&diag.Source{Path: "options.yaml", Text: []byte(c.options)}, &problems)
		rules := Rules()
		rules[slices.IndexFunc(rules, func(r *rule.Rule) bool { return r.Name == c.rule })].Configure(&problems, options)
		if got := problems.Sorted(); len(got) != 1 || !strings.Contains(got[0].Message, c.want) || !got[0].Range.IsValid() {
			t.Errorf("%s with %s: got %v, want one placed error with %q", c.rule, c.options, got, c.want)
		}
	}
}

// TestFixedFixturesCompile builds them as one module, since each run of the go command costs more than they do.
func TestFixedFixturesCompile(t *testing.T) {
	files := map[string]string{}
	for _, f := range ruletest.Read(t, "testdata/*.txtar") {
		folder := strings.TrimSuffix(filepath.Base(f.Path), ".txtar")
		for name, text := range f.Files {
			files[folder+"/"+name] = strings.ReplaceAll(cmp.Or(f.Fixed[name], text), testmod.Path, testmod.Path+"/"+folder)
		}
	}
	build := exec.CommandContext(t.Context(), "go", "build", "./...")
	build.Dir = testmod.FromFiles(t, files)
	if out, err := build.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, out)
	}
}
