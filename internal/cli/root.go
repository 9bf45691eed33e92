package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/accept"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/output/plan"
	"github.com/crdwright/crdwright/internal/project/config"
)

type rootRun struct {
	*session
	format                 string
	check, prune, version  bool
	optionHelp, markerHelp int
}

// rootCommand is the root, which takes a command line of controller-gen's form. args is the whole of that.
func rootCommand(env Env, args []string) command {
	cmd := &cobra.Command{
		Use:  "crdwright [FLAGS] GENERATOR[:ARG=VALUE,...]... [paths=PACKAGES] [output:RULE]...",
		Long: "crdwright generates CRDs and code from Go API types with kubebuilder markers, and checks APIs and manifests.",
		Example: `  crdwright init        # declare the project in crdwright.yaml, from the files that it has
  crdwright generate    # write all of them
  crdwright check       # in CI
  crdwright crd paths=./api/... output:crd:artifacts:config=config/crd/bases
  crdwright crd --help`,
		ValidArgsFunction: env.completeOptions,
	}
	r, set := &rootRun{session: newSession(env, cmd)}, cmd.Flags()
	addKubernetesVersion(cmd, &r.kubernetes)
	addCheck(cmd, &r.check, &r.prune)
	addFormat(cmd, &r.format)
	set.CountVarP(&r.markerHelp, "which-markers", "w", "list the markers of the named generators (-ww and -www say more, -wwww is JSON)")
	set.CountVarP(&r.optionHelp, "detailed-help", "h", "show this help (-hh and -hhh say more, -hhhh is JSON)")
	set.Bool("help", false, "the same as -h")
	set.BoolVar(&r.version, "version", false, "show the version")
	commandHelp := cmd.HelpFunc()
	cmd.SetHelpFunc(func(c *cobra.Command, _ []string) {
		switch named := namedGenerators(args); {
		case c != cmd:
			commandHelp(c, nil)
		case r.optionHelp >= jsonLevel:
			printJSON(env.Stdout, optionRegistry().Defs())
		case len(named) > 0:
			printGenerators(env.Stdout, named, set.FlagUsages())
		default:
			commandHelp(c, nil)
			printOptions(env.Stdout, r.optionHelp)
		}
	})
	return command{cmd, r.session, func(args []string) (int, error) { return r.run(cmd, args) }}
}

func (r *rootRun) run(cmd *cobra.Command, args []string) (int, error) {
	switch {
	case r.version:
		printVersion(r.Stdout)
		return 0, nil
	case r.optionHelp > 0:
		return 0, cmd.Help()
	}
	jobs, paths, problems := parseOptions(args, cmd.Commands())
	switch {
	case r.print(problems...):
		return exitFindings, nil
	case r.markerHelp > 0:
		printMarkers(r.Stdout, jobs, r.markerHelp)
		return 0, nil
	case len(jobs) == 0:
		return 0, errors.New("no command or generator is named; start with crdwright init in your module")
	case len(paths) == 0:
		paths = []string{"."}
	}
	ds := r.generate(jobs, paths)
	r.report(ds)
	return min(len(diag.Errors(ds)), exitFindings), nil
}

// generate writes or checks the outputs of some jobs, unless there is an error, and returns all diagnostics.
func (r *rootRun) generate(jobs []plan.Job, paths []string) []diag.Diagnostic {
	r.start()
	loaded := r.packages(paths)
	if loaded == nil {
		return r.diags.Sorted()
	}
	// The gates of the CRDs hold for the roles and webhooks of the same command line, unless those name their own.
	if i := slices.IndexFunc(jobs, func(j plan.Job) bool { return j.Option == config.CRDOption }); i >= 0 {
		loaded = loaded.WithCRD(loaded.CRD.With(config.CRDOf(jobs[i].Arguments).Selection()))
	}
	var names []string
	for i, j := range jobs {
		jobs[i].Project, names = loaded, append(names, j.Option.Name)
	}
	out := plan.Run(jobs, gen.Request{Version: version(), AsksServer: r.asksServer(), Diags: &r.diags})
	for _, note := range out.Notes {
		fmt.Fprintln(r.Stderr, "crdwright:", note)
	}
	r.refuseOutputs(out)
	differences, err := output.Check(out.Files)
	var harmful []string
	if !r.check {
		harmful = out.TakeHarmful()
		r.diags.Add(out.Leftovers()...)
	}
	if !r.check && !r.prune {
		r.diags.Add(out.Dropped(differences)...)
	}
	ds := r.accepted.Warnings(r.diags.Sorted())
	// After an error, some checks have not run.
	if len(diag.Errors(ds)) == 0 {
		ds = append(ds, r.accepted.Unmatched(accept.Scope{Names: warningsOf(names), Roots: loaded.Roots, Whole: loaded.IsWhole})...)
	}
	ds = r.settle(ds)
	switch {
	case len(diag.Errors(ds)) > 0:
		return ds
	case err != nil:
	case r.check:
		diffTo := r.Stdout
		if r.format != string(report.Text) {
			diffTo = r.Stderr
		}
		return slices.Concat(ds, output.Outdated(diffTo, differences, r.printer(nil), withoutCheck), diag.Promoted(out.Leftovers()))
	default:
		if err = output.WriteDifferences(differences); err == nil {
			err = output.Replace("", nil, harmful)
		}
	}
	if err != nil {
		return append(ds, diag.Errorf(diag.Range{}, "write", "%v", err))
	}
	for _, data := range out.Stdout {
		_, _ = r.Stdout.Write(data)
	}
	return ds
}

// refuseOutputs reports the output rules that do not go with the flags or the sources.
func (r *rootRun) refuseOutputs(out plan.Outputs) {
	switch {
	case len(out.Stdout) > 0 && r.check:
		r.diags.Add(usageError("--check compares files, but a rule sends output to stdout").
			WithHint("give the output rules with which the files were written"))
	case len(out.Stdout) > 0 && r.format != string(report.Text):
		r.diags.Add(usageError("--format %s writes to stdout, where a rule sends output too", r.format).
			WithHint("send that to a directory, or to output:none"))
	case slices.ContainsFunc(out.Files, func(f output.File) bool { return r.inputs.IsInRelease(f.Path) }):
		r.diags.Add(usageError("Go code cannot be written beside the packages of a release").WithHint("send it to a directory with output:dir=DIR"))
	}
}

// ownWarnings names the warning that only one generator other than crd gives.
var ownWarnings = map[string]string{
	"object": "missingcopy", "applyconfiguration": "applyconfig", "client": "client", "rbac": "rbac", "webhook": "webhook", "conversion": "narrowing",
}

// warningsOf returns the names of the warnings that some generators look for.
func warningsOf(generators []string) (names []string) {
	for _, generator := range generators {
		if generator == config.CRDOption.Name {
			names = append(names, slices.DeleteFunc(append(diag.InSource.List(), "markerscope"), func(name string) bool { return ownWarnings[name] != "" })...)
		} else {
			names = append(names, ownWarnings[generator])
		}
	}
	return names
}

// report prints text to standard error, since the generated files may be on standard output, and the other formats there.
func (r *rootRun) report(ds []diag.Diagnostic) {
	if r.format == string(report.Text) {
		r.print(ds...)
		return
	}
	failures := len(diag.Errors(ds))
	reporter := r.reporter(r.Stdout, r.format)
	reporter.AddAll(ds)
	_ = reporter.Close(report.Summary{JSON: struct {
		Errors   int `json:"errors"`
		Warnings int `json:"warnings"`
	}{failures, len(ds) - failures}})
}
