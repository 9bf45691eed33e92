package cli

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/gen/rust"
	"github.com/crdwright/crdwright/internal/output/folder"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/input"
)

func rustCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "rust [FLAGS] [SOURCE...] --out DIR",
		Short: "write Rust types for kube-rs",
		Long:  "Writes a crate of Rust types for kube-rs. It also reads OpenAPI documents of version 2 or 3.",
	}
	var options rust.Options
	var integers string
	cmd.Flags().StringVar(&options.Crate, "crate", "", "the crate's `name` (default: that of the folder)")
	cmd.Flags().StringSliceVar(&options.Groups, "groups", nil, "write only these API `groups` and the types that they use, such as core,networking.k8s.io")
	addChoice(cmd, &integers, "integers", "narrow for the smallest type that holds an integer's range (default), wire for i32 and i64", "narrow", "wire")
	return newFolderCommand(env, cmd, func(c *folderCommand, dir string, args []string) folder.Plan {
		source, settings := c.read(c.from, args, input.CRDs|input.OpenAPI), c.config.Rust
		options.Crate = cmp.Or(options.Crate, rust.CrateName(filepath.Base(dir)))
		options.Wire, options.WireFields = cmp.Or(integers, settings.Integers) == "wire", settings.WireFields
		options.Names, options.BuiltinTypes, options.Shipped = settings.Names, settings.BuiltinTypes, source.API(&c.diags)
		// A type is as wide as Go has it, whether or not a released CRD lacks its bounds.
		var unreleased config.CRD
		if source.Project != nil && source.Project.CRD.Released != nil {
			unreleased.Released = new("")
		}
		return rust.Plan(dir, rust.Generate(source.APIWith(unreleased, &c.diags), options, &c.diags), &c.diags)
	})
}
