package cli

import (
	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/gen/rust"
	"github.com/crdwright/crdwright/internal/output/folder"
	"github.com/crdwright/crdwright/internal/output/plan"
)

func rustCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "rust [FLAGS] [SOURCE...] --out DIR",
		Short: "write Rust types for kube-rs",
		Long:  "Writes a crate of Rust types for kube-rs. It also reads OpenAPI documents of version 2 or 3.",
	}
	var options plan.RustOptions
	cmd.Flags().StringVar(&options.Crate, "crate", "", "the crate's `name` (default: that of the directory)")
	cmd.Flags().StringSliceVar(&options.Groups, "groups", nil, "write only these API `groups` and the types that they use, such as core,networking.k8s.io")
	addChoice(cmd, &options.Integers, "integers", "narrow for the smallest type that holds an integer's range (default), wire for i32 and i64", "narrow", "wire")
	addChoice(cmd, &options.Kube, "kube", "the major version of kube-rs (default: the newest)", rust.KubeVersions()...)
	cmd.Flags().StringSliceVar(&options.Derive, "derive", nil, "more `traits` to derive, such as Eq,WidgetSpec=Hash")
	cmd.Flags().StringSliceVar(&options.Dependencies, "dependencies", nil, "the `crates` of those derives, such as strum@0.27/derive")
	cmd.Flags().StringSliceVar(&options.Variants, "variants", nil, "`names` for the variants of enums, such as replace=LowerReplace")
	return newFolderCommand(env, cmd, func(c *folderCommand, dir string, args []string) folder.Plan {
		return c.request(c.from, args).Rust(dir, options)
	})
}
