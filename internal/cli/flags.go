package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromfile"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/golang/load"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
)

// A choice is the value of a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
	// unset is the default, which may be "" and may be given too.
	unset string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	if word != c.unset && !slices.Contains(c.words, word) {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}

func addChoice(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	cmd.Flags().Var(choice{value, words, *value}, name, usage)
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// addFormat declares --format for a command that reports findings.
func addFormat(cmd *cobra.Command, format *string) {
	*format = string(report.Text)
	addChoice(cmd, format, "format", "the format of the findings", report.Formats()...)
}

// addCheck declares --check for a command that writes files.
func addCheck(cmd *cobra.Command, check *bool) {
	cmd.Flags().BoolVar(check, "check", false, "write nothing; show how the outputs on disk differ, and exit 1 if they do")
}

// A kubernetesVersion is the value of --kubernetes-version.
type kubernetesVersion struct{ value *kube.Version }

func (kubernetesVersion) Type() string { return "version" }

func (v kubernetesVersion) String() string {
	if *v.value == 0 {
		return ""
	}
	return v.value.String()
}

func (v kubernetesVersion) Set(text string) (err error) {
	*v.value, err = kube.ParseVersion(text)
	return err
}

// addKubernetesVersion declares --kubernetes-version. The value stays zero unless the flag is given.
func addKubernetesVersion(cmd *cobra.Command, value *kube.Version) {
	const name = "kubernetes-version"
	cmd.Flags().Var(kubernetesVersion{value}, name, fmt.Sprintf("the oldest Kubernetes to support, from %s to %s, the default", kube.Oldest, kube.Newest))
	var all []string
	for v := kube.Oldest; v <= kube.Newest; v++ {
		all = append(all, v.String())
	}
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(all, cobra.ShellCompDirectiveNoFileComp))
}

// projectFlags are the flags of every command that reads Go packages.
type projectFlags struct {
	set             *pflag.FlagSet
	config, crdArgs string
	compat          bool
	tags            []string
	kubernetes      kube.Version
}

func addProjectFlags(cmd *cobra.Command) *projectFlags {
	f := &projectFlags{set: cmd.Flags()}
	f.set.StringVar(&f.config, "config", "", "the configuration `file`, if it is not crdwright.yaml at the module's root")
	f.set.BoolVar(&f.compat, "compat", false, "follow controller-gen "+project.ControllerGenVersion+", and write its very bytes")
	f.set.StringVar(&f.crdArgs, "crd-args", "", "`arguments` of the crd generator, over those of the configuration, as in maxDescLen=0")
	f.set.StringSliceVar(&f.tags, "load-build-tags", load.DefaultTags, "the build `tags` under which packages are read")
	return f
}

// addServerFlags is addProjectFlags for a command whose result depends on the version of Kubernetes.
func addServerFlags(cmd *cobra.Command) *projectFlags {
	f := addProjectFlags(cmd)
	addKubernetesVersion(cmd, &f.kubernetes)
	return f
}

// anyGiven reports whether the command line has one of the flags.
func (f *projectFlags) anyGiven() bool {
	return slices.ContainsFunc([]string{"config", "compat", "crd-args", "load-build-tags"}, f.set.Changed)
}

// configPath returns the absolute path of the named configuration, or "".
func (f *projectFlags) configPath(env Env) string {
	if f.config == "" {
		return ""
	}
	return locate.Abs(env.Dir, f.config)
}

// loadConfig reads the named configuration, or else that of the working folder's module.
func (f *projectFlags) loadConfig(env Env, diags *diag.List) *config.File {
	return config.Load(cmp.Or(f.configPath(env), config.Find(env.Dir)), diags)
}

// options returns what the command line says about a project, but for its configuration.
func (f *projectFlags) options(env Env, patterns []string, diags *diag.List) project.Options {
	o := project.Options{Dir: env.Dir, Patterns: patterns, Kubernetes: f.kubernetes}
	if f.set.Changed("compat") {
		o.Compat = &f.compat
	}
	if f.set.Changed("load-build-tags") {
		o.Tags = append([]string{}, f.tags...)
	}
	var err error
	if o.CRD, err = config.ParseCRD(strings.TrimSuffix(config.CRDOption.Name+":"+f.crdArgs, ":")); err != nil {
		diags.Add(usageError("%v", err).WithHint("its form is %s", config.CRDOption.Syntax()))
	}
	return o
}

// load reads the configuration and the packages.
func (f *projectFlags) load(env Env, patterns []string, diags *diag.List) *project.Project {
	o := f.options(env, patterns, diags)
	o.Config = f.loadConfig(env, diags)
	return project.Load(o, diags)
}

// usable returns an API from Go, and reports the problems that keep a command other than crd and lint from using it.
func usable(a *api.API, diags *diag.List) *api.API {
	diags.Add(api.Blocking(a.Problems)...)
	return a
}

// withFullDescriptions returns a usable API. Descriptions are cut to keep CRDs small, which is no reason for other files.
func withFullDescriptions(p *project.Project, diags *diag.List) *api.API {
	return usable(p.APIWith(config.CRD{MaxDescLen: new(-1), Descriptions: new("all")}), diags)
}

// sourcesHelp describes the values of a flag that names schemas.
const sourcesHelp = "a file, gzipped or not, a folder, or - for standard input; may be repeated"

// addFrom declares --from for a command that takes either files or Go packages.
func addFrom(cmd *cobra.Command, paths *[]string) {
	cmd.Flags().StringArrayVar(paths, "from", nil, "read CRDs or OpenAPI documents at `PATH`: "+sourcesHelp)
}

// addCRDs declares --crds.
func addCRDs(cmd *cobra.Command, paths *[]string) {
	cmd.Flags().StringArrayVar(paths, "crds", nil, "use the CRDs at `PATH`: "+sourcesHelp)
}

// readSchemas reads the paths of --from, or with onlyCRDs those of --crds.
func (e Env) readSchemas(paths []string, onlyCRDs bool, diags *diag.List) *api.API {
	return fromfile.Read(fromfile.Sources{Paths: paths, Dir: e.Dir, Stdin: e.Stdin, OnlyCRDs: onlyCRDs}, diags)
}
