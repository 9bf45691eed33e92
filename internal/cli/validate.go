package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/check/validate"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/input"
)

type validateRun struct {
	*session
	selectorFlags
	crds, api, openapi, old []string
	ignoreMissing, apply    bool
	manager, format         string
}

func validateCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "validate [--crds SOURCE] [--api SOURCE] [FLAGS] FILES...",
		Short: "give the API server's verdict on manifests, without a server",
		Long: `Gives the API server's verdict on manifests, without a server. FILES are YAML or JSON files, directories,
or - for standard input. A kustomization is judged by what it builds, a Helm chart by what it renders,
and Flux's Kustomizations and HelmReleases are followed. Exits with 0 if all was checked and is valid,
1 if an object is invalid or malformed, and 2 if something was not checked.` + sourcesHelp,
		Example: `  crdwright validate --crds crds --kubernetes-version 1.33 .
  kubectl get widgets -A -o yaml | crdwright validate --api example.com/widgets/api/...@v1.2.0 -`,
	}
	r, set := &validateRun{format: string(report.Text)}, cmd.Flags()
	addSources(cmd, &r.crds, "crds", "take schemas from the CRDs or the JSON Schemas at `SOURCE`")
	addSources(cmd, &r.api, "api", "take schemas from the Go packages at `SOURCE`, and find what their types cannot decode")
	addSources(cmd, &r.openapi, "openapi", "take the built-in kinds from a cluster's own OpenAPI documents at `PATH`")
	set.BoolVar(&r.ignoreMissing, "ignore-missing-schemas", false, "list the objects that have no schema, and do not fail on them")
	r.addSelectors(cmd)
	addSources(cmd, &r.old, "old", "validate each object as an update of the one of its name in `FILE`")
	set.BoolVar(&r.apply, "apply", false, "merge each object into the old one, as server-side apply does")
	set.StringVar(&r.manager, "field-manager", "kubectl", "the `name` under which --apply applies")
	addChoice(cmd, &r.format, "format", "the format of the findings", append(report.Formats(), string(report.JUnit))...)
	r.session = newSession(env, cmd)
	addKubernetesVersion(cmd, &r.kubernetes)
	set.Lookup("kubernetes-version").Usage = fmt.Sprintf("the Kubernetes whose verdict to give, from %s to %s, the default", kube.Oldest, kube.Newest)
	return command{cmd, r.session, func(files []string) (int, error) {
		if err := r.checkFlags(files); err != nil {
			return 0, err
		}
		return r.run(files), nil
	}}
}

func (r *validateRun) checkFlags(files []string) error {
	switch {
	case r.apply && len(r.old) == 0:
		return errors.New("--apply needs --old")
	case r.manager == "" || r.flags.Changed("field-manager") && !r.apply:
		return errors.New("--field-manager needs a name, and --apply")
	case len(files) == 0:
		return errors.New("no file is named; - is standard input")
	}
	return oneStdin(r.crds, r.api, r.openapi, r.old, files)
}

func (r *validateRun) run(files []string) int {
	named := r.kubernetes
	r.start()
	inputs := validate.Inputs{Paths: files, Dir: r.Dir, Stdin: r.Stdin, SearchPath: r.Getenv("PATH")}
	validator := &validate.Validator{Strict: r.strict, IgnoreMissing: r.ignoreMissing, Accepts: r.accepted.Accepts, Progress: r.progress.show}
	if r.apply {
		validator.Apply = r.manager
	}
	r.selectorFlags.apply(r.Dir, r.config, validator, &inputs, &r.diags)
	cluster := r.readOpenAPI()
	validator.Catalog = validate.NewCatalog(cmp.Or(named, releaseOf(cluster), r.kubernetes), cluster)
	validator.Catalog.Preload()
	r.addSchemas(validator.Catalog)
	if r.failed() {
		return exitTrouble
	}
	tree := validate.Gather(inputs)
	defer tree.Close()
	validator.Catalog.AddManifests(tree)
	if len(r.old) > 0 {
		validator.Old = validate.ReadOld(manifest.ReadPaths(r.Dir, r.old, r.Stdin, manifest.Options{AsSent: true}), validator.Catalog, &r.diags)
	}
	if r.failed() {
		return exitTrouble
	}
	reporter := r.reporter(r.Stdout, r.format)
	summary := validator.Run(tree, reporter)
	reporter.AddAll(r.settle(r.unusedTypes(validator.As)))
	_ = reporter.Close(summary.Report())
	return exitCode(summary.Incomplete, summary.HasErrors)
}

// readOpenAPI returns the documents of --openapi, or nil.
func (r *validateRun) readOpenAPI() *api.API {
	if len(r.openapi) == 0 {
		return nil
	}
	a := r.inputs.Read(r.openapi, input.OpenAPI, &r.diags).API(&r.diags)
	for _, d := range a.Documents {
		r.diags.Add(d.Problems.Sorted()...)
	}
	if len(a.Documents) == 0 && !r.diags.HasErrors() {
		r.diags.Add(diag.Errorf(diag.Range{}, fromfile.NameOpenAPI, "there is no OpenAPI document in %s", strings.Join(r.openapi, ", ")).
			WithHint("a cluster gives one with: kubectl get --raw /openapi/v2"))
	}
	return a
}

// addSchemas adds the kinds of --api, then those of --crds, and then those of the configuration. The first schema of a kind counts.
func (r *validateRun) addSchemas(c *validate.Catalog) {
	add := func(names []string, content input.Content) { c.AddSources(&r.inputs, names, content, &r.diags) }
	isRelease := func(name string) bool { return config.IsRelease(r.Dir, name) }
	add(slices.DeleteFunc(slices.Clone(r.api), isRelease), input.Packages|input.CRDs)
	for _, name := range r.api {
		if isRelease(name) {
			add([]string{name}, input.Packages|input.CRDs)
		}
	}
	add(r.crds, input.CRDs|input.JSONSchemas)
	c.AddConfigured(&r.inputs, r.config, &r.diags)
}

// releaseOf returns the known version that is nearest to that of a cluster's documents, or zero.
func releaseOf(cluster *api.API) kube.Version {
	if cluster == nil || len(cluster.Documents) == 0 || cluster.Documents[0].Release == 0 {
		return 0
	}
	return min(max(kube.Version(cluster.Documents[0].Release), kube.Oldest), kube.Newest)
}
