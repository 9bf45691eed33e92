package lint

import (
	"go/ast"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project/config"
)

// An exclusion drops the findings that meet all its conditions.
type exclusion struct {
	at                             diag.Range
	rules                          []string
	path, pathExcept, text, source *regexp.Regexp
}

type exclusions struct {
	base string
	list []*exclusion
	keep []*regexp.Regexp
}

func (s *Settings) compile(known []string, diags *diag.List) exclusions {
	pattern := func(t config.Text) *regexp.Regexp {
		if t.Value == "" {
			return nil
		}
		r, err := regexp.Compile(t.Value)
		if err != nil {
			diags.Add(diag.Errorf(t.At, nameConfig, "%v", err).WithHint("write a regular expression in Go's syntax; it is not a glob"))
		}
		return r
	}
	x := exclusions{base: s.base}
	for _, t := range s.keep {
		if r := pattern(t); r != nil {
			x.keep = append(x.keep, r)
		}
	}
	for _, t := range s.skip {
		if r := pattern(t); r != nil {
			x.list = append(x.list, &exclusion{at: t.At, path: r})
		}
	}
	for _, e := range s.Exclude {
		one := &exclusion{at: e.At, path: pattern(e.Path), pathExcept: pattern(e.PathExcept), text: pattern(e.Text), source: pattern(e.Source)}
		for _, name := range e.Rules {
			one.rules = append(one.rules, name.Value)
			if !slices.Contains(known, name.Value) {
				diags.Add(UnknownRule(name, known))
			}
		}
		if len(e.Rules) == 0 && e.Path.Value+e.PathExcept.Value+e.Text.Value+e.Source.Value == "" {
			diags.Add(diag.Errorf(e.At, nameConfig, "this exclusion has no condition, so it would drop every finding").WithHint("give it a path, a text or rules"))
		}
		x.list = append(x.list, one)
	}
	return x
}

func (x exclusions) relative(path string) string {
	if rel, err := filepath.Rel(x.base, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

func (e *exclusion) matchesPath(path string) bool {
	return (e.path == nil || e.path.MatchString(path)) && (e.pathExcept == nil || !e.pathExcept.MatchString(path))
}

// matchesText tries the text on a message as golangci-lint shows it, after the name of its rule.
func (e *exclusion) matchesText(d diag.Diagnostic) bool {
	return e.text.MatchString(d.Name + ": " + d.Message)
}

func (e *exclusion) matches(d diag.Diagnostic, path string, byGist func() bool) bool {
	line, _ := d.Range.Position()
	return (e.rules == nil || slices.Contains(e.rules, d.Name)) && e.matchesPath(path) &&
		(e.text == nil || e.matchesText(d) || byGist()) &&
		(e.source == nil || line > 0 && e.source.Match(d.Range.Source.Line(line)))
}

// An excluder applies the exclusions to the findings of one run.
type excluder struct {
	exclusions
	settings *Settings
	in       *rule.Input
	used     map[*exclusion]bool
	gists    map[*exclusion]*gist
}

// excluder returns one for a run's findings. A text in a golangci file that matches none of them counts by its gist.
func (l *Linter) excluder(in *rule.Input, findings []diag.Diagnostic) excluder {
	x := excluder{l.exclusions, l.settings, in, map[*exclusion]bool{}, map[*exclusion]*gist{}}
	for _, e := range x.list {
		if l.settings.foreign && e.text != nil && !slices.ContainsFunc(findings, e.matchesText) {
			x.gists[e] = gistOf(e.text.String(), in)
		}
	}
	return x
}

// excludes reports whether a finding is dropped, and notes each exclusion that matches it.
func (x excluder) excludes(d diag.Diagnostic) bool {
	path := x.relative(d.Range.Path())
	governed := !x.settings.inherited || !isBug(d.Name)
	dropped := governed && len(x.keep) > 0 && !slices.ContainsFunc(x.keep, func(r *regexp.Regexp) bool { return r.MatchString(path) })
	for _, e := range x.list {
		isNamed := e.text != nil && strings.Contains(e.text.String(), d.Name)
		if (governed || isNamed) && e.matches(d, path, func() bool { return x.gists[e].matches(d, x.in) }) {
			x.used[e], dropped = true, true
		}
	}
	return dropped
}

// unmatched returns a warning for each exclusion that has dropped nothing. One that only
// names files to skip, such as tests, or to keep does its job as long as there is such a file.
func (x excluder) unmatched() []diag.Diagnostic {
	if len(x.list) == len(x.used) {
		return nil
	}
	var paths []string
	for _, p := range x.in.Roots {
		entries, _ := os.ReadDir(p.Dir)
		for _, e := range entries {
			paths = append(paths, x.relative(filepath.Join(p.Dir, e.Name())))
		}
	}
	var ds []diag.Diagnostic
	for _, e := range x.list {
		if slices.Contains(x.settings.shared, e.at) {
			continue
		}
		d := diag.Warnf(e.at, "unusedexclusion", "this exclusion matches nothing").WithHint("remove it, unless it is for other packages")
		if e.text != nil {
			d = diag.Warnf(e.at, d.Name, "the exclusion of the text %#q matches nothing", e.text).
				WithHint("match the rule's name and Type.Field, which do not change, or use --write-baseline")
		} else if e.path != nil {
			d.Message = "the exclusion of the path `" + e.path.String() + "` matches nothing"
		}
		selects := func(path string) bool { return e.matchesPath(path) || e.path == nil && e.pathExcept != nil }
		if onlyFiles := e.rules == nil && e.text == nil && e.source == nil; !x.used[e] && (!onlyFiles || !slices.ContainsFunc(paths, selects)) {
			ds = append(ds, d)
		}
	}
	return ds
}

// isGenerated checks the comments before a file's package clause, in one of golangci-lint's modes.
func isGenerated(file *ast.File, mode string) bool {
	if mode != "lax" {
		return mode != "disable" && ast.IsGenerated(file)
	}
	return slices.ContainsFunc(file.Comments, func(g *ast.CommentGroup) bool {
		text := strings.ToLower(g.Text())
		return g.Pos() < file.Package && slices.ContainsFunc([]string{"code generated", "do not edit", "autogenerated file"},
			func(phrase string) bool { return strings.Contains(text, phrase) })
	})
}
