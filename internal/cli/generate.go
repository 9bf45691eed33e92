package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/project"
)

type generateFlags struct {
	*projectFlags
	format                 string
	strict, check, version bool
	optionHelp, markerHelp int
}

// generateCommand is the root, which takes a command line of controller-gen's form.
func generateCommand(env Env) command {
	cmd := &cobra.Command{
		Use:  "crdwright [FLAGS] GENERATOR[:ARG=VALUE,...]... [paths=PACKAGES] [output:RULE]...",
		Long: "crdwright turns Go API types with kubebuilder markers into what a Kubernetes API needs.",
		Example: `  crdwright crd paths=./api/... output:crd:artifacts:config=config/crd/bases
  crdwright --compat crd:maxDescLen=0 paths=./... output:stdout
  crdwright crd -ww`,
		ValidArgsFunction: env.completeOptions,
	}
	f := &generateFlags{projectFlags: addServerFlags(cmd)}
	set := cmd.Flags()
	set.Lookup("compat").Usage += " (or set CRDWRIGHT_COMPAT=1)"
	set.BoolVar(&f.strict, "strict", false, "make warnings errors")
	addCheck(cmd, &f.check)
	addFormat(cmd, &f.format)
	set.CountVarP(&f.markerHelp, "which-markers", "w", "list the markers of the named generators (-ww and -www say more, -wwww is JSON)")
	set.CountVarP(&f.optionHelp, "detailed-help", "h", "show this help (-hh and -hhh say more, -hhhh is JSON)")
	set.Bool("help", false, "the same as -h")
	set.BoolVar(&f.version, "version", false, "show the version")

	commandHelp := cmd.HelpFunc()
	cmd.SetHelpFunc(func(c *cobra.Command, args []string) {
		if c != cmd || f.optionHelp < jsonLevel {
			commandHelp(c, args)
		}
		if c == cmd {
			printOptions(env.Stdout, max(f.optionHelp, 1))
		}
	})
	return command{cmd, func(args []string) (int, error) { return f.run(env, cmd, args) }, exitFindings}
}

func (f *generateFlags) run(env Env, cmd *cobra.Command, args []string) (int, error) {
	if value := env.Getenv("CRDWRIGHT_COMPAT"); value != "" {
		if _, err := strconv.ParseBool(value); err != nil {
			env.print(usageError("CRDWRIGHT_COMPAT is %q", value).WithHint("set it to 1 or 0"))
			return exitFindings, nil
		}
		if !f.set.Changed("compat") {
			_ = f.set.Set("compat", value)
		}
	}
	switch {
	case f.version:
		fmt.Fprintf(env.Stdout, "Version: crdwright %s (takes the arguments of controller-gen %s)\n", version(), project.ControllerGenVersion)
		return 0, nil
	case f.optionHelp > 0:
		return 0, cmd.Help()
	}
	p, problems := parseOptions(args, cmd.Commands())
	switch {
	case env.print(problems...):
		return exitFindings, nil
	case f.markerHelp > 0:
		printMarkers(env.Stdout, p.jobs, f.markerHelp)
		return 0, nil
	case len(p.jobs) == 0:
		return 0, errors.New("no generator is named; try crdwright crd paths=./api/... in your module")
	}
	ds := f.generate(env, p)
	f.report(env, ds)
	return min(len(diag.Errors(ds)), exitFindings), nil
}

// generate writes or checks the outputs of a plan, unless there is an error, and returns all diagnostics.
func (f *generateFlags) generate(env Env, p plan) []diag.Diagnostic {
	if len(p.paths) == 0 {
		p.paths = []string{"."}
	}
	diags := &diag.List{}
	loaded := f.load(env, p.paths, diags)
	checkAccept(loaded.Config, diags)
	out := p.generate(gen.Request{Project: loaded, Version: version(), Diags: diags})
	for _, note := range out.notes {
		fmt.Fprintln(env.Stderr, "crdwright:", note)
	}
	isText := f.format == string(report.Text)
	switch {
	case len(out.stdout) > 0 && f.check:
		diags.Add(usageError("--check compares files, but a rule sends output to stdout").WithHint("give the output rules with which the files were written"))
	case len(out.stdout) > 0 && !isText:
		diags.Add(usageError("--format %s writes to stdout, where a rule sends output too", f.format).WithHint("send that to a folder, or to output:none"))
	case !f.check:
		for _, path := range out.stale {
			diags.Add(env.staleFile(path))
		}
	}
	ds := withoutAccepted(loaded, p.jobs, diags.Sorted())
	for i := range ds {
		if f.strict {
			ds[i].Severity = diag.Error
		}
	}
	switch {
	case len(diag.Errors(ds)) > 0:
		return ds
	case f.check && isText:
		return append(ds, env.check(env.Stdout, out.files, out.stale)...)
	case f.check:
		return append(ds, env.check(env.Stderr, out.files, out.stale)...)
	}
	if err := output.Write(out.files); err != nil {
		return append(ds, diag.Errorf(diag.Range{}, "write", "%v", err))
	}
	for _, data := range out.stdout {
		_, _ = env.Stdout.Write(data)
	}
	return ds
}

// report prints text to standard error, since the generated files may be on standard output, and the other formats there.
func (f *generateFlags) report(env Env, ds []diag.Diagnostic) {
	if f.format == string(report.Text) {
		env.print(ds...)
		return
	}
	failures := len(diag.Errors(ds))
	r := env.reporter(env.Stdout, f.format, report.Standard, nil)
	r.AddAll(ds)
	_ = r.Close(report.Summary{JSON: struct {
		Errors   int `json:"errors"`
		Warnings int `json:"warnings"`
	}{failures, len(ds) - failures}})
}
