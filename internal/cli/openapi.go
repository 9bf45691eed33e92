package cli

import (
	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/gen/openapi"
	"github.com/crdwright/crdwright/internal/project/input"
)

func openAPICommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "openapi [FLAGS] [SOURCE...]",
		Short: "print an OpenAPI document with integer ranges, of an API or a cluster",
		Long: `Given Go packages or CRDs, prints an OpenAPI v3 document of their kinds. Given a swagger v2 or
OpenAPI v3 document, prints it with the ranges of the built-in integer fields added.
Exits with 2 if it could not run.` + sourcesHelp,
	}
	var from []string
	var format string
	addSources(cmd, &from, "from", "read the files at `SOURCE`, even if that has Go code")
	addChoice(cmd, &format, "format", "the syntax of the output; by default that of a given document, or else json", "json", "yaml")
	s := newSession(env, cmd)
	return command{cmd, s, func(args []string) (int, error) {
		s.start()
		var a *api.API
		if source := s.read(from, args, input.CRDs|input.OpenAPI); source.Project != nil {
			a = source.Project.APIWithReferences()
			s.diags.Add(api.WithoutFloats(a.Problems)...)
		} else {
			a = source.API(&s.diags)
		}
		if s.failed() {
			return exitTrouble, nil
		}
		doc := openapi.Of(a, &s.diags)
		switch {
		case s.failed():
			return exitTrouble, nil
		case s.warn(s.diags.Sorted()...):
			return exitFindings, nil
		case format == "yaml":
			doc.Syntax = manifest.YAML
		case format == "json" && doc.Syntax == manifest.YAML:
			doc.Syntax = manifest.IndentedJSON
		}
		_, _ = s.Stdout.Write(doc.Encode())
		return 0, nil
	}}
}
