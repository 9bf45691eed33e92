package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/jsonschema"
	"github.com/crdwright/crdwright/internal/golang/locate"
)

type jsonSchemaFlags struct {
	*projectFlags
	from  []string
	out   string
	check bool
}

func jsonSchemaCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "jsonschema [FLAGS] (PACKAGES | --from PATH...) --out DIR",
		Short: "write JSON Schemas for editors and kubeconform, from Go packages or CRDs",
		Long: `Writes GROUP/kind_version.json for each served version of each kind.
Exits with 1 on an error, or a difference under --check.`,
		Example: `  crdwright jsonschema ./api/... --out schemas
  crdwright jsonschema --from config/crd/bases --out schemas --check`,
	}
	f := &jsonSchemaFlags{}
	cmd.Flags().StringArrayVar(&f.from, "from", nil, "read the CRDs at `PATH`: "+sourcesHelp)
	cmd.Flags().StringVar(&f.out, "out", "", "the `folder` to write to")
	addCheck(cmd, &f.check)
	f.projectFlags = addProjectFlags(cmd)
	return command{cmd, func(args []string) (int, error) {
		diags := &diag.List{}
		var a *api.API
		switch {
		case len(f.from)+len(args) == 0:
			return 0, errors.New("name Go packages, or CRDs with --from")
		case f.out == "":
			return 0, errors.New("--out must name the folder to write to")
		case len(f.from) == 0:
			a = withFullDescriptions(f.load(env, args, diags), diags)
		case f.anyGiven():
			return 0, errors.New("--compat, --config, --crd-args and --load-build-tags are for packages, not for --from")
		default:
			a = env.readSchemas(append(f.from, args...), true, diags)
		}
		plan := jsonschema.Plan(locate.Abs(env.Dir, f.out), jsonschema.Generate(a, diags), diags)
		if env.print(env.carryOut(plan, f.check, diags)...) {
			return exitFindings, nil
		}
		return 0, nil
	}, exitFindings}
}
