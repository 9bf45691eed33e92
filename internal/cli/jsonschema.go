package cli

import (
	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/output/folder"
)

func jsonSchemaCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "jsonschema [FLAGS] [SOURCE...] --out DIR",
		Short: "write JSON Schemas for editors and kubeconform",
		Long:  "Writes GROUP/kind_version.json for each served version of each kind.",
		Example: `  crdwright jsonschema ./api/... --out schemas
  crdwright jsonschema --from config/crd/bases --out schemas --check`,
	}
	return newFolderCommand(env, cmd, func(c *folderCommand, dir string, args []string) folder.Plan {
		return c.request(c.from, args).JSONSchema(dir)
	})
}
