package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/load"
	"github.com/crdwright/crdwright/internal/manifest"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/openapi"
	"github.com/crdwright/crdwright/internal/schema"
)

const openapiUsage = `Usage: crdwright openapi [FLAGS] --from FILE
       crdwright openapi [FLAGS] PACKAGES

With --from, prints a swagger v2 or OpenAPI v3 document with the ranges of the built-in integer fields added.
With packages, prints an OpenAPI v3 document of their kinds. Exits 1 on an error.

Flags:
`

type openapiFlags struct {
	from, format, config string
	builtinRanges, help  bool
	tags                 []string
}

func runOpenAPI(env Env, args []string) int {
	var f openapiFlags
	set := newFlagSet("openapi")
	set.StringVar(&f.from, "from", "", "a document in JSON or YAML, gzipped or not; - is standard input")
	set.StringVar(&f.format, "format", "", "json or yaml; by default that of --from, or else json")
	set.BoolVar(&f.builtinRanges, "builtin-ranges", false, "bound the built-in types inside the packages' kinds, as crd:builtinRanges=true does")
	set.StringVar(&f.config, "config", "", "the configuration file, if it is not crdwright.yaml at the module's root")
	set.StringSliceVar(&f.tags, "load-build-tags", load.DefaultTags, "the build tags under which packages are read")
	set.BoolVarP(&f.help, "help", "h", false, "show this help")
	err := set.Parse(args)
	misuse := func(format string, args ...any) int {
		env.report(usageError(format, args...).WithHint(`"crdwright openapi --help" shows the usage`))
		return 1
	}
	switch {
	case err != nil:
		return misuse("%v", err)
	case f.help:
		fmt.Fprint(env.Stdout, openapiUsage, set.FlagUsages())
		return 0
	case (f.from == "") == (set.NArg() == 0):
		return misuse("openapi takes either --from or packages")
	case f.from != "" && (f.builtinRanges || f.config != "" || set.Changed("load-build-tags")):
		return misuse("--builtin-ranges, --config and --load-build-tags are for packages, not for --from")
	case f.format != "" && f.format != "json" && f.format != "yaml":
		return misuse("--format is json or yaml, not %q", f.format)
	}

	var diags diag.List
	var doc *openapi.Document
	if f.from == "" {
		doc = env.packagesDocument(set.Args(), f, &diags)
	} else if doc = env.readOpenAPI(f.from, &diags); doc != nil {
		doc = doc.WithRanges()
	}
	if env.report(diags.Sorted()...) {
		return 1
	}
	format := doc.Format
	if f.format == "yaml" {
		format = openapi.YAML
	} else if f.format == "json" && format == openapi.YAML {
		format = openapi.IndentedJSON
	}
	if _, err := env.Stdout.Write(doc.Encode(format)); err != nil {
		env.report(diag.Errorf(diag.Range{}, "write", "%v", err))
		return 1
	}
	return 0
}

// readOpenAPI reads a document from a file, or from standard input for "-". It returns nil if it reports an error.
func (e Env) readOpenAPI(path string, diags *diag.List) *openapi.Document {
	if path == "-" {
		return openapi.Read(manifest.StdinName, e.Stdin, diags)
	}
	file, err := os.Open(gen.Request{Dir: e.Dir}.Path(path))
	if err != nil {
		d := diag.Errorf(diag.Range{}, manifest.NameRead, "%v", err)
		if strings.Contains(path, "://") {
			d = d.WithHint("crdwright fetches nothing; pipe the document in: kubectl get --raw /openapi/v2 | crdwright openapi --from -")
		}
		diags.Add(d)
		return nil
	}
	defer file.Close()
	return openapi.Read(path, file, diags)
}

func (e Env) packagesDocument(patterns []string, f openapiFlags, diags *diag.List) *openapi.Document {
	r := e.request(load.Config{Patterns: patterns, Tags: f.tags}, e.loadConfig(f.config, diags), diags)
	options := crd.SchemaOptions(r, new(marker.Marker))
	if diags.HasErrors() {
		return nil
	}
	// Whether an API should have floats is for crd and lint to say.
	options.Floats, options.BuiltinRanges = schema.FloatsAllow, f.builtinRanges
	doc, _ := openapi.FromPackages(r.Roots, options, diags)
	return doc
}
