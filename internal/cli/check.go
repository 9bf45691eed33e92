package cli

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/check/suite"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/project/config"
)

type checkRun struct {
	*session
	format                string
	against               []string
	verify, writeBaseline bool
}

func checkCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "check [FLAGS]",
		Short: "check all that the project ships, with one report and one exit code",
		Long: `Checks the project of crdwright.yaml in these steps:

  generate   the generated files are up to date
  lint       the rules for bugs, or the project's own settings, find nothing
  server     the oldest supported API server accepts the CRDs, and their versions fit or have a webhook
  diff       nothing breaks since the last release
  variants   a variant with more feature gates admits all that one with fewer does (if there are several)
  manifests  the project's manifests are valid
  verify     the Go types decode what the CRDs admit, and conversions lose nothing (off by default)

Exits with 0 if all passed, 1 for findings, and 2 if a step could not be completed.`,
	}
	r, set := &checkRun{}, cmd.Flags()
	addSources(cmd, &r.against, "against", "compare with the release at `SOURCE`, or with none, in place of the newest release tag")
	set.BoolVar(&r.verify, "verify", false, "run verify, which compiles and runs the project's code")
	set.BoolVar(&r.writeBaseline, "write-baseline", false, "record today's findings in "+config.BaselineName+", so that only new ones fail")
	addFormat(cmd, &r.format)
	r.session = newSession(env, cmd)
	addKubernetesVersion(cmd, &r.kubernetes)
	return command{cmd, r.session, func(args []string) (int, error) {
		if len(args) > 0 {
			return 0, errors.New("check takes no arguments; crdwright.yaml names the packages and the manifests")
		}
		return r.run(), nil
	}}
}

func (r *checkRun) run() int {
	r.start()
	if !r.config.At.IsValid() && !r.diags.HasErrors() {
		r.diags.Add(diag.Errorf(diag.Range{}, "config", "there is no %s", config.Name).WithHint(`"crdwright init" writes one from the files that the project has`))
	}
	settings := r.config.Check
	if len(r.against) > 0 {
		settings.Against = r.against
	}
	if r.flags.Changed("verify") {
		settings.Verify = r.verify
	}
	baselinePath := cmp.Or(settings.Baseline, filepath.Join(r.config.Dir(), config.BaselineName))
	var baseline lint.Baseline
	if _, err := os.Stat(baselinePath); !r.writeBaseline && (err == nil || settings.Baseline != "") {
		baseline = lint.ReadBaseline(baselinePath, &r.diags)
	}
	var found *suite.Report
	if !r.diags.HasErrors() {
		checks := suite.Suite{
			Workspace: r.workspace, Entries: r.entries, Settings: settings, Strict: r.strict, Accepted: r.accepted, Printer: r.printer(nil), Progress: r.progress.show,
		}
		found = checks.Run(&r.diags)
	}
	if found == nil {
		r.print(diag.Errors(r.diags.Sorted())...)
		return exitTrouble
	}
	all := found.Settle(baseline, r.writeBaseline)
	r.warn(append(r.diags.Sorted(), found.Unused()...)...)
	reporter := r.reporter(r.Stdout, r.format, lint.Described(lint.Rules())...)
	summary := found.Write(reporter)
	switch {
	case !r.writeBaseline:
	case summary.Incomplete:
		summary.Lines = append(summary.Lines, "No baseline was written, since a step is incomplete.")
	default:
		if err := output.Write([]output.File{{Path: baselinePath, Data: all.Encode()}}); err != nil {
			summary.Incomplete = r.print(diag.Errorf(diag.Range{}, "write", "%v", err))
		} else {
			summary.Lines = append(summary.Lines, "wrote "+r.printer(nil).Path(baselinePath))
		}
	}
	_ = reporter.Close(summary)
	return exitCode(summary.Incomplete, found.Fails())
}
