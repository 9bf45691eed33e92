package lint

import (
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/accept"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/golang/outline"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// A run is a rule with its options.
type run func(*rule.Input) []diag.Diagnostic

// A Result is one run of the rules.
type Result struct {
	Project *project.Project
	Input   *rule.Input
	// Findings are sorted by position. dropped are those that are excluded, accepted or in the baseline.
	Findings, dropped []diag.Diagnostic
	// Silenced holds the findings that only a nolint comment or an accept entry has dropped.
	Silenced []diag.Diagnostic
	// UnusedExclusions and UnusedAccepts warn of the entries that match nothing.
	UnusedExclusions, UnusedAccepts []diag.Diagnostic
	// Unresolved holds an error for each type that the API uses and that cannot be found. No rule can check those.
	Unresolved []diag.Diagnostic
}

// Run runs the rules on each variant of a project, which must have been loaded with Options.
func (l *Linter) Run(p *project.Project) Result {
	names, variants := p.Variants()
	results := parallel.Map(variants, l.runVariant)
	merged := results[0]
	findings := [][]diag.Diagnostic{merged.Findings}
	for _, r := range results[1:] {
		findings = append(findings, r.Findings)
		merged.dropped, merged.Silenced = append(merged.dropped, r.dropped...), append(merged.Silenced, r.Silenced...)
		merged.UnusedExclusions, merged.UnusedAccepts = diag.Shared(merged.UnusedExclusions, r.UnusedExclusions), diag.Shared(merged.UnusedAccepts, r.UnusedAccepts)
		merged.Unresolved = new(diag.Group).Add(merged.Unresolved...).Add(r.Unresolved...).Sorted()
	}
	merged.Project = p
	if len(results) > 1 {
		merged.Findings = new(diag.Group).Add(diag.AcrossVariants(names, findings)...).Sorted()
	}
	return merged
}

// editsCondition reports whether an edit touches a line with a marker that depends on a gate. No rule knows how to rewrite those.
func editsCondition(e diag.Edit) bool {
	line, _ := e.Range.Position()
	text := e.Range.Text() + string(e.Range.Source.Line(line))
	return strings.Contains(text, "+"+marker.IfEnabled.Name) || strings.Contains(text, "+"+marker.IfDisabled.Name)
}

func (l *Linter) runVariant(p *project.Project) Result {
	in := rule.NewInput(p)
	var all diag.List
	parallel.Each(l.runs, func(run run) { all.Add(run(in)...) })
	guarantees := GeneratorNames()
	result := Result{Project: p, Input: in}
	findings := all.Sorted()
	excluder, accepted := l.excluder(in, findings), accept.New(p.Config, p.Dir)
	var file fileFacts
	for _, d := range findings {
		if d.Range.Source != file.source {
			file = l.factsOf(d.Range.Source)
		}
		if file.generated || slices.ContainsFunc(d.Edits, editsCondition) {
			d.Edits = nil
		}
		excluded := excluder.excludes(d) || file.generated && !slices.Contains(guarantees, d.Name)
		switch silenced := accepted.Accepts(d) || !isBug(d.Name) && slices.ContainsFunc(in.Nolints(d.Range), silencesConventions); {
		case excluded:
			result.dropped = append(result.dropped, d)
		case silenced:
			result.dropped, result.Silenced = append(result.dropped, d), append(result.Silenced, d)
		default:
			result.Findings = append(result.Findings, d)
		}
	}
	result.UnusedExclusions = excluder.unmatched()
	result.UnusedAccepts = accepted.Unmatched(accept.Scope{Names: Names(l.Rules), Roots: p.Roots, Whole: p.IsWhole})
	result.Unresolved = slices.DeleteFunc(unresolved(in), excluder.excludes)
	return result
}

// Saw reports whether the run had a finding of the same name and place, even one that it has dropped.
func (r Result) Saw(d diag.Diagnostic) bool {
	isSame := func(f diag.Diagnostic) bool {
		return f.Name == d.Name && f.Range.Start == d.Range.Start && f.Range.Path() == d.Range.Path()
	}
	return slices.ContainsFunc(r.Findings, isSame) || slices.ContainsFunc(r.dropped, isSame)
}

type fileFacts struct {
	source    *diag.Source
	generated bool
}

func (l *Linter) factsOf(source *diag.Source) fileFacts {
	header, _ := parser.ParseFile(token.NewFileSet(), "", source.Text, parser.PackageClauseOnly|parser.ParseComments)
	return fileFacts{source: source, generated: isGenerated(header, l.settings.Generated)}
}

// silencesConventions reports whether a comment is for all linters or for kube-api-linter.
// It was then not written with a bug in mind, and the generators do not heed it either.
func silencesConventions(n outline.Nolint) bool {
	return n.Names == nil || slices.Contains(n.Names, "all") || slices.Contains(n.Names, peerName)
}

func unresolved(in *rule.Input) []diag.Diagnostic {
	var problems diag.List
	var visit func(t *model.Type)
	visit = func(t *model.Type) {
		if t == nil {
			return
		}
		if t.Kind == model.Invalid {
			problems.Add(*t.Problem)
		}
		for _, part := range append([]*model.Type{t.Key, t.Elem}, t.Args...) {
			visit(part)
		}
	}
	for _, d := range in.Types {
		visit(d.Type())
	}
	for _, f := range in.Fields {
		if f.Role() != model.Ignored && !in.Field(f).Markers.Has(marker.Schemaless) {
			visit(f.Type())
		}
	}
	return problems.Sorted()
}
