package lint

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/lint/fix"
	"github.com/crdwright/crdwright/internal/locate"
	"github.com/crdwright/crdwright/internal/project"
)

// maxRounds bounds fixes that give rise to other fixes.
const maxRounds = 20

// A Repair is the outcome of fixing, in memory.
type Repair struct {
	// Result is what the rules still find.
	Result
	// Texts holds the new text of each changed file, by path.
	Texts map[string][]byte
	// Withheld holds the compiler's errors that kept some fixes out.
	Withheld []string
}

// Repair applies fixes until none is left. Unless unsafe is set, it leaves out those with
// which the module would no longer compile, as when code uses a field that is to become a pointer.
func (l *Linter) Repair(p *project.Project, baseline Baseline, unsafe bool) (Repair, error) {
	var withheld []string
	var blamed []string
	for attempt := 0; ; attempt++ {
		changesCode := false
		r, err := l.fixUntilStable(p, func(result Result) []diag.Diagnostic {
			return slices.DeleteFunc(slices.Clone(result.Without(baseline).Findings), func(d diag.Diagnostic) bool {
				if !canEdit(d) || !fix.ChangesCode(d) {
					return !canEdit(d)
				}
				// After two attempts to tell which of them break the build, all are left out.
				skip := attempt > 2 || slices.Contains(blamed, fix.LastName(result.Input.Subject(d.Range)))
				changesCode = changesCode || !skip
				return skip
			})
		})
		r.Result, r.Withheld = r.Without(baseline), withheld
		if err != nil || unsafe || !changesCode {
			return r, err
		}
		var modules []string
		for path := range r.Texts {
			modules = append(modules, locate.ModuleRoot(filepath.Dir(path)))
		}
		slices.Sort(modules)
		broken, err := fix.Compile(slices.Compact(modules), r.Texts, p.CompileTags())
		if err != nil || len(broken) == 0 {
			return r, err
		}
		for _, b := range broken {
			withheld, blamed = append(withheld, b.Message), append(blamed, b.Names...)
		}
	}
}

// canEdit reports whether a finding has edits, and none is in a copy of a dependency.
func canEdit(d diag.Diagnostic) bool {
	return len(d.Edits) > 0 && !slices.ContainsFunc(d.Edits, func(e diag.Edit) bool {
		path := e.Range.Path()
		info, err := os.Stat(path)
		// The module cache holds read-only files in folders named "module@version".
		cached := err == nil && info.Mode().Perm()&0o200 == 0 && strings.Contains(path, "@v")
		return cached || filepath.Base(locate.Above(filepath.Dir(path), "modules.txt")) == "vendor"
	})
}

// fixUntilStable lints and fixes in turn, until the fixes that choose returns change nothing.
func (l *Linter) fixUntilStable(p *project.Project, choose func(Result) []diag.Diagnostic) (Repair, error) {
	r := Repair{Texts: map[string][]byte{}}
	for range maxRounds {
		if r.Result = l.Run(p); len(r.Unresolved) > 0 {
			if len(r.Texts) == 0 {
				return r, nil
			}
			return r, fmt.Errorf("the fixes would break %s: %s", r.Unresolved[0].Range, r.Unresolved[0].Message)
		}
		texts, err := fix.Apply(choose(r.Result))
		if err != nil || len(texts) == 0 {
			return r, err
		}
		maps.Copy(r.Texts, texts)
		var problems diag.List
		if p = p.WithOverlay(r.Texts, &problems); problems.HasErrors() {
			return r, errors.New(problems.Sorted()[0].Message)
		}
	}
	var names []string
	for _, d := range choose(r.Result) {
		names = append(names, d.Name)
	}
	slices.Sort(names)
	return r, fmt.Errorf("the fixes of %s are undone by another rule; change the options of one, or choose with --only", strings.Join(slices.Compact(names), ", "))
}
