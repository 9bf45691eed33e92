package lint

import (
	"maps"
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint/fix"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/parallel"
)

// A bugKey tells a bug from others before and after the fixes.
type bugKey struct {
	fix.Subject
	rule string
}

// newBugs runs every rule for bugs, enabled or not, and returns what they find beyond the known counts.
func (l *Linter) newBugs(in *rule.Input, known map[bugKey]int) []diag.Diagnostic {
	left := map[bugKey]int{}
	maps.Copy(left, known)
	return slices.DeleteFunc(slices.Concat(parallel.Map(l.bugRuns, func(run run) []diag.Diagnostic { return run(in) })...), func(d diag.Diagnostic) bool {
		key := bugKey{fix.SubjectAt(in, d.Range), d.Name}
		left[key]--
		return left[key] >= 0
	})
}

// unsafely applies all fixes of each subject, or none of them if that would make a new bug.
func (f fixer) unsafely(r Repair) (Repair, error) {
	start, known := r.Result, map[bugKey]int{}
	for _, d := range f.newBugs(r.Input, nil) {
		known[bugKey{fix.SubjectAt(r.Input, d.Range), d.Name}]++
	}
	// withheld holds the bug that the fixes of a subject make.
	withheld := map[fix.Subject]diag.Diagnostic{}
	for range maxRounds {
		subjects := r.subjectsToFix(withheld)
		next, err := f.admit(r, subjects, known, withheld)
		if err != nil {
			return r, err
		}
		if next.Input == r.Input {
			break
		}
		r = next
	}
	r.Changes = fix.Take(start.Project, start.Input.Types).Changes(fix.Take(r.Project, start.Input.Types))
	for _, d := range r.Fixable() {
		subject := fix.SubjectAt(r.Input, d.Range)
		if bug, ok := withheld[subject]; ok {
			r.Withheld = append(r.Withheld, diag.Warnf(d.Range, "unsafefix", "the fixes of %s are left out, because they would make a bug: %s: %s",
				r.Input.Subject(d.Range), bug.Name, bug.Message))
			delete(withheld, subject)
		}
	}
	return r, nil
}

func (r Result) subjectsToFix(withheld map[fix.Subject]diag.Diagnostic) (subjects []fix.Subject) {
	seen := map[fix.Subject]bool{}
	for _, d := range r.Fixable() {
		s := fix.SubjectAt(r.Input, d.Range)
		if _, skip := withheld[s]; !skip && !seen[s] {
			seen[s], subjects = true, append(subjects, s)
		}
	}
	return subjects
}

// admit fixes as many of the subjects as make no bug besides the known ones, and adds the others to withheld.
func (f fixer) admit(from Repair, subjects []fix.Subject, known map[bugKey]int, withheld map[fix.Subject]diag.Diagnostic) (fixed Repair, failure error) {
	fixed = from
	admitted := fix.Admit(subjects, func(some []fix.Subject) (culprits map[fix.Subject]bool, ok bool) {
		allowed := map[fix.Subject]bool{}
		for _, s := range some {
			allowed[s] = true
		}
		r, err := f.untilStable(from, func(r Result) []diag.Diagnostic {
			return slices.DeleteFunc(r.Fixable(), func(d diag.Diagnostic) bool { return !allowed[fix.SubjectAt(r.Input, d.Range)] })
		})
		if err != nil {
			// Blaming all ends the search.
			failure = err
			return allowed, false
		}
		made := f.newBugs(r.Input, known)
		culprits = map[fix.Subject]bool{}
		for _, d := range made {
			// A bug at no subject that was fixed is traced by bisection, which ends with its cause as the last one.
			withheld[some[len(some)-1]] = d
		}
		for _, d := range made {
			s := fix.SubjectAt(r.Input, d.Range)
			culprits[s] = true
			if allowed[s] {
				withheld[s] = d
			}
		}
		if len(culprits) == 0 {
			fixed = r
		}
		return culprits, len(culprits) == 0
	})
	for _, s := range admitted {
		delete(withheld, s)
	}
	return fixed, failure
}
