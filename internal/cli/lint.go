package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/lint"
	"github.com/crdwright/crdwright/internal/load"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/output"
)

const lintUsage = `Usage:
  crdwright lint [FLAGS] [PACKAGES]

Checks the API types of the packages, which are patterns or import paths, and ./... by default.
Exits with 0 if they are clean, 1 if there are findings, and 2 if it could not run.
"crdwright explain" lists the rules.

Flags:
`

// The exit codes of lint, beside 0.
const (
	lintFound  = 1
	lintFailed = 2
)

type lintFlags struct {
	fix, diff, unsafe, help                 bool
	only, tags                              []string
	config, format, baseline, writeBaseline string
}

func (f *lintFlags) flagSet() *pflag.FlagSet {
	set := newFlagSet("lint")
	set.BoolVar(&f.fix, "fix", false, "apply the fixes, and report what is left")
	set.BoolVar(&f.diff, "diff", false, "print the fixes as a unified diff, and write nothing")
	set.BoolVar(&f.unsafe, "unsafe-fixes", false, "include the fixes after which other code no longer compiles")
	set.StringSliceVar(&f.only, "only", nil, "run just these `rules`, whether or not they are enabled")
	set.StringVar(&f.config, "config", "", "a crdwright.yaml or a golangci `file`, in place of the one that is found")
	set.StringVar(&f.format, "format", lint.Formats()[0], "the `format` of the findings: "+strings.Join(lint.Formats(), ", "))
	set.StringVar(&f.baseline, "baseline", "", "report only the findings that this `file` does not hold")
	set.StringVar(&f.writeBaseline, "write-baseline", "", "write all findings to this `file`, and report none")
	set.StringSliceVar(&f.tags, "load-build-tags", load.DefaultTags, "the build `tags` under which packages are read")
	set.BoolVarP(&f.help, "help", "h", false, "show this help")
	return set
}

func (f *lintFlags) check(set *pflag.FlagSet) error {
	switch {
	case !slices.Contains(lint.Formats(), f.format):
		return fmt.Errorf("--format is one of %s, not %q", strings.Join(lint.Formats(), ", "), f.format)
	case f.fix && f.diff:
		return errors.New("--fix and --diff exclude each other")
	case f.diff && f.format != lint.Formats()[0]:
		return errors.New("--diff prints a diff, so it takes no --format")
	case f.writeBaseline != "" && (f.fix || f.diff || f.baseline != ""):
		return errors.New("--write-baseline records all findings as they are, so it takes no --fix, --diff or --baseline")
	case f.unsafe && !f.fix && !f.diff:
		return errors.New("--unsafe-fixes needs --fix or --diff")
	case set.Changed("only") && len(f.only) == 0:
		return errors.New("--only needs the name of a rule")
	}
	return nil
}

func runLint(env Env, args []string) int {
	var flags lintFlags
	set := flags.flagSet()
	err := set.Parse(args)
	if err == nil && flags.help {
		fmt.Fprint(env.Stdout, lintUsage, set.FlagUsages())
		return 0
	} else if err == nil {
		err = flags.check(set)
	}
	if err != nil {
		env.report(usageError("%v", err).WithHint(`"crdwright lint --help" lists the flags`))
		return lintFailed
	}
	run := lintRun{Env: env, lintFlags: flags}
	if !run.prepare(set.Args()) {
		return lintFailed
	}
	code, err := run.judge()
	if err != nil {
		env.report(diag.Errorf(diag.Range{}, "lint", "%v", err))
		return lintFailed
	}
	return code
}

type lintRun struct {
	Env
	lintFlags
	linter   *lint.Linter
	accepted lint.Baseline
	roots    []*model.Package
}

func (r *lintRun) absolute(path string) string {
	if path == "" {
		return ""
	}
	return gen.Request{Dir: r.Dir}.Path(path)
}

// prepare reads the configuration, the baseline and the packages, and reports whether all went well.
func (r *lintRun) prepare(patterns []string) bool {
	diags := &diag.List{}
	settings := lint.ReadSettings(r.Dir, r.absolute(r.config), diags)
	r.linter = lint.New(settings, r.only, diags)
	if path := r.absolute(r.baseline); path != "" {
		if text, err := os.ReadFile(path); err != nil {
			diags.Add(diag.Errorf(diag.Range{}, "baseline", "%v", err).WithHint("make one with --write-baseline"))
		} else {
			r.accepted = lint.DecodeBaseline(&diag.Source{Path: path, Text: text}, diags)
		}
	}
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	if !diags.HasErrors() {
		r.roots = r.request(load.Config{Patterns: patterns, Tags: slices.Concat(r.tags, settings.BuildTags)}, settings.File, diags).Roots
	}
	if !diags.HasErrors() && len(r.roots) == 0 {
		diags.Add(diag.Errorf(diag.Range{}, "load", "there is no package to lint").WithHint("name the packages of the API, as in ./api/..."))
	}
	return !r.report(diags.Sorted()...)
}

func (r *lintRun) judge() (code int, err error) {
	var repair lint.Repair
	if !r.fix && !r.diff {
		repair.Result = r.linter.Run(r.roots).Without(r.accepted)
	} else if repair, err = r.linter.Repair(r.roots, r.accepted, r.unsafe); err != nil {
		return lintFailed, fmt.Errorf("nothing was written: %w", err)
	}
	if r.report(repair.Unresolved...) {
		return lintFailed, nil
	}
	// With some rules left out, an exclusion may well match nothing.
	if len(r.only) == 0 {
		r.report(repair.Unmatched...)
	}
	if len(repair.Withheld) > 0 {
		r.report(diag.Warnf(diag.Range{}, "unsafefix", "some fixes are left out, because the module would not compile: %s", repair.Withheld[0]).
			WithHint("to apply them and mend the other code yourself, pass --unsafe-fixes"))
	}
	if r.writeBaseline != "" {
		err = output.Write([]output.File{{Path: r.absolute(r.writeBaseline), Data: repair.Baseline().Encode()}})
		repair.Findings = nil
	} else {
		err = r.deliver(repair.Texts)
	}
	if err != nil {
		return lintFailed, err
	}
	if len(repair.Findings) > 0 || r.diff && len(repair.Texts) > 0 {
		code = lintFound
	}
	// Standard output is for the diff alone, so that it can be applied.
	to := r.Stdout
	if r.diff {
		to = r.Stderr
	}
	return code, lint.Report{Findings: repair.Findings, Rules: r.linter.Rules, Printer: r.printer(to), Version: version()}.Write(to, r.format)
}

// deliver writes the fixed files, or prints how they differ.
func (r *lintRun) deliver(texts map[string][]byte) error {
	var files []output.File
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		files = append(files, output.File{Path: path, Data: texts[path]})
	}
	if !r.diff {
		return output.Write(files)
	}
	for _, f := range files {
		old, err := os.ReadFile(f.Path)
		if err != nil {
			return err
		}
		name := filepath.ToSlash(r.printer(nil).Path(f.Path))
		fmt.Fprint(r.Stdout, output.Diff("a/"+name, "b/"+name, old, f.Data))
	}
	return nil
}
