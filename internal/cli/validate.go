package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/load"
	"github.com/crdwright/crdwright/internal/manifest"
	"github.com/crdwright/crdwright/internal/schema"
	"github.com/crdwright/crdwright/internal/validate"
)

const validateUsage = `Usage: crdwright validate (--crds PATH | --api PACKAGES) [flags] FILES...

Gives the API server's verdict on custom resources, without a server. FILES are YAML or
JSON files, folders, or - for standard input. To find the stored object that breaks a watch:

  kubectl get widgets -A -o yaml | crdwright validate --api ./api/... -

Flags:
%s
Exit codes: 0 if all is valid, 1 if an object is invalid or malformed, 2 if the check is incomplete.
`

type validateFlags struct {
	crds, api, old, tags    []string
	format, crdArgs, config string
	help                    bool
}

func (f *validateFlags) flagSet() *pflag.FlagSet {
	set := newFlagSet("validate")
	set.StringArrayVar(&f.crds, "crds", nil, "the file or folder at `PATH` holds the CRDs; may be repeated")
	set.StringArrayVar(&f.api, "api", nil, "take the schemas from Go `PACKAGES`, and find what their types cannot decode; may be repeated")
	set.StringArrayVar(&f.old, "old", nil, "judge each object as an update of the one of its name in `FILE`; may be repeated")
	set.StringVar(&f.format, "format", "text", "text, json or sarif")
	set.StringVar(&f.crdArgs, "crd-args", "", "with --api, the crd generator's `ARGS`, as in generateEmbeddedObjectMeta=true")
	set.StringVar(&f.config, "config", "", "with --api, the configuration file, if it is not crdwright.yaml at the module's root")
	set.StringSliceVar(&f.tags, "load-build-tags", load.DefaultTags, "with --api, the build tags under which packages are read")
	set.BoolVarP(&f.help, "help", "h", false, "show this help")
	return set
}

// misuse returns what is wrong with a command line that parses, or "".
func (f *validateFlags) misuse(set *pflag.FlagSet) string {
	switch {
	case (len(f.crds) == 0) == (len(f.api) == 0):
		return "give either --crds or --api"
	case len(f.api) == 0 && slices.ContainsFunc([]string{"crd-args", "config", "load-build-tags"}, set.Changed):
		return "--crd-args, --config and --load-build-tags need --api"
	case set.NArg() == 0:
		return "no file is named; - is standard input"
	case slices.Contains(f.old, "-") && slices.Contains(set.Args(), "-"):
		return "standard input cannot give both the old and the new objects"
	case !slices.Contains([]string{"text", "json", "sarif"}, f.format):
		return fmt.Sprintf("--format is text, json or sarif, not %q", f.format)
	}
	return ""
}

func runValidate(env Env, args []string) int {
	const invalid, incomplete = 1, 2
	var flags validateFlags
	set := flags.flagSet()
	var misuse string
	if err := set.Parse(args); err != nil {
		misuse = err.Error()
	} else if flags.help {
		fmt.Fprintf(env.Stdout, validateUsage, set.FlagUsages())
		return 0
	} else {
		misuse = flags.misuse(set)
	}
	if misuse != "" {
		env.report(usageError("%s", misuse).WithHint(`"crdwright validate --help" lists the flags`))
		return incomplete
	}
	read := func(paths []string) manifest.Stream {
		return manifest.ReadPaths(env.Dir, paths, env.Stdin, manifest.Options{AsSent: true})
	}
	diags := &diag.List{}
	validator := validate.Validator{Catalog: flags.catalog(env, diags)}
	if len(flags.old) > 0 {
		validator.Old = validate.ReadOld(read(flags.old), validator.Catalog, diags)
	}
	// Warnings about the Go types are the generator's to give.
	if env.report(slices.DeleteFunc(diags.Sorted(), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })...) {
		return incomplete
	}
	report := flags.report(env)
	summary := validator.Run(read(set.Args()), report.Add)
	switch err := report.Close(summary); {
	case err != nil:
		env.report(diag.Errorf(diag.Range{}, "write", "%v", err))
		return incomplete
	case summary.Incomplete:
		return incomplete
	case summary.Invalid+summary.Malformed > 0:
		return invalid
	}
	return 0
}

func (f *validateFlags) report(env Env) validate.Report {
	switch f.format {
	case "json":
		return validate.NewJSON(env.Stdout, env.printer(env.Stdout))
	case "sarif":
		return validate.NewSARIF(env.Stdout, version(), env.Dir)
	}
	return validate.NewText(env.Stdout, env.printer(env.Stdout))
}

func (f *validateFlags) catalog(env Env, diags *diag.List) validate.Catalog {
	if len(f.crds) > 0 {
		return validate.FromCRDs(manifest.CRDs(env.Dir, f.crds, diags))
	}
	option := crd.Generator.Option.Name
	if f.crdArgs != "" {
		option += ":" + f.crdArgs
	}
	p, problems := parseOptions([]string{option})
	if diags.Add(problems...); diags.HasErrors() {
		return nil
	}
	r := env.request(load.Config{Patterns: f.api, Tags: f.tags}, env.loadConfig(f.config, diags), diags)
	options := crd.SchemaOptions(r, p.jobs[0].options)
	options.Floats, options.MaxDescLen = schema.FloatsAllow, new(0)
	defs := crd.Build(r.Roots, options, diags)
	if len(defs) == 0 && !diags.HasErrors() {
		diags.Add(usageError("the packages of --api declare no kind").WithHint("name the API's packages, as in --api ./api/..."))
	}
	if diags.HasErrors() {
		return nil
	}
	return validate.FromGo(defs, diags)
}
