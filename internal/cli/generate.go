package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/output/plan"
	"github.com/crdwright/crdwright/internal/project/config"
)

type generateRun struct {
	*session
	format              string
	check, prune, watch bool
}

// A generateSummary lists the files that a run has changed.
type generateSummary struct {
	Written   []string `json:"written"`
	Deleted   []string `json:"deleted"`
	Unchanged int      `json:"unchanged"`
	Errors    int      `json:"errors"`
	Warnings  int      `json:"warnings"`
}

func generateCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "generate [FLAGS]",
		Short: "write all that crdwright.yaml declares",
		Long: `Runs each entry of the section generate in crdwright.yaml, which "crdwright init" writes for you. It writes all files or none,
deletes those of its own that are stale, and prints a line for each that has changed.
Exits with 1 for an error in the source or a difference under --check, and 2 if it could not run.`,
	}
	r := &generateRun{}
	addCheck(cmd, &r.check, &r.prune)
	cmd.Flags().BoolVar(&r.watch, "watch", false, "run again whenever a source file is saved, until it is interrupted")
	addFormat(cmd, &r.format)
	r.session = newSession(env, cmd)
	addKubernetesVersion(cmd, &r.kubernetes)
	cmd.MarkFlagsMutuallyExclusive("watch", "prune")
	return command{cmd, r.session, func(args []string) (int, error) {
		switch {
		case len(args) > 0:
			return 0, errors.New("generate takes no arguments; crdwright.yaml names the packages")
		case r.watch:
			return r.keepWatching(), nil
		}
		code, _ := r.once()
		return code, nil
	}}
}

// once runs all entries and reports on them. It returns the exit code, and the files that the entries give.
func (r *generateRun) once() (int, []output.File) {
	r.start()
	if r.inputs.Options.CRD.SelectsVariant() {
		r.diags.Add(usageError("--crd-args cannot choose gates for generate, since each entry has its own").WithHint("give the entry the key variant or gates"))
	}
	if len(r.entries) == 0 && !r.diags.HasErrors() {
		r.diags.Add(diag.Errorf(r.config.At, "config", "there is no %s with a section generate", config.Name).
			WithHint(`"crdwright init" writes one from the files that the project has`))
	}
	var out plan.Outputs
	if !r.diags.HasErrors() {
		out = r.workspace.Generate(r.entries, r.asksServer(), &r.diags)
	}
	summary := generateSummary{Written: []string{}, Deleted: []string{}}
	ds := r.carryOut(out, &summary)
	summary.Errors = len(diag.Errors(ds))
	summary.Warnings = len(ds) - summary.Errors
	incomplete := slices.ContainsFunc(diag.Errors(ds), func(d diag.Diagnostic) bool { return diag.IsFailure(d.Name) || d.Name == "dropped" })
	lines := slices.Concat(prefixed("wrote ", summary.Written), prefixed("deleted ", summary.Deleted), out.Notes)
	reporter := r.reporter(r.Stdout, r.format)
	if r.format == string(report.Text) {
		r.print(ds...)
	} else {
		reporter.AddAll(ds)
	}
	_ = reporter.Close(report.Summary{Lines: lines, JSON: summary, Incomplete: incomplete})
	if summary.Unchanged > 0 && len(summary.Written)+len(summary.Deleted) == 0 && r.format == string(report.Text) {
		fmt.Fprintf(r.Stderr, "crdwright: nothing has changed in %s\n", diag.Count(summary.Unchanged, "generated file"))
	}
	if r.watch {
		fmt.Fprintf(r.Stderr, "crdwright: %s, %s; watching for changes\n", diag.Count(summary.Errors, "error"), diag.Count(summary.Warnings, "warning"))
	}
	return exitCode(incomplete, summary.Errors > 0), out.Files
}

// carryOut writes or checks the outputs, unless there is an error, and returns all diagnostics.
func (r *generateRun) carryOut(out plan.Outputs, summary *generateSummary) []diag.Diagnostic {
	if r.diags.HasErrors() {
		return r.settle(r.diags.Sorted())
	}
	differences, err := output.Check(out.Files)
	r.diags.Add(out.Doubtful...)
	if !r.check && !r.prune {
		r.diags.Add(out.Dropped(differences)...)
	}
	ds := r.settle(r.diags.Sorted())
	switch {
	case len(diag.Errors(ds)) > 0:
		return ds
	case err != nil:
	case r.check && r.format == string(report.Text):
		return append(ds, out.Outdated(r.Stdout, differences)...)
	case r.check:
		return append(ds, out.Outdated(io.Discard, differences)...)
	default:
		summary.Unchanged = len(out.Files) - len(differences)
		err = r.write(out, differences, summary)
	}
	if err != nil {
		return append(ds, diag.Errorf(diag.Range{}, "write", "%v", err))
	}
	return ds
}

func (r *generateRun) write(out plan.Outputs, differences []output.Difference, summary *generateSummary) error {
	name := func(path string) string { return filepath.ToSlash(r.printer(nil).Path(path)) }
	if err := output.WriteDifferences(differences); err != nil {
		return err
	}
	for _, d := range differences {
		summary.Written = append(summary.Written, name(d.Path))
	}
	slices.Sort(summary.Written)
	for _, s := range out.Stale {
		if err := output.Remove(s.Dir, s.Path); err != nil {
			return err
		}
		summary.Deleted = append(summary.Deleted, name(s.Path))
	}
	return nil
}

func prefixed(prefix string, texts []string) (lines []string) {
	for _, text := range texts {
		lines = append(lines, prefix+text)
	}
	return lines
}
