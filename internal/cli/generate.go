package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/load"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/parallel"
)

type generateFlags struct {
	compat, strict, check  bool
	version, help          bool
	optionHelp, markerHelp int
	config                 string
	tags                   []string
}

func newFlagSet(name string) *pflag.FlagSet {
	set := pflag.NewFlagSet(name, pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.SortFlags = false
	return set
}

func (f *generateFlags) flagSet(env Env) *pflag.FlagSet {
	compat, _ := strconv.ParseBool(env.Getenv("CRDWRIGHT_COMPAT"))
	set := newFlagSet("crdwright")
	set.BoolVar(&f.compat, "compat", compat, "write the bytes of controller-gen "+gen.PeerVersion+" (or set CRDWRIGHT_COMPAT=1)")
	set.BoolVar(&f.strict, "strict", false, "make warnings errors")
	set.BoolVar(&f.check, "check", false, checkHelp)
	set.StringVar(&f.config, "config", "", "the configuration file, if it is not crdwright.yaml at the module's root")
	set.StringSliceVar(&f.tags, "load-build-tags", load.DefaultTags, "the build tags under which packages are read")
	set.CountVarP(&f.markerHelp, "which-markers", "w", "list the markers of the named generators (-ww and -www say more, -wwww is JSON)")
	set.CountVarP(&f.optionHelp, "detailed-help", "h", "show this help (-hh and -hhh say more, -hhhh is JSON)")
	set.BoolVar(&f.help, "help", false, "the same as -h")
	set.BoolVar(&f.version, "version", false, "show the version")
	return set
}

// generate runs a command line of controller-gen's form.
func generate(env Env, args []string) int {
	var flags generateFlags
	set := flags.flagSet(env)
	if err := set.Parse(args); err != nil {
		env.report(usageError("%v", err))
		return 1
	}
	if value := env.Getenv("CRDWRIGHT_COMPAT"); value != "" {
		if _, err := strconv.ParseBool(value); err != nil {
			env.report(usageError("CRDWRIGHT_COMPAT is %q", value).WithHint("set it to 1 or 0"))
			return 1
		}
	}
	switch {
	case flags.version:
		fmt.Fprintf(env.Stdout, "Version: crdwright %s (takes the arguments of controller-gen %s)\n", version(), gen.PeerVersion)
		return 0
	case flags.help || flags.optionHelp > 0:
		printUsage(env.Stdout, set, max(flags.optionHelp, 1))
		return 0
	}
	p, problems := parseOptions(set.Args())
	switch {
	case env.report(problems...):
		return 1
	case flags.markerHelp > 0:
		printMarkers(env.Stdout, p.jobs, flags.markerHelp)
		return 0
	case len(p.jobs) == 0:
		env.report(usageError("no generator is named; try: crdwright crd paths=./api/..."))
		return 1
	}
	return p.run(env, flags)
}

// outputs are the files of a run, with their places.
type outputs struct {
	files  []output.File
	stdout [][]byte
	// stale holds the paths of earlier outputs that this run has made obsolete.
	stale []string
}

func (p plan) run(env Env, flags generateFlags) int {
	diags := &diag.List{}
	out := p.generate(env, flags, diags)
	if !flags.check {
		for _, path := range out.stale {
			diags.Add(env.staleFile(path))
		}
	} else if len(out.stdout) > 0 {
		diags.Add(usageError("--check compares files, but a rule sends output to stdout").WithHint("give the output rules with which the files were written"))
	}
	ds := diags.Sorted()
	for i := range ds {
		if flags.strict {
			ds[i].Severity = diag.Error
		}
	}
	if env.report(ds...) {
		return 1
	}
	if flags.check {
		return env.check(out.files, out.stale)
	}
	err := output.Write(out.files)
	for i := 0; i < len(out.stdout) && err == nil; i++ {
		_, err = env.Stdout.Write(out.stdout[i])
	}
	if err != nil {
		env.report(diag.Errorf(diag.Range{}, "write", "%v", err))
		return 1
	}
	return 0
}

// generate loads the packages once, and runs every generator on them.
func (p plan) generate(env Env, flags generateFlags, diags *diag.List) (out outputs) {
	packages := load.Config{Patterns: p.paths, Tags: flags.tags, DotFolders: flags.compat}
	if len(p.paths) == 0 {
		packages.Patterns = []string{"."}
	}
	r := env.request(packages, env.loadConfig(flags.config, diags), diags)
	r.Compat = flags.compat
	// Each generator has its own list, so that what it reports does not depend on how far another has got.
	results := parallel.Map(p.jobs, func(j job) gen.Result {
		own := r
		own.Diags = &diag.List{}
		result := j.Run(own, j.options)
		diags.Add(own.Diags.Sorted()...)
		return result
	})
	dirs := make([][]string, len(results))
	for i, result := range results {
		for _, f := range result.Files {
			switch to := p.destination(r, p.jobs[i].Option.Name, f); {
			case to.stdout:
				out.stdout = append(out.stdout, f.Data)
			case to.dir != "":
				path := filepath.Join(to.dir, f.Name)
				out.files, dirs[i] = append(out.files, output.File{Path: path, Data: f.Data}), append(dirs[i], filepath.Dir(path))
			}
		}
	}
	for i, result := range results {
		if result.Stale != nil && !diags.HasErrors() {
			// The folder for manifests counts even if the last kind has gone, and nothing is written to it.
			for _, f := range append([]gen.File{{Name: "any"}}, result.Idle...) {
				if to := p.destination(r, p.jobs[i].Option.Name, f); to.dir != "" {
					dirs[i] = append(dirs[i], filepath.Dir(filepath.Join(to.dir, f.Name)))
				}
			}
			out.findStale(dirs[i], result.Stale)
		}
	}
	return out
}

func (o *outputs) findStale(dirs []string, isStale gen.StaleTest) {
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		// A folder that cannot be read is reported when it is written to.
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			path := filepath.Join(dir, e.Name())
			if !e.Type().IsRegular() || slices.ContainsFunc(o.files, func(f output.File) bool { return f.Path == path }) {
				continue
			}
			if isStale(e.Name(), func() []byte { data, _ := os.ReadFile(path); return data }) {
				o.stale = append(o.stale, path)
			}
		}
	}
}
