package lint

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/fix"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/locate"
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
	// Changes are those that unsafe fixes have made, and Withheld warns of each that was left out for the bug that it makes.
	Changes  fix.Changes
	Withheld []diag.Diagnostic
}

// Repair applies the safe fixes until none is left, and then, if unsafe is set, all others that make no new bug.
func (l *Linter) Repair(p *project.Project, baseline Baseline, unsafe bool) (Repair, error) {
	f := fixer{l, baseline}
	r := Repair{Result: l.Run(p).Without(baseline), Texts: map[string][]byte{}}
	if len(r.Unresolved) > 0 {
		return r, nil
	}
	r, err := f.untilStable(r, safeFixes)
	if err != nil || !unsafe {
		return r, err
	}
	return f.unsafely(r)
}

// A fixer lints and fixes in turn.
type fixer struct {
	*Linter
	baseline Baseline
}

// untilStable goes on from r until the fixes that choose returns change nothing.
func (f fixer) untilStable(r Repair, choose func(Result) []diag.Diagnostic) (Repair, error) {
	r.Texts = maps.Clone(r.Texts)
	for range maxRounds {
		texts, err := fix.Apply(choose(r.Result))
		if err != nil || len(texts) == 0 {
			return r, err
		}
		maps.Copy(r.Texts, texts)
		var problems diag.List
		p := r.Project.WithOverlay(texts, &problems)
		if problems.HasErrors() {
			return r, errors.New(problems.Sorted()[0].Message)
		}
		r.Result = f.Run(p).Without(f.baseline)
		if len(r.Unresolved) > 0 {
			return r, fmt.Errorf("the fixes would break %s: %s", r.Unresolved[0].Range, r.Unresolved[0].Message)
		}
	}
	var names []string
	for _, d := range choose(r.Result) {
		names = append(names, d.Name)
	}
	slices.Sort(names)
	return r, fmt.Errorf("the fixes of %s are undone by another rule; change the options of one, or choose with --only", strings.Join(slices.Compact(names), ", "))
}

// Fixable returns the findings that have a fix. One that is part of a fix which the user has turned down has none.
func (r Result) Fixable() []diag.Diagnostic {
	declined := map[diag.Edit]bool{}
	for _, d := range r.dropped {
		for _, e := range d.Edits {
			declined[e] = fix.ChangesCode(d)
		}
	}
	var first, rest []diag.Diagnostic
	for _, d := range r.Findings {
		switch {
		case !canEdit(d) || slices.ContainsFunc(d.Edits, func(e diag.Edit) bool { return declined[e] }):
		// Of two fixes that collide the earlier counts, and another rule might delete the marker that this one moves.
		case d.Name == fix.MarkerScope:
			first = append(first, d)
		default:
			rest = append(rest, d)
		}
	}
	return append(first, rest...)
}

// safeFixes returns the safe fixes of one round. While the generator refuses a marker there is no API to compare, so those come first.
func safeFixes(r Result) []diag.Diagnostic {
	if corrections := fix.Corrections(r.Project, r.Input, r.Fixable()); len(corrections) > 0 {
		return corrections
	}
	return fix.Safe(r.Project, r.Input, r.Fixable())
}

// Safe returns the findings whose fixes are safe, for a driver that makes only one round.
func (r Result) Safe() []diag.Diagnostic {
	others := slices.DeleteFunc(r.Fixable(), fix.CorrectsRefusal)
	return append(fix.Corrections(r.Project, r.Input, r.Fixable()), fix.Safe(r.Project, r.Input, others)...)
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
