// Package golangci is the linter of crdwright as a module plugin for golangci-lint v2.
//
// Importing it registers the linter as "crdwright", and as "kubeapilinter" so that a configuration
// for kube-api-linter works as it is. docs/guides/lint.md shows how to build and configure it.
package golangci

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/input"
)

// golangci-lint finds a plugin in no other way.
func init() {
	for _, name := range lint.LinterNames() {
		register.Plugin(name, func(settings any) (register.LinterPlugin, error) { return newPlugin(name, settings) })
	}
}

type plugin struct {
	name     string
	settings config.Node
	// runs holds a func() outcome for each folder and pattern.
	runs sync.Map
}

func newPlugin(name string, settings any) (*plugin, error) {
	text, err := json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	var diags diag.List
	p := &plugin{name: name}
	p.settings, _ = config.ParseDocument(&diag.Source{Text: text}, &diags)
	lint.New(lint.FromPlugin(name, p.settings, &config.File{}, &diags), lint.Selection{}, &diags)
	return p, asError(diags.Sorted())
}

// asError joins the diagnostics that are errors.
func asError(ds []diag.Diagnostic) error {
	var errs []error
	for _, d := range ds {
		if d.Severity == diag.Error && d.Range.Path() != "" {
			errs = append(errs, fmt.Errorf("%s: %s", d.Range, report.OneLine(d)))
		} else if d.Severity == diag.Error {
			errs = append(errs, errors.New(report.OneLine(d)))
		}
	}
	return errors.Join(errs...)
}

// GetLoadMode asks for types that go unused: only then does golangci-lint's cache notice a change in an import.
func (*plugin) GetLoadMode() string { return register.LoadModeTypesInfo }

func (p *plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	return []*analysis.Analyzer{{Name: p.name, Doc: "Checks Kubernetes API types and their markers.", Run: p.run}}, nil
}

type outcome struct {
	roots    []*model.Package
	findings []diag.Diagnostic
	err      error
}

// lint runs the rules once for each set of packages.
func (p *plugin) lint(dir, pattern string) outcome {
	once, _ := p.runs.LoadOrStore([2]string{dir, pattern}, sync.OnceValue(func() outcome {
		var diags diag.List
		file := config.Load(config.Find(dir), &diags)
		settings := lint.FromFile(file)
		if len(p.settings.Entries()) > 0 {
			settings = lint.FromPlugin(p.name, p.settings, file, &diags)
			// golangci-lint has a setting of its own for generated files.
			settings.Generated = "disable"
		}
		settings.BuildTags = buildTags(dir)
		linter := lint.New(settings, lint.Selection{}, &diags)
		options := project.Options{Dir: dir, Compat: project.CompatFrom(os.Getenv(project.CompatVariable), &diags)}
		if diags.HasErrors() {
			return outcome{err: asError(diags.Sorted())}
		}
		// golangci-lint itself reports the packages that do not load or compile.
		inputs := input.Resolver{Options: linter.Options(options), SearchPath: os.Getenv("PATH")}
		defer inputs.Close()
		loaded := inputs.Read([]string{pattern}, input.Packages, &diag.List{}).Project
		result := linter.Run(loaded)
		return outcome{roots: loaded.Roots, findings: append(withFixes(result, settings.UnsafeFixes), p.atDirectives(result)...)}
	}))
	return once.(func() outcome)()
}

// withFixes returns the findings, of which only those with a safe fix keep it, unless unsafe is set.
func withFixes(r lint.Result, unsafe bool) []diag.Diagnostic {
	type key struct {
		at      diag.Range
		message string
	}
	offered, edits := r.Fixable, map[key][]diag.Edit{}
	if !unsafe {
		offered = r.Safe
	}
	for _, d := range offered() {
		edits[key{d.Range, d.Message}] = d.Edits
	}
	findings := slices.Clone(r.Findings)
	for i, d := range findings {
		findings[i].Edits = edits[key{d.Range, d.Message}]
	}
	return findings
}

// atDirectives returns each silenced finding on the line of its nolint comment, if golangci-lint knows that
// as one for us. It then drops the finding itself, and nolintlint learns that the comment is in use.
func (p *plugin) atDirectives(r lint.Result) (findings []diag.Diagnostic) {
	for _, d := range r.Silenced {
		for _, n := range r.Input.Nolints(d.Range) {
			if n.Names == nil || slices.Contains(n.Names, "all") || slices.Contains(n.Names, p.name) {
				d.Range.Start, d.Edits = d.Range.Source.Offset(n.Line, 1), nil
				findings = append(findings, d)
			}
		}
	}
	return findings
}

func (p *plugin) run(pass *analysis.Pass) (any, error) {
	files, dir := map[string]*token.File{}, ""
	for _, f := range pass.Files {
		if file := pass.Fset.File(f.FileStart); file != nil && strings.HasSuffix(file.Name(), ".go") {
			files[file.Name()], dir = file, filepath.Dir(file.Name())
		}
	}
	module := locate.ModuleRoot(dir)
	if dir == "" || module == "" {
		return nil, nil
	}
	// The versions of a kind are checked together, so the whole module is linted, and each package takes its share.
	o := p.lint(module, "./...")
	if o.err == nil && !slices.ContainsFunc(o.roots, func(root *model.Package) bool { return root.Dir == dir }) {
		o = p.lint(dir, ".")
	}
	for _, d := range o.findings {
		if file := files[d.Range.Path()]; file != nil {
			pass.Report(diagnostic(d, file))
		}
	}
	return nil, o.err
}

func diagnostic(d diag.Diagnostic, file *token.File) analysis.Diagnostic {
	out := analysis.Diagnostic{Pos: file.Pos(d.Range.Start), Category: d.Name, Message: d.Name + ": " + report.OneLine(d)}
	// golangci-lint applies all edits of a fix to the file of the finding.
	if len(d.Edits) == 0 || slices.ContainsFunc(d.Edits, func(e diag.Edit) bool { return e.Range.Source != d.Range.Source }) {
		return out
	}
	fix := analysis.SuggestedFix{Message: "Apply the fix of " + d.Name}
	for _, e := range d.Edits {
		fix.TextEdits = append(fix.TextEdits, analysis.TextEdit{Pos: file.Pos(e.Range.Start), End: file.Pos(e.Range.End), NewText: []byte(e.NewText)})
	}
	out.SuggestedFixes = []analysis.SuggestedFix{fix}
	return out
}
