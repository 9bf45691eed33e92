package cli

import "github.com/spf13/cobra"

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
		document := s.request(from, args).OpenAPI(format)
		switch {
		case s.failed():
			return exitTrouble, nil
		case s.warn(s.diags.Sorted()...):
			return exitFindings, nil
		}
		_, _ = s.Stdout.Write(document)
		return 0, nil
	}}
}
