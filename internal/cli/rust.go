package cli

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen/rust"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/project/config"
)

type rustFlags struct {
	*projectFlags
	from, groups         []string
	out, crate, integers string
	check                bool
}

func rustCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "rust [FLAGS] (PACKAGES | --from PATH...) --out DIR",
		Short: "write Rust types for kube-rs, from OpenAPI, CRDs or Go packages",
		Long: `Writes a crate of Rust types for kube-rs, from OpenAPI v2 or v3 documents, CRDs or Go API types.
Exits with 1 on an error, or a difference under --check.`,
	}
	f, set := &rustFlags{}, cmd.Flags()
	addFrom(cmd, &f.from)
	set.StringVar(&f.out, "out", "", "the crate's `folder`")
	set.StringVar(&f.crate, "crate", "", "the crate's `name` (default: that of the folder)")
	set.StringSliceVar(&f.groups, "groups", nil, "write only these API `groups` and the types that they use, such as core,networking.k8s.io")
	addChoice(cmd, &f.integers, "integers", "narrow for the smallest type that holds an integer's range (default), wire for i32 and i64", "narrow", "wire")
	addCheck(cmd, &f.check)
	f.projectFlags = addProjectFlags(cmd)
	return command{cmd, func(args []string) (int, error) {
		switch {
		case len(f.from)+len(args) == 0:
			return 0, errors.New("name Go packages, or files with --from")
		case f.out == "":
			return 0, errors.New("--out must name the crate's folder")
		case env.print(f.generate(env, args)...):
			return exitFindings, nil
		}
		return 0, nil
	}, exitFindings}
}

// generate writes or checks the crate, unless there is an error, and returns all diagnostics.
func (f *rustFlags) generate(env Env, args []string) []diag.Diagnostic {
	diags := &diag.List{}
	var a *api.API
	var file *config.File
	if len(f.from) > 0 {
		a, file = env.readSchemas(append(f.from, args...), false, diags), f.loadConfig(env, diags)
	} else {
		p := f.load(env, args, diags)
		a, file = usable(p.API(), diags), p.Config
	}
	dir := locate.Abs(env.Dir, f.out)
	crate := rust.Generate(a, rust.Options{
		Crate: cmp.Or(f.crate, rust.CrateName(filepath.Base(dir))), Groups: f.groups,
		Wire: cmp.Or(f.integers, file.Rust.Integers) == "wire", WireFields: file.Rust.WireFields,
		Names: file.Rust.Names, BuiltinTypes: file.Rust.BuiltinTypes,
	}, diags)
	return env.carryOut(rust.Plan(dir, crate, diags), f.check, diags)
}
