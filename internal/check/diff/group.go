package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crdwright/crdwright/internal/analysis/prove"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/kube"
)

// group returns the occurrences of each cause, apart by their waiver. The one with the shortest path comes first.
func (c *comparison) group(occurrences []*occurrence) (groups [][]*occurrence) {
	slices.SortStableFunc(occurrences, func(a, b *occurrence) int {
		return cmp.Or(len(a.trail.Path)-len(b.trail.Path), kube.CompareVersions(b.Version, a.Version), comparePlaces(a.Place, b.Place))
	})
	for _, group := range groupBy(occurrences, func(o *occurrence) string { return o.name + string(o.verdict) + o.cause }) {
		if group[0].verdict != Safe {
			c.waive(group)
		}
		groups = append(groups, groupBy(group, func(o *occurrence) string { return string(o.waiver) })...)
	}
	return groups
}

func groupBy(occurrences []*occurrence, key func(*occurrence) string) (groups [][]*occurrence) {
	index := map[string]int{}
	for _, o := range occurrences {
		k := key(o)
		if _, ok := index[k]; !ok {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], o)
	}
	return groups
}

// waive marks the occurrences of one cause that do not fail the run. An accept entry that names one of
// the cause's paths stands for all of them, but only within the kind and the version that it names.
func (c *comparison) waive(group []*occurrence) {
	var paths []string
	for _, o := range group {
		paths = append(paths, o.Path)
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	for _, o := range group {
		accepts := func(path string) bool {
			return c.Accepts(diag.Diagnostic{Range: o.at, Name: o.name, About: diag.About{Group: o.Group, Version: o.Version, Kind: o.Kind, Path: path}})
		}
		versions := o.versionNames
		if versions == nil {
			versions = []string{o.Version}
		}
		// No promise about a version helps a cluster that cannot be upgraded.
		onlyAlpha := !slices.Contains(o.affects, Upgrade) && !slices.ContainsFunc(versions, func(name string) bool { return !alphaVersion.MatchString(name) })
		if c.Accepts != nil && (accepts(o.Path) || slices.ContainsFunc(paths[:min(len(paths), maxSharedPaths)], accepts)) {
			o.waiver = Accepted
		} else if c.AlphaMayBreak && onlyAlpha {
			o.waiver = Alpha
		}
	}
}

// maxSharedPaths bounds the paths of a cause that are tried for each of its occurrences.
const maxSharedPaths = 256

const hintUndecided = "judge it yourself, and if it is safe, add an accept entry to crdwright.yaml"

// trailsPerCause is how many occurrences of a cause are searched for an example.
const trailsPerCause = 4

// conclude gives a cause its verdict. It returns two findings if the schemas around some occurrences make those safe.
func (c *comparison) conclude(group []*occurrence) []*Finding {
	first := group[0]
	if len(first.queries) == 0 {
		return []*Finding{newFinding(first, group)}
	}
	if f := exemplify(first, group, nil); f != nil {
		return []*Finding{f}
	}
	var findings []*Finding
	var open, harmless []*occurrence
	var partials [][]*prove.PartialValue
	for _, o := range group {
		if partial, proved := c.proveFromRoot(o); proved && o.verdict == Undecided {
			harmless = append(harmless, o)
		} else {
			open, partials = append(open, o), append(partials, partial)
		}
	}
	if harmless != nil {
		f := newFinding(harmless[0], harmless)
		f.Name, f.Verdict, f.Affects, f.Waiver = nameImplied, Safe, nil, ""
		f.Message += ", but the old schemas around it asked as much"
		findings = append(findings, f)
	}
	for i, o := range open[:min(len(open), trailsPerCause)] {
		if f := exemplify(o, open, partials[i]); f != nil {
			return append(findings, f)
		}
	}
	if open == nil {
		return findings
	}
	f := newFinding(open[0], open)
	if f.Verdict == Undecided {
		f.Hint = "no proof was found that this is safe, and no object that shows that it is not"
		if i := slices.IndexFunc(open[0].queries, func(t *exampleQuery) bool { return t.answer.Trouble != nil }); i >= 0 {
			f.Hint += fmt.Sprintf(": %v", open[0].queries[i].answer.Trouble)
		}
		f.Hint += "\n" + hintUndecided
	}
	return append(findings, f)
}

// proveFromRoot asks an occurrence's questions again, with all that the schemas on its path say. It returns a partial object for each query.
func (c *comparison) proveFromRoot(o *occurrence) (partials []*prove.PartialValue, proved bool) {
	proved = true
	for _, t := range o.queries {
		var answer prove.Answer
		if t.constraint != nil {
			root := o.trail.Pairs()[0]
			answer = c.prover.Prove(prove.Question{Old: root.Old, New: root.New, Path: o.trail.Path, Constraint: *t.constraint, Decoder: t.decoder})
		}
		partials, proved = append(partials, answer.Candidate), proved && answer.Proved
	}
	return partials, proved
}

func newFinding(o *occurrence, group []*occurrence) *Finding {
	f := &Finding{
		Name: o.name, Verdict: o.verdict, Affects: o.affects, Waiver: o.waiver, Place: o.Place, At: o.at,
		Message: o.message, Hint: o.hint, goField: o.goField,
	}
	for _, other := range group {
		f.Places = append(f.Places, other.Place)
	}
	return f
}

// exemplify returns a breaking finding with an example at one occurrence, or nil. partials may be nil.
func exemplify(o *occurrence, group []*occurrence, partials []*prove.PartialValue) *Finding {
	o.version.mu.Lock()
	defer o.version.mu.Unlock()
	for i, t := range o.queries {
		s, complete := o.version.searchFor(o.trail, t)
		var whole *prove.PartialValue
		if partials != nil {
			whole = partials[i]
		}
		e := s.find(o.trail, t, whole)
		if e == nil {
			continue
		}
		f := newFinding(o, group)
		f.Verdict, f.Example, f.OldExample = Breaking, complete(e.object), complete(e.stored)
		f.ViaStatus = o.version.old.HasStatus() && (f.Example["status"] != nil || f.OldExample["status"] != nil)
		if t.duplicate {
			f.Affects = narrowing
		}
		if e.stored == nil && t.pruned == nil && o.name != nameType && slices.Contains(f.Affects, Stored) && s.isRatcheted(e.object, o.trail) {
			isRule := t.constraint != nil && t.constraint.Keyword == prove.KeywordRules
			f.Ratchet, f.BlocksStatus = ratchetPath(o.trail), o.version.kind.blocksStatus(o.version.new, o.trail.Path, isRule)
		}
		return f
	}
	return nil
}
