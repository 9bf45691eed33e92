package cli

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/semver"

	"github.com/crdwright/crdwright/internal/gen/docs"
	"github.com/crdwright/crdwright/internal/gen/docs/reference"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/output/folder"
	"github.com/crdwright/crdwright/internal/project/input"
)

func docsCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "docs [FLAGS] [SOURCE...] --out DIR",
		Short: "write the API's reference as Markdown or as a static site",
		Long:  "Writes a reference of an API's kinds, with all that the API server enforces.",
		Example: `  crdwright docs ./api/... --out docs/reference
  crdwright docs --from config/crd/bases --format html --out site --against git:v1.2.0`,
	}
	var against []string
	format, release := "markdown", ""
	addChoice(cmd, &format, "format", "the format of the pages", "markdown", "html")
	addSources(cmd, &against, "against", "say what has changed since the release at `SOURCE`")
	cmd.Flags().StringVar(&release, "release", "", "the `name` of the present release, for the changes since the newest --against")
	return newFolderCommand(env, cmd, func(c *folderCommand, dir string, args []string) (plan folder.Plan) {
		err := oneStdin(c.from, args, against)
		if release != "" && len(against) == 0 {
			err = errors.New("--release names the changes since an earlier release, and so needs --against")
		}
		if err != nil {
			c.diags.Add(usageError("%v", err))
			return plan
		}
		// A core is idle while the packages are located.
		go kube.WarmUp()
		a := c.read(c.from, args, input.CRDs).APIWith(fullDescriptions, &c.diags)
		earlier := newestFirst(c.inputs.ReleasesAsNamed(against, slices.Concat(c.from, args), &c.diags))
		r := reference.Build(a, reference.Options{Config: c.config.Docs, Kubernetes: c.kubernetes, Release: release, Earlier: earlier}, &c.diags)
		switch {
		case r == nil:
			return plan
		case format == "html":
			return docs.HTML.Plan(r, dir, &c.diags)
		}
		return docs.Markdown.Plan(r, dir, &c.diags)
	})
}

// newestFirst names the releases, and sorts them if all names are versions. A path goes by the last version in it.
func newestFirst(releases []input.Release) (sorted []reference.Release) {
	for _, r := range releases {
		name := r.Name
		switch r.Source {
		case "-":
			name = "the previous release"
		case name:
			name = versionIn(name)
		}
		sorted = append(sorted, reference.Release{Name: name, API: r.API})
	}
	version := func(r reference.Release) string { return "v" + strings.TrimPrefix(r.Name, "v") }
	if !slices.ContainsFunc(sorted, func(r reference.Release) bool { return !semver.IsValid(version(r)) }) {
		slices.SortStableFunc(sorted, func(a, b reference.Release) int { return semver.Compare(version(b), version(a)) })
	}
	return sorted
}

// versionIn returns the last version such as v1.2 in a path, or else its last name.
func versionIn(path string) string {
	path = filepath.ToSlash(input.FixedPart(path))
	for input.IsManifestName(path) {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	if found := regexp.MustCompile(`\bv?\d+\.\d+(\.\d+)?(-(alpha|beta|rc)\.?\d+)?`).FindAllString(path, -1); found != nil {
		return found[len(found)-1]
	}
	return filepath.Base(path)
}
