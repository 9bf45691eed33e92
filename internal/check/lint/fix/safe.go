package fix

import (
	"bytes"
	"go/scanner"
	"go/token"
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project"
)

// MarkerScope names the rule whose fixes move markers.
const MarkerScope = "markerscope"

// CorrectsRefusal reports whether a fix corrects a marker that the generator refuses. There is then no CRD that it could change.
func CorrectsRefusal(d diag.Diagnostic) bool {
	return d.Name == MarkerScope && d.Severity == diag.Error
}

// Safe returns those of the findings whose fixes, applied together, leave the program and the API as they are.
//
// No rule is taken at its word. Say that one field has three fixes: a "*", +required and a new first word of its comment.
//
//  1. The "*" changes the tokens of the program, and is out.
//  2. The others are applied in memory, and the snapshots compared. The field's differs, so both are suspects.
//  3. Suspects are tried in batches, with one fix for each field. Only the batch with +required changes this one.
//  4. What is left is tried together once more, and bisected if the API still differs.
func Safe(p *project.Project, in *rule.Input, findings []diag.Diagnostic) []diag.Diagnostic {
	t := dryRun{project: p, in: in, findings: findings}
	var candidates []int
	for i, d := range findings {
		if len(d.Edits) > 0 && !ChangesCode(d) {
			candidates = append(candidates, i)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	t.before = Take(p, in.Types)
	unsafe := t.blame(candidates)
	candidates = slices.DeleteFunc(candidates, func(i int) bool { return unsafe[i] || t.forestalls(i, unsafe) })
	return t.pick(Admit(candidates, func(some []int) (map[int]bool, bool) {
		_, same := t.try(some)
		return nil, same
	}))
}

// A dryRun applies some of the findings' fixes, named by their indices.
type dryRun struct {
	project  *project.Project
	in       *rule.Input
	findings []diag.Diagnostic
	before   *Snapshot
}

func (t *dryRun) pick(indices []int) []diag.Diagnostic {
	picked := make([]diag.Diagnostic, len(indices))
	for n, i := range indices {
		picked[n] = t.findings[i]
	}
	return picked
}

func (t *dryRun) try(indices []int) (changed map[Subject]bool, same bool) {
	after := t.after(t.pick(indices))
	if after == nil {
		return nil, false
	}
	return t.before.compare(after)
}

// after returns the snapshot that some fixes lead to, or nil if the source no longer loads.
func (t *dryRun) after(findings []diag.Diagnostic) *Snapshot {
	texts, err := Apply(findings)
	var problems diag.List
	fixed := t.project.WithOverlay(texts, &problems)
	if err != nil || problems.HasErrors() {
		return nil
	}
	return Take(fixed, t.in.Types)
}

// Corrections returns those of the findings whose fixes correct a marker that the generator refuses, and add no other error.
func Corrections(p *project.Project, in *rule.Input, findings []diag.Diagnostic) []diag.Diagnostic {
	t := dryRun{project: p, in: in, findings: findings}
	var candidates []int
	for i, d := range findings {
		if CorrectsRefusal(d) {
			candidates = append(candidates, i)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	t.before = Take(p, in.Types)
	return t.pick(Admit(candidates, func(some []int) (map[int]bool, bool) {
		after := t.after(t.pick(some))
		return nil, after != nil && !t.before.gainsError(after)
	}))
}

func (t *dryRun) subjects(i int) (subjects []Subject) {
	for _, e := range t.findings[i].Edits {
		subjects = append(subjects, SubjectAt(t.in, e.Range))
	}
	return subjects
}

// blame returns the fixes that, by themselves, change a subject which they edit.
func (t *dryRun) blame(candidates []int) map[int]bool {
	changed, _ := t.try(candidates)
	// A type's markers show in its fields too, so the two are tried apart.
	type batchKey struct {
		onField bool
		turn    int
	}
	batches, turns := map[batchKey][]int{}, map[Subject]int{}
	applied := compatible(t.pick(candidates))
	for n, i := range candidates {
		subjects := t.subjects(i)
		if applied[n] && !slices.ContainsFunc(subjects, func(s Subject) bool { return changed[s] }) {
			continue
		}
		key := batchKey{onField: !slices.ContainsFunc(subjects, func(s Subject) bool { return s.Field == 0 })}
		for _, s := range subjects {
			key.turn = max(key.turn, turns[s])
		}
		for _, s := range subjects {
			turns[s] = key.turn + 1
		}
		batches[key] = append(batches[key], i)
	}
	unsafe := map[int]bool{}
	for _, batch := range batches {
		changed, _ := t.try(batch)
		for _, i := range batch {
			if slices.ContainsFunc(t.subjects(i), func(s Subject) bool { return changed[s] }) {
				unsafe[i] = true
			}
		}
	}
	return unsafe
}

// forestalls reports whether a fix would delete a marker that an unsafe fix moves, or take the place to which it moves.
func (t *dryRun) forestalls(i int, unsafe map[int]bool) bool {
	for other := range unsafe {
		if move := t.findings[other]; move.Name == MarkerScope && slices.ContainsFunc(t.findings[i].Edits, func(e diag.Edit) bool {
			return slices.ContainsFunc(move.Edits, func(m diag.Edit) bool { return e.Range.Source == m.Range.Source && overlap(e.Range, m.Range) })
		}) {
			return true
		}
	}
	return false
}

// ChangesCode reports whether a finding's edits touch more than comments.
func ChangesCode(d diag.Diagnostic) bool {
	return slices.ContainsFunc(d.Edits, func(e diag.Edit) bool {
		text := e.Range.Source.Text
		start := bytes.LastIndexByte(text[:e.Range.Start], '\n') + 1
		rest, _, _ := bytes.Cut(text[e.Range.End:], []byte("\n"))
		before, after := string(text[start:e.Range.Start]), string(rest)
		return !slices.Equal(tokens(before+e.Range.Text()+after), tokens(before+e.NewText+after))
	})
}

// tokens returns those of some lines, without comments.
func tokens(text string) (all []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	for {
		switch _, kind, literal := s.Scan(); kind {
		case token.EOF:
			return all
		case token.SEMICOLON:
		default:
			all = append(all, kind.String()+literal)
		}
	}
}
