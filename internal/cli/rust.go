package cli

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/gen/rust"
	"github.com/crdwright/crdwright/internal/load"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/output"
	"github.com/crdwright/crdwright/internal/schema"
)

const rustUsage = `Usage: crdwright rust (--from FILE|DIR ... | PACKAGES) --out DIR [flags]

Writes a crate of Rust types for kube-rs, from OpenAPI v2 or v3 documents, CRDs or Go API types.

Flags:
%s
Exit codes: 0 done; 1 an error, or a difference under --check.
`

type rustFlags struct {
	from, groups, tags           []string
	out, crate, integers, config string
	check, help                  bool
}

func runRust(env Env, args []string) int {
	var f rustFlags
	set := newFlagSet("rust")
	set.StringArrayVar(&f.from, "from", nil, "a `path` of OpenAPI documents or CRDs: JSON or YAML, a .gz of either, or a folder; more may follow")
	set.StringVar(&f.out, "out", "", "the crate's `folder`")
	set.StringVar(&f.crate, "crate", "", "the crate's `name` (default: that of the folder)")
	set.StringSliceVar(&f.groups, "groups", nil, "write only these API `groups` and the types that they use, such as core,networking.k8s.io")
	set.StringVar(&f.integers, "integers", "", "the `width` of integers: narrow for the smallest type that holds the range (default), wire for i32 and i64")
	set.BoolVar(&f.check, "check", false, checkHelp)
	set.StringVar(&f.config, "config", "", "the configuration `file`, if it is not crdwright.yaml at the module's root")
	set.StringSliceVar(&f.tags, "load-build-tags", load.DefaultTags, "the build `tags` under which packages are read")
	set.BoolVarP(&f.help, "help", "h", false, "show this help")
	problem := ""
	switch err := set.Parse(args); {
	case err != nil:
		problem = err.Error()
	case f.help:
		fmt.Fprintf(env.Stdout, rustUsage, set.FlagUsages())
		return 0
	case len(f.from)+set.NArg() == 0:
		problem = "name Go packages, or files with --from"
	case f.out == "":
		problem = "--out must name the crate's folder"
	case f.integers != "" && f.integers != "narrow" && f.integers != "wire":
		problem = fmt.Sprintf("--integers is narrow or wire, not %q", f.integers)
	default:
		return f.run(env, set.Args())
	}
	env.report(usageError("%s", problem).WithHint(`"crdwright rust --help" lists the flags`))
	return 1
}

func (f rustFlags) run(env Env, args []string) int {
	diags := &diag.List{}
	file := env.loadConfig(f.config, diags)
	var in rust.Input
	if len(f.from) > 0 {
		for _, path := range append(f.from, args...) {
			in.AddFiles(env.Dir, path, diags)
		}
	} else {
		r := env.request(load.Config{Patterns: args, Tags: f.tags}, file, diags)
		// Warnings about the CRDs are for the crd generator to give.
		found := &diag.List{}
		options := crd.SchemaOptions(r, &marker.Marker{Def: crd.Generator.Option})
		options.Floats = schema.FloatsAllow
		in.AddGo(r.Roots, crd.Build(r.Roots, options, found))
		for _, d := range found.Sorted() {
			if d.Severity == diag.Error {
				diags.Add(d)
			}
		}
	}
	dir := gen.Request{Dir: env.Dir}.Path(f.out)
	crate := rust.Generate(&in, rust.Options{
		Crate: cmp.Or(f.crate, rust.CrateName(filepath.Base(dir))), Groups: f.groups,
		Wire: cmp.Or(f.integers, file.Rust.Integers) == "wire", WireFields: file.Rust.WireFields,
	}, diags)
	files, stale := rust.Settle(dir, crate, diags)
	if env.report(diags.Sorted()...) {
		return 1
	}
	if f.check {
		return env.check(files, stale)
	}
	err := output.Write(files)
	if err == nil {
		err = rust.Remove(dir, stale)
	}
	if err != nil {
		env.report(diag.Errorf(diag.Range{}, "write", "%v", err))
		return 1
	}
	return 0
}
