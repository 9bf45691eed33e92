package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/gen/deepcopy"
	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/load"
	"github.com/crdwright/crdwright/internal/manifest"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/schema"
	"github.com/crdwright/crdwright/internal/verify"
	"github.com/crdwright/crdwright/internal/verify/probe"
)

const verifyUsage = `Usage: crdwright verify [flags] PACKAGES

Searches for values that the API server admits and your Go types cannot decode, and for values
that they write and it refuses or prunes. It compiles and runs the code of the packages.

Flags:
%s
Exit code: 0 if nothing was found, 1 for findings, 2 if the search could not run.
`

type verifyFlags struct {
	crds, tags              []string
	seed                    uint64
	format, crdArgs, config string
	help                    bool
}

func (f *verifyFlags) flagSet() *pflag.FlagSet {
	set := newFlagSet("verify")
	set.StringArrayVar(&f.crds, "crds", nil, "check the CRDs in the file or folder at `PATH`, and not generated ones; may be repeated")
	set.Uint64Var(&f.seed, "seed", 1, "the seed of the search; the same seed tries the same values")
	set.StringVar(&f.format, "format", "text", "text or json")
	set.StringVar(&f.crdArgs, "crd-args", "", "the crd generator's `ARGS`, as in generateEmbeddedObjectMeta=true")
	set.StringVar(&f.config, "config", "", "the configuration file, if it is not crdwright.yaml at the module's root")
	set.StringSliceVar(&f.tags, "load-build-tags", load.DefaultTags, "the build `tags` under which packages are read and, but for the default, compiled")
	set.BoolVarP(&f.help, "help", "h", false, "show this help")
	return set
}

func runVerify(env Env, args []string) int {
	var flags verifyFlags
	set := flags.flagSet()
	misuse := func(format string, args ...any) int {
		env.report(usageError(format, args...).WithHint(`"crdwright verify --help" lists the flags`))
		return 2
	}
	switch err := set.Parse(args); {
	case err != nil:
		return misuse("%v", err)
	case flags.help:
		fmt.Fprintf(env.Stdout, verifyUsage, set.FlagUsages())
		return 0
	case flags.format != "text" && flags.format != "json":
		return misuse("--format is %q, but must be text or json", flags.format)
	case set.NArg() == 0:
		return misuse("no package is named; try: crdwright verify ./api/...")
	}

	diags := &diag.List{}
	r := env.request(load.Config{Patterns: set.Args(), Tags: flags.tags}, env.loadConfig(flags.config, diags), diags)
	subjects, options := flags.plan(r)
	// The generator's warnings are for "crdwright crd" to give.
	if env.report(slices.DeleteFunc(diags.Sorted(), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })...) {
		return 2
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	progress := &progressLine{env: env}
	options.Progress = progress.show
	report, err := verify.Run(ctx, subjects, options)
	progress.clear()
	if ctx.Err() != nil {
		env.report(diag.Errorf(diag.Range{}, "verify", "interrupted"))
		return 2
	}
	if err != nil {
		cause, detail, _ := strings.Cut(err.Error(), "\n")
		env.report(diag.Errorf(diag.Range{}, "verify", "%s", cause))
		for line := range strings.Lines(detail) {
			fmt.Fprintln(env.Stderr, "   ", diag.Printable(strings.TrimSpace(line)))
		}
		return 2
	}
	text := report.Text
	if flags.format == "json" {
		text = report.JSON
	}
	if _, err := fmt.Fprint(env.Stdout, text(env.printer(env.Stdout))); err != nil {
		env.report(diag.Errorf(diag.Range{}, "write", "%v", err))
		return 2
	}
	return min(len(report.Findings), 1)
}

// plan pairs the packages' kinds with their CRDs.
func (f *verifyFlags) plan(r gen.Request) (subjects verify.Subjects, options verify.Options) {
	p, problems := parseOptions([]string{strings.TrimSuffix(crd.Generator.Option.Name+":"+f.crdArgs, ":")})
	if r.Diags.Add(problems...); r.Diags.HasErrors() {
		return subjects, options
	}
	// The default tag hides generated code, which the compiler needs.
	tags := slices.DeleteFunc(slices.Clone(f.tags), func(tag string) bool { return slices.Contains(load.DefaultTags, tag) })
	options = verify.Options{Seed: f.seed, Builder: probe.Builder{Dir: r.Dir, Tags: tags, Missing: func() map[string][]byte { return deepCopies(r) }}}
	generate := func(r gen.Request) []*crd.Definition {
		o := crd.SchemaOptions(r, p.jobs[0].options)
		o.Floats, o.MaxDescLen = schema.FloatsAllow, new(0)
		return crd.Build(r.Roots, o, r.Diags)
	}
	if len(f.crds) == 0 {
		if defs := generate(r); !r.Diags.HasErrors() {
			subjects = verify.Generated(defs, r.Diags)
		}
	} else {
		subjects = verify.Given(manifest.CRDs(r.Dir, f.crds, r.Diags), r.Roots, r.Diags)
		// Types on which the generator fails can still be held against their CRDs.
		quiet := r
		quiet.Diags = &diag.List{}
		options.Generated = schemaFinder(sync.OnceValue(func() []*crd.Definition { return generate(quiet) }))
	}
	if len(subjects.Kinds) == 0 && !r.Diags.HasErrors() {
		d := diag.Errorf(diag.Range{}, "verify", "the packages declare no kind").WithHint("a kind is a struct that embeds metav1.TypeMeta and metav1.ObjectMeta")
		if len(subjects.Skipped) > 0 {
			d = diag.Errorf(diag.Range{}, "verify", "no kind can be checked; for one, %s", subjects.Skipped[0]).
				WithHint("a CRD is paired with the type of its kind's name, in the package of its group and version")
		}
		r.Diags.Add(d)
	}
	return subjects, options
}

func schemaFinder(defs func() []*crd.Definition) func(*model.Decl) *jsonschema.Node {
	return func(kind *model.Decl) *jsonschema.Node {
		for _, d := range defs() {
			if i := slices.IndexFunc(d.Versions, func(v *crd.Version) bool { return v.Decl == kind }); i >= 0 {
				return d.Versions[i].Schema
			}
		}
		return nil
	}
}

// deepCopies returns the files that "crdwright object" would write, by path.
func deepCopies(r gen.Request) map[string][]byte {
	// Where this fails, the compiler says what is missing.
	r.Diags = &diag.List{}
	files := map[string][]byte{}
	for _, f := range deepcopy.Generator.Run(r, &marker.Marker{Def: deepcopy.Generator.Option}).Files {
		files[filepath.Join(f.Package.Dir, f.Name)] = f.Data
	}
	return files
}

// A progressLine is a line on a terminal that is rewritten in place.
type progressLine struct {
	env   Env
	stage string
	shown time.Time
}

func (p *progressLine) show(stage string, done, total int) {
	if stage == p.stage && time.Since(p.shown) < 100*time.Millisecond {
		return
	}
	p.stage, p.shown = stage, time.Now()
	if total > 0 {
		stage += fmt.Sprintf(": %d of %d", done, total)
	}
	p.write(stage)
}

func (p *progressLine) clear() { p.write("") }

func (p *progressLine) write(text string) {
	if isTerminal(p.env.Stderr) && p.env.Getenv("TERM") != "dumb" {
		fmt.Fprint(p.env.Stderr, "\r\x1b[K", text)
	}
}
