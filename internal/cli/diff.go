package cli

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/check/diff"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/accept"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
)

const formatMarkdown = "markdown"

type diffFlags struct {
	*projectFlags
	against                []string
	format, failOn, policy string
}

func diffCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "diff --against OLD [--against OLDER]... [FLAGS] [NEW]",
		Short: "say whether a change to an API breaks its users, and show an object that proves it",
		Long: `Compares what two releases of an API admit. NEW is Go packages (./... by default), or CRD files, folders
or - for standard input. OLD is any of those, git:REF for the same at that commit, or PACKAGES@VERSION.
Name the newest release first: the older ones tell which versions clusters have stored.
Exits with 0 if all is safe, 1 for a change that is breaking or undecided, and 2 if it could not run.`,
		Example: `  crdwright diff --against git:origin/main ./api/...
  crdwright diff --against ./api/...@v1.4.0 --format markdown ./api/...
  kubectl get crd widgets.example.com -o yaml | crdwright diff --against - config/crd/bases`,
	}
	f := &diffFlags{format: string(report.Text), failOn: string(diff.Undecided), policy: "users"}
	addAgainst(cmd, &f.against)
	addChoice(cmd, &f.format, "format", "the format of the findings; markdown is a changelog", append(report.Formats(), formatMarkdown)...)
	addChoice(cmd, &f.failOn, "fail-on", "the mildest verdict that gives exit code 1", string(diff.Undecided), string(diff.Breaking))
	addChoice(cmd, &f.policy, "policy", "report what breaks users, or what OLM v1 would block", "users", "olm")
	f.projectFlags = addServerFlags(cmd)
	return command{cmd, func(names []string) (int, error) {
		if len(names) == 0 {
			names = []string{"./..."}
		}
		if err := f.check(env, names); err != nil {
			return 0, err
		}
		return f.run(env, names), nil
	}, exitTrouble}
}

func (f *diffFlags) check(env Env, names []string) error {
	fromGo := namesPackages(env.Dir, names[0])
	switch stdin := slices.DeleteFunc(slices.Concat(f.against, names), func(name string) bool { return name != "-" }); {
	case len(f.against) == 0:
		return errors.New("no earlier release is named; try: crdwright diff --against git:HEAD")
	case slices.Contains(f.against, "") || slices.Contains(names, ""):
		return errors.New("a path is empty")
	case len(stdin) > 1:
		return errors.New("standard input can give only one release")
	case slices.ContainsFunc(names, func(name string) bool { return namesPackages(env.Dir, name) != fromGo }):
		return errors.New("give the new release either as Go packages or as CRDs, not as both")
	}
	return nil
}

func (f *diffFlags) run(env Env, names []string) int {
	diags, oldDiags := &diag.List{}, &diag.List{}
	var loaded []release
	var cleanup func()
	var loading sync.WaitGroup
	loading.Go(func() { loaded, cleanup = f.loadReleases(env, f.against, names, oldDiags) })
	updated, file, whole := f.loadNew(env, names, diags)
	loading.Wait()
	defer cleanup()
	diags.Add(oldDiags.Sorted()...)
	checkAccept(file, diags)
	server := cmp.Or(f.kubernetes, project.ConfiguredKubernetes(file, diags))
	var releases []diff.Release
	for _, r := range loaded {
		releases = append(releases, diff.Release{Name: r.Name, API: r.API, Relocate: r.relocate})
		for _, d := range malformedCRDs(r.API) {
			d.Range = r.relocate(d.Range)
			diags.Add(d)
		}
	}
	if env.print(diag.Errors(diags.Sorted())...) {
		return exitTrouble
	}
	accepted := accept.New(file)
	found, problems := diff.Compare(releases, updated, diff.Options{
		Diff: file.Diff, Conversions: file.Conversion, OLM: f.policy == "olm", Kubernetes: server, Accepts: accepted.Accepts,
	})
	if env.print(problems...) {
		return exitTrouble
	}
	checked := slices.DeleteFunc(ruleNames(diff.Rules()), func(name string) bool { return !found.Checks(name) })
	env.print(accepted.Unmatched(accept.Scope{Names: checked, Whole: whole})...)
	lenient := f.failOn == string(diff.Breaking)
	if f.format == formatMarkdown {
		found.WriteMarkdown(env.Stdout)
	} else {
		r := env.reporter(env.Stdout, f.format, report.SummaryOnly, diff.Rules())
		_ = r.Close(found.Write(r, report.Format(f.format), env.printer(nil), lenient))
	}
	if found.Count(diff.Breaking) > 0 || found.Count(diff.Undecided) > 0 && !lenient {
		return exitFindings
	}
	return 0
}

// loadNew returns the present API and its configuration. whole reports whether that is all of the project's API, and may be nil.
func (f *diffFlags) loadNew(env Env, names []string, diags *diag.List) (a *api.API, file *config.File, whole func() bool) {
	if !namesPackages(env.Dir, names[0]) {
		a = env.readSchemas(names, true, diags)
		diags.Add(malformedCRDs(a)...)
		return a, f.loadConfig(env, diags), nil
	}
	p := f.load(env, names, diags)
	if a = usable(p.API(), diags); len(a.Kinds) == 0 && !diags.HasErrors() {
		diags.Add(diag.Errorf(diag.Range{}, nameAgainst, "the new release declares no kind").WithHint("name the API's packages, as in ./api/..., or its CRDs"))
	}
	return a, p.Config, p.IsWhole
}

// malformedCRDs returns the errors that would let a comparison pass over a part of a CRD.
func malformedCRDs(a *api.API) (ds []diag.Diagnostic) {
	for _, k := range a.Kinds {
		ds = append(ds, k.CheckForClients(fromfile.NameCRD)...)
	}
	return ds
}
