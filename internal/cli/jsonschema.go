package cli

import (
	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/gen/jsonschema"
	"github.com/crdwright/crdwright/internal/output/folder"
	"github.com/crdwright/crdwright/internal/project/input"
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
		a := c.read(c.from, args, input.CRDs).APIWith(fullDescriptions, &c.diags)
		return jsonschema.Plan(dir, jsonschema.Generate(a, &c.diags), &c.diags)
	})
}
