package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
)

// A lintRun is the flags of lint, and what is read under them.
type lintRun struct {
	*session
	fix, diff, unsafe               bool
	selection                       lint.Selection
	patterns                        []string
	format, baseline, writeBaseline string

	linter *lint.Linter
	known  lint.Baseline
}

func lintCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "lint [FLAGS] [PACKAGES]",
		Short: "check API types and their markers",
		Long: `Checks the API types of the packages, which are patterns or import paths.
Exits with 0 if they are clean, 1 if there are findings, and 2 if it could not run.
"crdwright explain" lists the rules.`,
		Example: `  crdwright lint --preset bugs ./api/...
  crdwright lint --preset crd --fix ./api/...`,
	}
	r, set := &lintRun{}, cmd.Flags()
	addChoice(cmd, &r.selection.Preset, "preset", "the rules to run: bugs for what will fail or lose data, crd for those and the conventions that suit CRDs", lint.Presets()...)
	set.BoolVar(&r.fix, "fix", false, "apply the fixes that change neither the API nor the program, and report what is left")
	set.BoolVar(&r.diff, "diff", false, "print the fixes as a unified diff, and write nothing")
	set.BoolVar(&r.unsafe, "unsafe-fixes", false, "include the fixes that change Go types or the CRDs, and list those changes")
	set.StringSliceVar(&r.selection.Only, "only", nil, "run just these `rules`, whether or not they are enabled")
	addFormat(cmd, &r.format)
	set.StringVar(&r.baseline, "baseline", "", "report only the findings that this `file` does not hold")
	set.StringVar(&r.writeBaseline, "write-baseline", "", "write all findings to this `file`, and report none")
	r.session = newSession(env, cmd)
	addKubernetesVersion(cmd, &r.kubernetes)
	set.Lookup("config").Usage = "a crdwright.yaml or a golangci `file`, in place of the one that is found"
	return command{cmd, r.session, r.run}
}

func (r *lintRun) checkFlags() error {
	switch {
	case r.fix && r.diff:
		return errors.New("--fix and --diff exclude each other")
	case r.diff && r.format != string(report.Text):
		return errors.New("--diff prints a diff, so it takes no --format")
	case r.writeBaseline != "" && (r.fix || r.diff || r.baseline != ""):
		return errors.New("--write-baseline records all findings as they are, so it takes no --fix, --diff or --baseline")
	case r.unsafe && !r.fix && !r.diff:
		return errors.New("--unsafe-fixes needs --fix or --diff")
	case len(r.selection.Only) > 0 && r.selection.Preset != "":
		return errors.New("--only and --preset exclude each other")
	case r.flags.Changed("only") && len(r.selection.Only) == 0:
		return errors.New("--only needs the name of a rule")
	}
	return nil
}

func (r *lintRun) run(patterns []string) (int, error) {
	if err := r.checkFlags(); err != nil {
		return 0, err
	}
	r.patterns = patterns
	p := r.load(patterns)
	if r.diags.HasErrors() {
		r.print(r.diags.Sorted()...)
		return exitTrouble, nil
	}
	r.warn(r.diags.Sorted()...)
	code, err := r.lint(p)
	if err != nil {
		r.print(diag.Errorf(diag.Range{}, "lint", "%v", err))
		return exitTrouble, nil
	}
	return code, nil
}

// load reads the configuration, the baseline and the packages.
func (r *lintRun) load(patterns []string) *project.Project {
	diags := &r.diags
	settings := lint.ReadSettings(r.Dir, r.namedConfig(), diags)
	r.linter = lint.New(settings, r.selection, diags)
	r.startWith(settings.File)
	r.inputs.Options, r.inputs.NamedConfig = r.linter.Options(r.inputs.Options), settings.File.At.Path()
	if r.baseline != "" {
		r.known = lint.ReadBaseline(locate.Abs(r.Dir, r.baseline), diags)
	}
	if (r.fix || r.diff) && slices.ContainsFunc(patterns, func(name string) bool { return config.IsRelease(r.Dir, name) }) {
		diags.Add(usageError("a release cannot be fixed").WithHint("name the packages of the working tree"))
	}
	if diags.HasErrors() {
		return nil
	}
	p := r.packages(patterns)
	if !diags.HasErrors() && len(p.Roots) == 0 {
		diags.Add(diag.Errorf(diag.Range{}, "load", "there is no package to lint").WithHint("name the packages of the API, as in ./api/..."))
	}
	return p
}

func (r *lintRun) lint(p *project.Project) (code int, err error) {
	var repair lint.Repair
	if !r.fix && !r.diff {
		repair.Result = r.linter.Run(p).Without(r.known)
	} else if repair, err = r.repair(p); err != nil {
		return 0, fmt.Errorf("nothing was written: %w", err)
	}
	if r.print(repair.Unresolved...) {
		return exitTrouble, nil
	}
	// With some rules left out, an exclusion may well match nothing.
	if r.selectionFlags() == "" {
		r.warn(repair.UnusedExclusions...)
	}
	r.warn(repair.UnusedAccepts...)
	if r.writeBaseline != "" {
		if err := output.Write([]output.File{{Path: locate.Abs(r.Dir, r.writeBaseline), Data: repair.Baseline().Encode()}}); err != nil {
			return 0, err
		}
		repair.Findings = nil
	}
	r.report(repair.Result)
	if len(repair.Findings) > 0 || r.diff && len(repair.Texts) > 0 {
		return exitFindings, nil
	}
	return 0, nil
}
