package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/check/lint/fix"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
)

// A lintSummary counts the findings. Bugs is nil if no rule for bugs has run.
type lintSummary struct {
	Bugs        *int     `json:"bugs"`
	Conventions int      `json:"conventions"`
	Rules       []string `json:"rules"`
}

func (r *lintRun) report(result lint.Result) {
	// Standard output is for the diff alone, so that it can be applied.
	to := r.Stdout
	if r.diff {
		to = r.Stderr
	}
	byName := map[string]*rule.Rule{}
	for _, rule := range r.linter.Rules {
		byName[rule.Name] = rule
	}
	findings := slices.Clone(result.Findings)
	if r.strict {
		findings = diag.Promoted(findings)
	}
	counts := lintSummary{Rules: lint.Names(r.linter.Rules), Conventions: len(findings)}
	if slices.ContainsFunc(r.linter.Rules, func(rule *rule.Rule) bool { return rule.Bug }) {
		counts.Bugs = new(len(slices.DeleteFunc(slices.Clone(findings), func(d diag.Diagnostic) bool { return !byName[d.Name].Bug })))
		counts.Conventions -= *counts.Bugs
	}
	summary := report.Summary{JSON: counts}
	if r.format == string(report.Text) {
		// The end of the output is what a terminal shows.
		slices.SortStableFunc(findings, func(a, b diag.Diagnostic) int {
			return cmp.Compare(byName[b.Name].Category(), byName[a.Name].Category())
		})
		summary.Lines = r.summary(result, counts)
	}
	reporter := r.reporter(to, r.format, lint.Described(r.linter.Rules)...)
	for _, d := range findings {
		reporter.Add(report.Finding{Diagnostic: d, Category: byName[d.Name].Category()})
	}
	_ = reporter.Close(summary)
}

// summary returns a count for each rule, the configuration, and the command to run next.
func (r *lintRun) summary(result lint.Result, total lintSummary) []string {
	path, golangci := r.linter.ConfigPath()
	under := ""
	if path != "" {
		under = ", under " + r.printer(nil).Path(path)
	}
	if len(result.Findings) == 0 {
		// Scripts may take any output for a finding, and the user knows of a crdwright.yaml.
		if golangci && r.writeBaseline == "" {
			fmt.Fprintf(r.Stderr, "No findings%s.\n", diag.Printable(under))
		}
		return nil
	}
	counts := map[string]int{}
	for _, d := range result.Findings {
		counts[d.Name]++
	}
	rules := slices.DeleteFunc(slices.Clone(r.linter.Rules), func(rule *rule.Rule) bool { return counts[rule.Name] == 0 })
	slices.SortStableFunc(rules, func(a, b *rule.Rule) int {
		return cmp.Or(cmp.Compare(a.Category(), b.Category()), counts[b.Name]-counts[a.Name])
	})
	lines := []string{""}
	for _, rule := range rules {
		lines = append(lines, fmt.Sprintf("%6d  %-10s  %s", counts[rule.Name], rule.Category(), rule.Name))
	}
	sentence := diag.Count(total.Conventions, "finding") + " against conventions" + under
	if total.Bugs == nil {
		sentence += ". The rules for bugs did not run; --preset bugs runs them"
	} else {
		sentence = diag.Count(*total.Bugs, "bug") + " and " + sentence
	}
	return append(lines, sentence+".", "Next: "+r.next(result, len(result.Findings)-total.Conventions, rules[0]))
}

func (r *lintRun) next(result lint.Result, bugs int, first *rule.Rule) string {
	again := func(flags string) string {
		return strings.Join(slices.Concat([]string{"crdwright lint", flags}, r.scope()), " ")
	}
	switch {
	case bugs > 0 && bugs < len(result.Findings):
		return again("--preset bugs") + "   (only the bugs)"
	case !r.fix && !r.diff && slices.ContainsFunc(result.Fixable(), func(d diag.Diagnostic) bool { return !fix.ChangesCode(d) }):
		return again(strings.TrimSpace(r.selectionFlags()+" --fix")) + "   (only fixes that change neither the API nor the program)"
	case bugs == 0 && r.baseline == "" && !r.diff:
		return again(strings.TrimSpace(r.selectionFlags()+" --write-baseline lint-baseline.json")) + "   (then --baseline fails only on new findings)"
	}
	return "crdwright explain " + first.Name
}

func (r *lintRun) selectionFlags() string {
	if len(r.selection.Only) > 0 {
		return "--only " + strings.Join(r.selection.Only, ",")
	} else if r.selection.Preset != "" {
		return "--preset " + r.selection.Preset
	}
	return ""
}

// scope returns the arguments of this run that say what is linted.
func (r *lintRun) scope() (args []string) {
	for _, name := range slices.Concat([]string{"config"}, goFlags, []string{"baseline"}) {
		if flag := r.flags.Lookup(name); flag.Changed {
			args = append(args, "--"+name+"="+strings.Trim(flag.Value.String(), "[]"))
		}
	}
	return append(args, r.patterns...)
}
