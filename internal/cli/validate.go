package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/check/validate"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/kustomize"
)

type validateFlags struct {
	*projectFlags
	selectorFlags
	crds, api, openapi, old []string
	builtin, strict, apply  bool
	manager, format         string
}

func validateCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "validate [--crds PATH | --api PACKAGES] [FLAGS] FILES...",
		Short: "give the API server's verdict on manifests, without a server",
		Long: `Gives the API server's verdict on manifests, without a server. FILES are YAML or JSON files, folders,
or - for standard input. A folder with a kustomization is judged by what it builds. Exits with 0 if all
is valid, 1 if an object is invalid or malformed, and 2 if the check is incomplete.`,
		Example: `  crdwright validate --strict --crds crds --kubernetes-version 1.33 .
  kubectl get widgets -A -o yaml | crdwright validate --api example.com/widgets/api/...@v1.2.0 -`,
	}
	f, set := &validateFlags{format: string(report.Text)}, cmd.Flags()
	addCRDs(cmd, &f.crds)
	set.StringArrayVar(&f.api, "api", nil, "take the schemas from Go `PACKAGES` or PACKAGES@VERSION, and find what their types cannot decode; may be repeated")
	set.BoolVar(&f.builtin, "builtin", false, "also check built-in kinds, and use the CRDs among FILES; the default without --crds and --api")
	set.StringArrayVar(&f.openapi, "openapi", nil, "like --builtin, with a cluster's own OpenAPI documents at `PATH`; may be repeated")
	set.BoolVar(&f.strict, "strict", false, "like --builtin, and fail on an object without a schema, a remote base or empty input")
	f.addSelectors(cmd)
	set.StringArrayVar(&f.old, "old", nil, "validate each object as an update of the one of its name in `FILE`; may be repeated")
	set.BoolVar(&f.apply, "apply", false, "merge each object into the old one, as server-side apply does")
	set.StringVar(&f.manager, "field-manager", "kubectl", "the `name` under which --apply applies")
	addChoice(cmd, &f.format, "format", "the format of the findings", append(report.Formats(), string(report.JUnit))...)
	f.projectFlags = addServerFlags(cmd)
	set.Lookup("kubernetes-version").Usage = "the Kubernetes whose verdict to give, from " + kube.Oldest.String() + " to " + kube.Newest.String() + ", the default"
	return command{cmd, func(files []string) (int, error) {
		if err := f.check(files); err != nil {
			return 0, err
		}
		return f.run(env, files), nil
	}, exitTrouble}
}

func (f *validateFlags) check(files []string) error {
	fromStdin := slices.DeleteFunc([][]string{f.crds, f.openapi, f.old, files}, func(paths []string) bool { return !slices.Contains(paths, "-") })
	switch {
	case len(f.crds) > 0 && len(f.api) > 0:
		return errors.New("give either --crds or --api")
	case len(f.api) == 0 && slices.ContainsFunc([]string{"compat", "crd-args", "load-build-tags"}, f.set.Changed):
		return errors.New("--compat, --crd-args and --load-build-tags need --api")
	case f.apply && len(f.old) == 0:
		return errors.New("--apply needs --old")
	case f.manager == "" || f.set.Changed("field-manager") && !f.apply:
		return errors.New("--field-manager needs a name, and --apply")
	case len(files) == 0:
		return errors.New("no file is named; - is standard input")
	case len(fromStdin) > 1:
		return errors.New("standard input can give only one of the schemas, the old objects and the new objects")
	}
	return nil
}

func (f *validateFlags) run(env Env, files []string) int {
	diags := &diag.List{}
	asked := f.builtin || f.strict || len(f.openapi) > 0
	noSource := !asked && len(f.crds)+len(f.api) == 0
	inputs := validate.Inputs{Paths: files, Dir: env.Dir, Stdin: env.Stdin, Program: kustomize.FindProgram(env.Getenv("PATH")), Builtin: asked || noSource}
	validator := &validate.Validator{Strict: f.strict}
	if f.apply {
		validator.Apply = f.manager
	}
	configuration := f.loadConfig(env, diags)
	f.selectorFlags.apply(env, configuration, validator, &inputs, diags)

	cluster := f.readOpenAPI(env, diags)
	validator.Catalog = validate.NewCatalog(cmp.Or(f.kubernetes, releaseOf(cluster), project.ConfiguredKubernetes(configuration, diags)))
	cleanup := f.addSchemas(env, validator.Catalog, diags)
	defer cleanup()
	if env.print(diag.Errors(diags.Sorted())...) {
		return exitTrouble
	}
	tree := validate.Gather(inputs)
	defer tree.Close()
	if inputs.Builtin {
		validator.Catalog.AddBuiltin(cluster, tree)
	}
	if len(f.old) > 0 {
		validator.Old = validate.ReadOld(manifest.ReadPaths(env.Dir, f.old, env.Stdin, manifest.Options{AsSent: true}), validator.Catalog, diags)
		if env.print(diag.Errors(diags.Sorted())...) {
			return exitTrouble
		}
	}

	r := env.reporter(env.Stdout, f.format, report.Standard, validate.Rules())
	summary := validator.Run(tree, r)
	r.AddAll(f.unusedTypes(validator.As))
	// A command line that has lost its --crds must not turn green.
	if noSource && len(summary.NoSchema) > 0 && !summary.HasErrors {
		summary.Incomplete = true
		r.Add(report.Finding{Diagnostic: diag.Errorf(diag.Range{}, nameUsage, "the input has custom resources, and no schema is named for them").
			WithHint("give --crds or --api, or --builtin to check only the rest")})
	}
	_ = r.Close(summary.Report())
	switch {
	case summary.Incomplete:
		return exitTrouble
	case summary.HasErrors:
		return exitFindings
	}
	return 0
}

// readOpenAPI returns the documents of --openapi, or nil.
func (f *validateFlags) readOpenAPI(env Env, diags *diag.List) *api.API {
	if len(f.openapi) == 0 {
		return nil
	}
	var problems diag.List
	a := env.readSchemas(f.openapi, false, &problems)
	for _, d := range a.Documents {
		diags.Add(d.Problems.Sorted()...)
	}
	if found := problems.Sorted(); len(a.Documents) > 0 || slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Name != fromfile.NameOpenAPI || d.Range.IsValid() }) {
		diags.Add(found...)
	} else {
		diags.Add(diag.Errorf(diag.Range{}, fromfile.NameOpenAPI, "there is no OpenAPI document in %s", strings.Join(f.openapi, ", ")).
			WithHint("a cluster gives one with: kubectl get --raw /openapi/v2"))
	}
	return a
}

// releaseOf returns the known version that is nearest to that of a cluster's documents, or zero.
func releaseOf(cluster *api.API) kube.Version {
	if cluster == nil || len(cluster.Documents) == 0 || cluster.Documents[0].Release == 0 {
		return 0
	}
	return min(max(kube.Version(cluster.Documents[0].Release), kube.Oldest), kube.Newest)
}

// addSchemas adds the kinds of --crds or --api. Call cleanup after the catalog's last use.
func (f *validateFlags) addSchemas(env Env, c *validate.Catalog, diags *diag.List) (cleanup func()) {
	if len(f.crds) > 0 {
		c.Add(env.readSchemas(f.crds, true, diags))
	}
	var local, released []string
	for _, source := range f.api {
		if strings.Contains(source, "@") && !exists(locate.Abs(env.Dir, fixedPart(source))) {
			released = append(released, source)
		} else {
			local = append(local, source)
		}
	}
	if len(local) > 0 {
		a := usable(f.load(env, local, diags).API(), diags)
		if len(a.Kinds) == 0 && !diags.HasErrors() {
			diags.Add(usageError("the packages of --api declare no kind").WithHint("name the API's packages, as in --api ./api/..."))
		}
		c.Add(a)
	}
	releases, cleanup := f.loadReleases(env, released, nil, diags)
	for _, r := range releases {
		c.Add(r.API)
	}
	return cleanup
}
