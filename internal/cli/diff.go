package cli

import (
	"errors"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/check/diff"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/accept"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/project/input"
)

const formatMarkdown = "markdown"

type diffRun struct {
	*session
	against, objects       []string
	format, failOn, policy string
}

func diffCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "diff --against SOURCE... [FLAGS] [SOURCE...]",
		Short: "say whether a change to an API breaks its users, and show an object that proves it",
		Long: `Compares what two releases of an API admit. After --against, git:REF stands for the new side at that commit.
Name the newest release first: the older ones tell which versions clusters have stored.
Exits with 0 if all is safe, 1 for a change that is breaking or undecided, and 2 if it could not run.` + sourcesHelp,
		Example: `  crdwright diff --against git:origin/main ./api/...
  crdwright diff --against ./api/...@v1.4.0 --format markdown ./api/...
  kubectl get crd widgets.example.com -o yaml | crdwright diff --against - config/crd/bases
  crdwright diff --against installed.yaml --objects stored.yaml bundle.yaml`,
	}
	r := &diffRun{format: string(report.Text), failOn: string(diff.Undecided), policy: "users"}
	addSources(cmd, &r.against, "against", "compare with the earlier release at `SOURCE`")
	addSources(cmd, &r.objects, "objects", "report only what the upgrade does to the stored objects in `FILE`, a directory or -")
	addChoice(cmd, &r.format, "format", "the format of the findings; markdown is a changelog", append(report.Formats(), formatMarkdown)...)
	addChoice(cmd, &r.failOn, "fail-on", "the mildest verdict that gives exit code 1", string(diff.Undecided), string(diff.Breaking))
	addChoice(cmd, &r.policy, "policy", "report what breaks users, or what OLM v1 would block", "users", "olm")
	r.session = newSession(env, cmd)
	addKubernetesVersion(cmd, &r.kubernetes)
	cmd.MarkFlagsMutuallyExclusive("fail-on", "strict")
	cmd.MarkFlagsMutuallyExclusive("objects", "policy")
	return command{cmd, r.session, func(names []string) (int, error) {
		if len(r.against) == 0 {
			return 0, errors.New("no earlier release is named; try: crdwright diff --against git:HEAD")
		}
		if r.objects != nil && r.format == formatMarkdown {
			return 0, errors.New("a changelog says nothing of stored objects; leave out --objects, or choose another format")
		}
		if err := oneStdin(r.against, r.objects, names); err != nil {
			return 0, err
		}
		return r.run(names), nil
	}}
}

func (r *diffRun) run(names []string) int {
	r.start()
	var earlier []input.Release
	var oldProblems diag.List
	var loading sync.WaitGroup
	loading.Go(func() { earlier = r.inputs.Releases(r.against, names, &oldProblems) })
	source := r.read(nil, names, input.CRDs)
	updated := source.API(&r.diags)
	if !r.diags.HasErrors() {
		r.diags.Add(input.NeedKinds(updated, "the new release")...)
	}
	objects := r.readObjects()
	loading.Wait()
	r.diags.Add(oldProblems.Sorted()...)
	if r.failed() {
		return exitTrouble
	}
	found := diff.Against(earlier, updated, diff.Options{
		Diff: r.config.Diff, Conversions: r.config.Conversion, OLM: r.policy == "olm", Kubernetes: r.kubernetes, Accepts: r.accepted.Accepts,
		Objects: objects, Progress: r.progress.show,
	}, &r.diags)
	if r.failed() {
		return exitTrouble
	}
	scope := accept.Scope{Names: slices.DeleteFunc(diag.Changes.List(), func(name string) bool { return !found.Checks(name) })}
	if source.Project != nil {
		scope.Whole = source.Project.IsWhole
	}
	r.warn(r.accepted.Unmatched(scope)...)
	found.Strict, found.Lenient = r.strict, r.failOn == string(diff.Breaking)
	if r.format == formatMarkdown {
		found.WriteMarkdown(r.Stdout)
	} else {
		reporter := r.reporter(r.Stdout, r.format)
		_ = reporter.Close(found.Write(reporter, report.Format(r.format)))
	}
	if found.Fails() {
		return exitFindings
	}
	return 0
}

// readObjects returns the documents of --objects. It is nil only without that flag.
func (r *diffRun) readObjects() []*manifest.Document {
	if r.objects == nil {
		return nil
	}
	objects := []*manifest.Document{}
	for d, problem := range manifest.ReadPaths(r.Dir, r.objects, r.Stdin, manifest.Options{Limits: manifest.ObjectLimits, Compressed: true}) {
		if problem != nil {
			r.diags.Add(*problem)
		} else {
			objects = append(objects, d)
		}
	}
	return objects
}
