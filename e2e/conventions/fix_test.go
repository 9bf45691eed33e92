package conventions

import (
	"go/format"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestFixesOnTheCorpusCompileAndSettle(t *testing.T) {
	for _, api := range corpus() {
		t.Run(api.Name, func(t *testing.T) {
			dir := api.Editable(t)
			ours := harness.NewLinters(t, dir, allRules(t), api.Packages(t)).Ours
			original, before := harness.ReadFiles(t, dir), len(lint(t, ours))
			after := len(lint(t, ours.With("--fix")))
			if t.Logf("%d findings before the fixes, %d after", before, after); after >= before {
				t.Error("the fixes settle nothing")
			}
			fixed := harness.ReadFiles(t, dir)
			for name, text := range fixed {
				if text == original[name] {
					continue
				}
				if tidy, err := format.Source([]byte(text)); err != nil || string(tidy) != text {
					t.Errorf("%s is not as gofmt leaves it (%v)", name, err)
				}
			}
			harness.Go.In(dir, "build").With(api.Packages(t)...).MustRun(t)
			lint(t, ours.With("--fix"))
			if diff := harness.Diff(fixed, harness.ReadFiles(t, dir)); diff != "" {
				t.Errorf("a second run changed more:\n%s", diff)
			}
		})
	}
}
