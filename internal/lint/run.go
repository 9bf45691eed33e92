package lint

import (
	"bytes"
	"go/parser"
	"go/token"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/lint/rule"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/parallel"
	"github.com/crdwright/crdwright/internal/project"
)

// A Result is one run of the rules.
type Result struct {
	Input *rule.Input
	// Findings are sorted by position.
	Findings []diag.Diagnostic
	// Unmatched warns of the exclusions that match nothing.
	Unmatched []diag.Diagnostic
	// Unresolved holds an error for each type that the API uses and that cannot be found. No rule can check those.
	Unresolved []diag.Diagnostic
}

// Run runs the rules on a project, which must have been loaded with Options.
func (l *Linter) Run(p *project.Project) Result {
	in := rule.NewInput(p)
	var all diag.List
	parallel.Each(l.runs, func(run func(*rule.Input) []diag.Diagnostic) { all.Add(run(in)...) })
	var guarantees []string
	for _, g := range Groups() {
		if g.Guarantees {
			guarantees = append(guarantees, Names(g.Rules)...)
		}
	}
	result := Result{Input: in}
	used := map[*exclusion]bool{}
	var file fileFacts
	for _, d := range all.Sorted() {
		if d.Range.Source != file.source {
			file = l.factsOf(in, d.Range.Source)
		}
		line, _ := d.Range.Position()
		if file.generated {
			d.Edits = nil
		}
		if !l.excludes(d, used) && (!file.generated || slices.Contains(guarantees, d.Name)) &&
			!slices.ContainsFunc(file.silences, func(s silence) bool { return s.covers(line, d.Name) }) {
			result.Findings = append(result.Findings, d)
		}
	}
	result.Unmatched = l.unmatched(used, p.Roots)
	result.Unresolved = slices.DeleteFunc(unresolved(in), func(d diag.Diagnostic) bool { return l.excludes(d, used) })
	return result
}

type fileFacts struct {
	source    *diag.Source
	generated bool
	silences  []silence
}

func (l *Linter) factsOf(in *rule.Input, source *diag.Source) fileFacts {
	header, _ := parser.ParseFile(token.NewFileSet(), "", source.Text, parser.PackageClauseOnly|parser.ParseComments)
	facts := fileFacts{source: source, generated: isGenerated(header, l.settings.Generated)}
	if bytes.Contains(source.Text, []byte("nolint")) {
		facts.silences = silences(in.Syntax(source))
	}
	return facts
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
