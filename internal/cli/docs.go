package cli

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/semver"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/accept"
	"github.com/crdwright/crdwright/internal/gen/docs"
	"github.com/crdwright/crdwright/internal/gen/docs/reference"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/output/helm"
	"github.com/crdwright/crdwright/internal/project/config"
)

// publishingWarnings names the warnings of docs and of the output rule helm.
var publishingWarnings = []string{reference.NameNoExample, reference.NameUnmatched, helm.NameUnmatched}

type docsFlags struct {
	*projectFlags
	from, against        []string
	out, format, release string
	check                bool
}

func docsCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "docs [FLAGS] (PACKAGES | --from PATH...) --out DIR",
		Short: "write the API's reference as Markdown or as a static site",
		Long: `Writes a reference of the kinds in Go packages or CRDs, with all that the API server enforces.
Exits with 1 on an error, or a difference under --check.`,
		Example: `  crdwright docs ./api/... --out docs/reference
  crdwright docs --from config/crd/bases --format html --out site --against git:v1.2.0`,
	}
	f, set := &docsFlags{format: "markdown"}, cmd.Flags()
	set.StringArrayVar(&f.from, "from", nil, "read the CRDs at `PATH`: "+sourcesHelp)
	set.StringVar(&f.out, "out", "", "the `folder` to write to")
	addChoice(cmd, &f.format, "format", "the format of the pages", "markdown", "html")
	addAgainst(cmd, &f.against)
	set.StringVar(&f.release, "release", "", "the `name` of the present release, for the changes since the newest --against")
	addCheck(cmd, &f.check)
	f.projectFlags = addProjectFlags(cmd)
	return command{cmd, func(args []string) (int, error) {
		sources := slices.Concat(f.from, args)
		switch {
		case len(sources) == 0:
			return 0, errors.New("name Go packages, or CRDs with --from")
		case f.out == "":
			return 0, errors.New("--out must name the folder to write to")
		case f.release != "" && len(f.against) == 0:
			return 0, errors.New("--release names the changes since an earlier release, and so needs --against")
		case slices.Contains(sources, "-") && slices.Contains(f.against, "-"):
			return 0, errors.New("standard input can give only one of the present and an earlier release")
		}
		// A core is idle while the packages are located.
		go kube.WarmUp()
		diags := &diag.List{}
		a, file := f.read(env, sources, diags)
		checkAccept(file, diags)
		if env.print(accept.New(file).Warnings(f.generate(env, a, file, sources, diags))...) {
			return exitFindings, nil
		}
		return 0, nil
	}, exitFindings}
}

// generate writes or checks the pages, unless there is an error, and returns all diagnostics.
func (f *docsFlags) generate(env Env, a *api.API, file *config.File, sources []string, diags *diag.List) []diag.Diagnostic {
	releases, cleanup := f.loadReleases(env, f.against, sources, diags)
	defer cleanup()
	if diags.HasErrors() {
		return diags.Sorted()
	}
	r := reference.Build(a, reference.Options{Config: file.Docs, Release: f.release, Earlier: newestFirst(releases)}, diags)
	if r == nil {
		return diags.Sorted()
	}
	dir, format := locate.Abs(env.Dir, f.out), docs.Markdown
	if f.format == "html" {
		format = docs.HTML
	}
	return env.carryOut(format.Plan(r, dir, diags), f.check, diags)
}

func (f *docsFlags) read(env Env, sources []string, diags *diag.List) (*api.API, *config.File) {
	if len(f.from) > 0 {
		return env.readSchemas(sources, true, diags), f.loadConfig(env, diags)
	}
	p := f.load(env, sources, diags)
	return withFullDescriptions(p, diags), p.Config
}

// newestFirst names the releases, and sorts them if all names are versions. A path goes by the last version in it.
func newestFirst(releases []release) (sorted []reference.Release) {
	for _, r := range releases {
		name := r.Name
		switch name {
		case "-":
			name = "the previous release"
		case r.Source:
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
	path = filepath.ToSlash(fixedPart(path))
	for isManifestName(path) {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	if found := regexp.MustCompile(`\bv?\d+\.\d+(\.\d+)?(-(alpha|beta|rc)\.?\d+)?`).FindAllString(path, -1); found != nil {
		return found[len(found)-1]
	}
	return filepath.Base(path)
}
