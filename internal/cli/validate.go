package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/manifest"
	"github.com/crdwright/crdwright/internal/report"
	"github.com/crdwright/crdwright/internal/validate"
)

type validateFlags struct {
	*projectFlags
	crds, api, old []string
	format         string
}

func validateCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "validate (--crds PATH | --api PACKAGES) [FLAGS] FILES...",
		Short: "give the API server's verdict on custom resources, without a server",
		Long: `Gives the API server's verdict on custom resources, without a server. FILES are YAML or JSON files,
folders, or - for standard input. Exits with 0 if all is valid, 1 if an object is invalid or malformed,
and 2 if the check is incomplete.`,
		Example: `  crdwright validate --crds config/crd/bases config/samples
  kubectl get widgets -A -o yaml | crdwright validate --api ./api/... -`,
	}
	f := &validateFlags{}
	addCRDs(cmd, &f.crds)
	cmd.Flags().StringArrayVar(&f.api, "api", nil, "take the schemas from Go `PACKAGES`, and find what their types cannot decode; may be repeated")
	cmd.Flags().StringArrayVar(&f.old, "old", nil, "validate each object as an update of the one of its name in `FILE`; may be repeated")
	addFormat(cmd, &f.format)
	f.projectFlags = addProjectFlags(cmd)
	return command{cmd, func(files []string) (int, error) {
		if err := f.check(files); err != nil {
			return 0, err
		}
		return f.run(env, files), nil
	}, exitTrouble}
}

func (f *validateFlags) check(files []string) error {
	fromStdin := slices.DeleteFunc([][]string{f.crds, f.old, files}, func(paths []string) bool { return !slices.Contains(paths, "-") })
	switch {
	case (len(f.crds) == 0) == (len(f.api) == 0):
		return errors.New("give either --crds or --api")
	case len(f.api) == 0 && f.anyGiven():
		return errors.New("--compat, --config, --crd-args and --load-build-tags need --api")
	case len(files) == 0:
		return errors.New("no file is named; - is standard input")
	case len(fromStdin) > 1:
		return errors.New("standard input can give only one of the CRDs, the old objects and the new objects")
	}
	return nil
}

func (f *validateFlags) run(env Env, files []string) int {
	read := func(paths []string) manifest.Stream {
		return manifest.ReadPaths(env.Dir, paths, env.Stdin, manifest.Options{AsSent: true})
	}
	diags := &diag.List{}
	validator := validate.Validator{Catalog: validate.NewCatalog(f.schemas(env, diags))}
	if len(f.old) > 0 {
		validator.Old = validate.ReadOld(read(f.old), validator.Catalog, diags)
	}
	if env.print(diag.Errors(diags.Sorted())...) {
		return exitTrouble
	}
	r := env.reporter(env.Stdout, f.format, report.Standard, validate.Rules())
	summary := validator.Run(read(files), r.Add)
	_ = r.Close(summary.Report())
	switch {
	case summary.Incomplete:
		return exitTrouble
	case summary.Invalid+summary.Malformed > 0:
		return exitFindings
	}
	return 0
}

func (f *validateFlags) schemas(env Env, diags *diag.List) *api.API {
	if len(f.crds) > 0 {
		return env.readSchemas(f.crds, true, diags)
	}
	a := usable(f.load(env, f.api, diags).API(), diags)
	if len(a.Kinds) == 0 && !diags.HasErrors() {
		diags.Add(usageError("the packages of --api declare no kind").WithHint("name the API's packages, as in --api ./api/..."))
	}
	return a
}
