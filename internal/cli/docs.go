package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/gen/docs"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/output/folder"
	"github.com/crdwright/crdwright/internal/output/plan"
)

func docsCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "docs [FLAGS] [SOURCE...] --out DIR|FILE",
		Short: "write the API's reference as Markdown, AsciiDoc or a static site",
		Long:  "Writes a reference of an API's kinds, with all that the API server enforces.",
		Example: `  crdwright docs ./api/... --out docs/reference
  crdwright docs ./api/... --out website/api.md --header hack/front-matter.md
  crdwright docs --from config/crd/bases --format html --out site --against git:v1.2.0`,
	}
	var o plan.DocsOptions
	addChoice(cmd, &o.Format, "format", "the format; by default that of the page or the template, or markdown", docs.Formats()...)
	cmd.Flags().StringVar(&o.Header, "header", "", "start each page with the front matter or other text in `file`")
	cmd.Flags().StringVar(&o.Template, "template", "", "lay out one page with the Go template in `file`")
	addSources(cmd, &o.Against, "against", "say what has changed since the release at `SOURCE`")
	cmd.Flags().StringVar(&o.Release, "release", "", "the `name` of the present release, for the changes since the newest --against")
	declared := newFolderCommand(env, cmd, func(c *folderCommand, out string, args []string) folder.Plan {
		err := oneStdin(c.from, args, o.Against)
		if o.Release != "" && len(o.Against) == 0 {
			err = errors.New("--release names the changes since an earlier release, and so needs --against")
		}
		if err != nil {
			c.diags.Add(usageError("%v", err))
			return folder.Plan{}
		}
		o.Out = out
		for _, path := range []*string{&o.Header, &o.Template} {
			if *path != "" {
				*path = locate.Abs(c.Dir, *path)
			}
		}
		return c.request(c.from, args).Docs(o)
	})
	cmd.Flags().Lookup("out").Usage = "the directory to write to, or the `path` of one page, such as api.md"
	return declared
}
