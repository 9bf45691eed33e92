package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/gen/openapi"
	"github.com/crdwright/crdwright/internal/project"
)

type openAPIFlags struct {
	*projectFlags
	from          []string
	format        string
	builtinRanges bool
}

func openAPICommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "openapi [FLAGS] (PACKAGES | --from PATH...)",
		Short: "print an OpenAPI document with integer ranges, of Go packages, CRDs or a cluster",
		Long: `Given Go packages or CRDs, prints an OpenAPI v3 document of their kinds. Given a swagger v2 or
OpenAPI v3 document, prints it with the ranges of the built-in integer fields added. Exits with 1 on an error.`,
	}
	f := &openAPIFlags{}
	addFrom(cmd, &f.from)
	addChoice(cmd, &f.format, "format", "the syntax of the output; by default that of a given document, or else json", "json", "yaml")
	cmd.Flags().BoolVar(&f.builtinRanges, "builtin-ranges", false, "bound the built-in types inside the packages' kinds, as crd:builtinRanges=true does")
	f.projectFlags = addProjectFlags(cmd)
	return command{cmd, func(args []string) (int, error) { return f.run(env, args) }, exitFindings}
}

func (f *openAPIFlags) run(env Env, args []string) (int, error) {
	diags := &diag.List{}
	var a *api.API
	switch {
	case len(f.from)+len(args) == 0:
		return 0, errors.New("name Go packages, or files with --from")
	case len(f.from) == 0:
		o := f.options(env, args, diags)
		o.Config = f.loadConfig(env, diags)
		if f.set.Changed("builtin-ranges") {
			o.CRD.BuiltinRanges = &f.builtinRanges
		}
		a = project.Load(o, diags).APIWithReferences()
		diags.Add(api.WithoutFloats(a.Problems)...)
	case f.builtinRanges || f.anyGiven():
		return 0, errors.New("--builtin-ranges, --compat, --config, --crd-args and --load-build-tags are for packages, not for --from")
	default:
		a = env.readSchemas(append(f.from, args...), false, diags)
	}
	var doc *openapi.Document
	if !diags.HasErrors() {
		doc = openapi.Of(a, diags)
	}
	if env.print(diags.Sorted()...) {
		return exitFindings, nil
	}
	if f.format == "yaml" {
		doc.Syntax = manifest.YAML
	} else if f.format == "json" && doc.Syntax == manifest.YAML {
		doc.Syntax = manifest.IndentedJSON
	}
	_, _ = env.Stdout.Write(doc.Encode())
	return 0, nil
}
