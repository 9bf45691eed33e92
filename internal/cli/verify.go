package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/check/verify"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/accept"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/project/input"
)

type verifyRun struct {
	*session
	crds, imports []string
	seed          uint64
	format        string
}

func verifyCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "verify [FLAGS] [PACKAGES]",
		Short: "search for values on which a CRD and its Go types disagree",
		Long: `Searches for values that the API server admits and your Go types cannot decode, and for values
that they write and it rejects or prunes. It sends objects through the conversions between a kind's
versions, and back. It compiles and runs the code of the packages.
Exits with 0 if nothing was found, 1 for findings, and 2 if the search could not run or skipped something.` + sourcesHelp,
	}
	r := &verifyRun{}
	addSources(cmd, &r.crds, "crds", "use the CRDs at `SOURCE`, in place of those that crdwright generates")
	cmd.Flags().Uint64Var(&r.seed, "seed", 1, "the seed of the search; the same seed tries the same values")
	cmd.Flags().StringArrayVar(&r.imports, "import", nil, "a `package` whose init sets up what a conversion needs, such as a client")
	addFormat(cmd, &r.format)
	r.session = newSession(env, cmd)
	addKubernetesVersion(cmd, &r.kubernetes)
	usage := fmt.Sprintf("the oldest Kubernetes to support, from %s, the default, to %s", kube.Oldest, kube.Newest)
	cmd.Flags().Lookup("kubernetes-version").Usage = usage
	return command{cmd, r.session, func(patterns []string) (int, error) { return r.run(patterns), nil }}
}

func (r *verifyRun) run(patterns []string) int {
	r.start()
	source := r.inputs.Read(patterns, input.Packages, &r.diags)
	p, subjects := source.Project, r.subjects(source)
	if r.failed() {
		return exitTrouble
	}
	found, err := verify.Run(subjects, verify.OptionsFor(p, len(r.crds) > 0, r.seed, r.imports, r.progress.show))
	if err != nil {
		r.print(verify.Failure(err))
		return exitTrouble
	}
	found.Settle(r.accepted.Accepts, r.strict)
	r.warn(r.accepted.Unmatched(accept.Scope{Names: append(diag.Verifying.List(), string(verify.Undecodable)), Roots: p.Roots, Whole: p.IsWhole})...)
	reporter := r.reporter(r.Stdout, r.format)
	summary := found.Write(reporter)
	_ = reporter.Close(summary)
	return exitCode(summary.Incomplete, found.Count() > 0)
}

// subjects pairs the packages' kinds with their CRDs.
func (r *verifyRun) subjects(source input.Source) (s verify.Subjects) {
	if r.diags.HasErrors() {
		return s
	}
	p := source.Project
	if len(r.crds) > 0 {
		source = r.inputs.Read(r.crds, input.CRDs, &r.diags)
	}
	s = verify.Pair(source.API(&r.diags), p, &r.diags)
	switch {
	case len(s.Kinds) > 0 || r.diags.HasErrors():
	case len(s.Skipped) > 0:
		r.diags.Add(diag.Errorf(diag.Range{}, "verify", "no kind can be checked; for one, %s", s.Skipped[0].Message).
			WithHint("a CRD is paired with the type of its kind's name, in the package of its group and version"))
	default:
		r.diags.Add(diag.Errorf(diag.Range{}, "verify", "the packages declare no kind").
			WithHint("a kind is a struct that embeds metav1.TypeMeta and metav1.ObjectMeta"))
	}
	return s
}
