package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/verify"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/accept"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/gen/deepcopy"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project"
)

type verifyFlags struct {
	*projectFlags
	crds    []string
	imports []string
	seed    uint64
	format  string
}

func verifyCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "verify [FLAGS] PACKAGES",
		Short: "search for values on which a CRD and its Go types disagree",
		Long: `Searches for values that the API server admits and your Go types cannot decode, and for values
that they write and it refuses or prunes. It sends objects through the conversions between a kind's
versions, and back. It compiles and runs the code of the packages.
Exits with 0 if nothing was found, 1 for findings, and 2 if the search could not run.`,
	}
	f := &verifyFlags{}
	addCRDs(cmd, &f.crds)
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "the seed of the search; the same seed tries the same values")
	cmd.Flags().StringArrayVar(&f.imports, "import", nil, "a `package` whose init sets up what a conversion needs, such as a client")
	addFormat(cmd, &f.format)
	f.projectFlags = addServerFlags(cmd)
	return command{cmd, func(patterns []string) (int, error) {
		if len(patterns) == 0 {
			return 0, errors.New("no package is named; try crdwright verify ./api/... in your module")
		}
		return f.run(env, patterns), nil
	}, exitTrouble}
}

func (f *verifyFlags) run(env Env, patterns []string) int {
	diags := &diag.List{}
	p := f.load(env, patterns, diags)
	checkAccept(p.Config, diags)
	subjects := f.subjects(env, p, diags)
	if env.print(diag.Errors(diags.Sorted())...) {
		return exitTrouble
	}
	progress := &progressLine{env: env}
	options := verify.Options{
		Seed: f.seed, Kubernetes: p.Kubernetes, Progress: progress.show,
		Builder: probe.Builder{Dir: p.Dir, Tags: p.CompileTags(), Imports: f.imports, Missing: func() map[string][]byte { return deepcopy.Files(p, &diag.List{}) }},
	}
	if len(f.crds) > 0 {
		// Types on which the generator fails can still be checked against their CRDs, so its problems do not count.
		options.Generated = func(kind *model.Decl) *schema.Node {
			root, _ := p.API().Go.Root(kind)
			return root
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	found, err := verify.Run(ctx, subjects, options)
	progress.clear()
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if err != nil {
		cause, detail, _ := strings.Cut(err.Error(), "\n")
		env.print(diag.Errorf(diag.Range{}, "verify", "%s", cause))
		for line := range strings.Lines(detail) {
			fmt.Fprintln(env.Stderr, "   ", diag.Printable(strings.TrimSpace(line)))
		}
		return exitTrouble
	}
	accepted := accept.New(p.Config)
	found.Drop(accepted.Accepts)
	env.print(accepted.Unmatched(accept.Scope{Names: ruleNames(verify.Rules()), Roots: p.Roots, Whole: p.IsWhole})...)
	r := env.reporter(env.Stdout, f.format, report.SummaryOnly, verify.Rules())
	_ = r.Close(found.Write(r, env.printer(nil)))
	return min(len(found.Findings), exitFindings)
}

// subjects pairs the packages' kinds with their CRDs.
func (f *verifyFlags) subjects(env Env, p *project.Project, diags *diag.List) (s verify.Subjects) {
	var a *api.API
	switch {
	case diags.HasErrors():
		return s
	case len(f.crds) > 0:
		a = env.readSchemas(f.crds, true, diags)
	default:
		a = usable(p.API(), diags)
	}
	if s = verify.Pair(a, p.Roots, diags); len(s.Kinds) > 0 || diags.HasErrors() {
		return s
	}
	d := diag.Errorf(diag.Range{}, "verify", "the packages declare no kind").WithHint("a kind is a struct that embeds metav1.TypeMeta and metav1.ObjectMeta")
	if len(s.Skipped) > 0 {
		d = diag.Errorf(diag.Range{}, "verify", "no kind can be checked; for one, %s", s.Skipped[0]).
			WithHint("a CRD is paired with the type of its kind's name, in the package of its group and version")
	}
	diags.Add(d)
	return s
}
