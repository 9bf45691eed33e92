package cli

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crdwright/crdwright/internal/check/lint"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/diag/accept"
	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/golang/load"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/output/plan"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/input"
)

// A session is one run of a command, with the flags that all commands share and what is read under them.
type session struct {
	Env
	flags               *pflag.FlagSet
	configPath, crdArgs string
	variant             string
	compat, strict      bool
	tags                []string
	// kubernetes is the flag, and after start also the configuration's version. It is zero if neither names one.
	kubernetes kube.Version

	// diags collects what is found before and beside the command's own report.
	diags    diag.List
	config   *config.File
	accepted *accept.List
	inputs   input.Resolver
	// entries are those of the section generate.
	entries   []config.Generation
	workspace *plan.Workspace
	// warned is set once --strict has made an error of a warning.
	warned bool
}

// goFlags are the flags that have an effect only on Go packages.
var goFlags = []string{"compat", "crd-args", "load-build-tags", "variant"}

func newSession(env Env, cmd *cobra.Command) *session {
	s, set := &session{Env: env, flags: cmd.Flags()}, cmd.Flags()
	set.BoolVar(&s.strict, "strict", false, "make warnings errors")
	set.StringVar(&s.configPath, "config", "", "the configuration `file`, if it is not crdwright.yaml at the module's root")
	set.BoolVar(&s.compat, "compat", false, "follow controller-gen "+project.ControllerGenVersion+" (or set "+project.CompatVariable+"=1)")
	set.StringVar(&s.crdArgs, "crd-args", "", "`arguments` of the crd generator, over those of the configuration, as in maxDescLen=0")
	set.StringSliceVar(&s.tags, "load-build-tags", load.DefaultTags, "the build `tags` under which packages are read")
	if cmd.Name() != "generate" {
		set.StringVar(&s.variant, "variant", "", "the `name` of the variant to use, of those that crdwright.yaml declares")
	}
	return s
}

// namedConfig returns the absolute path of --config, or "".
func (s *session) namedConfig() string {
	if s.configPath == "" {
		return ""
	}
	return locate.Abs(s.Dir, s.configPath)
}

// start reads the named configuration, or else that of the working folder's module.
func (s *session) start() {
	s.startWith(config.Load(cmp.Or(s.namedConfig(), config.Find(s.Dir)), &s.diags))
}

// startWith puts the flags over a configuration.
func (s *session) startWith(file *config.File) {
	o := project.Options{Dir: s.Dir, Config: file, Kubernetes: s.kubernetes, Compat: project.CompatFrom(s.Getenv(project.CompatVariable), &s.diags)}
	if s.flags.Changed("compat") {
		o.Compat = &s.compat
	}
	if s.flags.Changed("load-build-tags") {
		o.Tags = append([]string{}, s.tags...)
	}
	var err error
	if o.CRD, err = config.ParseCRD(strings.TrimSuffix(config.CRDOption.Name+":"+s.crdArgs, ":")); err != nil {
		s.diags.Add(usageError("%v", err).WithHint("its form is %s", config.CRDOption.Syntax()))
	}
	if s.variant != "" {
		o.CRD.Variant = &s.variant
	}
	if _, problems := file.VariantOf(o.CRD); !s.diags.HasErrors() {
		s.diags.Add(problems...)
	}
	if len(file.Accept) > 0 {
		s.diags.Add(accept.Check(file, lint.Names(lint.Rules()))...)
	}
	s.config, s.accepted = file, accept.New(file, s.Dir)
	s.kubernetes = cmp.Or(s.kubernetes, project.ConfiguredKubernetes(file, &s.diags))
	s.noteNewerKubernetes()
	s.inputs = input.Resolver{Options: o, NamedConfig: s.namedConfig(), Stdin: s.Stdin, SearchPath: s.Getenv("PATH")}
	s.entries, s.workspace = plan.Entries(file, &s.diags), &plan.Workspace{Inputs: &s.inputs, Kubernetes: s.kubernetes, Version: version()}
}

// fresh returns a session with the same flags, which has read nothing.
func (s *session) fresh() *session {
	return &session{
		Env: s.Env, flags: s.flags, configPath: s.configPath, crdArgs: s.crdArgs, compat: s.compat, strict: s.strict, tags: s.tags, kubernetes: s.kubernetes,
		variant: s.variant,
	}
}

// asksServer returns what --strict says about the API server's validation of generated CRDs: that it runs, under --compat too.
func (s *session) asksServer() *bool {
	if s.strict {
		return &s.strict
	}
	return nil
}

// close removes the files of the releases that the run has read.
func (s *session) close() { s.inputs.Close() }

// request returns the input of a generator that has a command of its own.
func (s *session) request(from, args []string) plan.Request {
	return plan.Request{Workspace: s.workspace, From: from, Names: args, Diags: &s.diags, Selection: s.inputs.Options.CRD.Selection()}
}

// packages reads a source that must be Go packages. It returns nil after some errors.
func (s *session) packages(names []string) *project.Project {
	return s.inputs.Read(names, input.Packages, &s.diags).Project
}

// read reads the arguments of a command that also has --from. With that flag, a folder is one of files even if it has Go code.
func (s *session) read(from, args []string, files input.Content) input.Source {
	if len(from) == 0 {
		files |= input.Packages
	}
	return s.inputs.Read(slices.Concat(from, args), files, &s.diags)
}

// failed prints the errors that keep the command from going on, and reports whether there is one. All sources must have been read.
func (s *session) failed() bool {
	if i := slices.IndexFunc(goFlags, s.flags.Changed); i >= 0 && !s.inputs.ReadsGo() && !s.diags.HasErrors() {
		s.diags.Add(usageError("--%s has no effect, since no source is Go packages", goFlags[i]).WithHint("leave it out"))
	}
	return s.print(diag.Errors(s.diags.Sorted())...)
}

// settle drops the accepted warnings, and under --strict makes errors of the others.
func (s *session) settle(ds []diag.Diagnostic) []diag.Diagnostic {
	ds = s.accepted.Warnings(ds)
	if s.strict && len(diag.Errors(ds)) < len(ds) {
		s.warned, ds = true, diag.Promoted(ds)
	}
	return ds
}

// warn prints diagnostics as settle leaves them, and reports whether any is an error.
func (s *session) warn(ds ...diag.Diagnostic) bool { return s.print(s.settle(ds)...) }

func (s *session) print(ds ...diag.Diagnostic) (failed bool) {
	for _, d := range ds {
		failed = s.Env.print(s.inputs.Relocate(d)) || failed
	}
	return failed
}

// reporter returns a Reporter for a stream. Run reports a failure to write to standard output, so its Close needs no check.
func (s *session) reporter(w io.Writer, format string, rules ...report.Rule) *report.Reporter {
	return report.New(w, report.Options{Format: report.Format(format), Printer: s.printer(w), Version: version(), Rules: rules, Relocate: s.inputs.Relocate})
}

// oneStdin returns an error if more than one source is standard input.
func oneStdin(sources ...[]string) error {
	if all := slices.Concat(sources...); slices.Contains(all[slices.Index(all, "-")+1:], "-") {
		return errors.New("standard input can be named only once")
	}
	return nil
}
