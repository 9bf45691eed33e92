package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/output/folder"
	"github.com/crdwright/crdwright/internal/output/plan"
)

func docsCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "docs [FLAGS] [SOURCE...] --out DIR",
		Short: "write the API's reference as Markdown or as a static site",
		Long:  "Writes a reference of an API's kinds, with all that the API server enforces.",
		Example: `  crdwright docs ./api/... --out docs/reference
  crdwright docs --from config/crd/bases --format html --out site --against git:v1.2.0`,
	}
	o := plan.DocsOptions{Format: "markdown"}
	addChoice(cmd, &o.Format, "format", "the format of the pages", "markdown", "html")
	addSources(cmd, &o.Against, "against", "say what has changed since the release at `SOURCE`")
	cmd.Flags().StringVar(&o.Release, "release", "", "the `name` of the present release, for the changes since the newest --against")
	return newFolderCommand(env, cmd, func(c *folderCommand, dir string, args []string) folder.Plan {
		err := oneStdin(c.from, args, o.Against)
		if o.Release != "" && len(o.Against) == 0 {
			err = errors.New("--release names the changes since an earlier release, and so needs --against")
		}
		if err != nil {
			c.diags.Add(usageError("%v", err))
			return folder.Plan{}
		}
		return c.request(c.from, args).Docs(dir, o)
	})
}
