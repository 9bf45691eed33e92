package config

import (
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// The layouts of manifests, besides a file for each.
const LayoutBundle, LayoutHelm, LayoutSubchart = "bundle", "helm", "subchart"

// A Generation is one entry of the section generate. Its paths are absolute.
type Generation struct {
	Position
	Generator Text     `json:"generator" required:"true" help:"The generator to run, such as crd."`
	Out       Text     `json:"out" help:"Where its files go, relative to this file. By default manifests go to config/GENERATOR, and Go code beside its package."`
	Layout    Text     `json:"layout" enum:"files,bundle,helm,subchart" help:"For crd, rbac and webhook: plain files in the directory out (the default), all in the one file out, or Helm templates in the directory out. subchart is helm with the text of CRDs in a subchart."`
	Packages  []string `json:"packages" help:"The Go packages of this entry, in place of the project's."`
	Omit      Strings  `json:"omit" help:"For crd: the names of files that are not to be written, as for a type that only looks like a kind."`

	// Arguments holds the other keys, as the command line would give them.
	Arguments *marker.Marker `json:"-"`
}

// pathArguments name files or sources, which in the configuration are relative to it.
var pathArguments = []string{"headerFile", "manifests", "released", "from", "against", "header", "template"}

// Generations reads the section generate, given the option of each generator.
func (f *File) Generations(options []*marker.Def, diags *diag.List) (entries []Generation) {
	var names []string
	for _, option := range options {
		names = append(names, option.Name)
	}
	for _, n := range f.Generate {
		name, _ := n.Get("generator")
		switch i := slices.Index(names, name.Text()); {
		case i >= 0:
			entries = append(entries, f.generation(n, options[i], diags))
		case name.IsNull():
			diags.Add(diag.Errorf(n.At(), nameConfig, "this entry names no generator").WithHint("write it as in {generator: crd, out: config/crd/bases}"))
		default:
			diags.Add(diag.Errorf(name.At(), nameConfig, "no generator is named %q", name.Text()).
				WithHint("use one of: %s", strings.Join(names, ", ")).OrNearest(name.Text(), names))
		}
	}
	return entries
}

func (f *File) generation(n Node, option *marker.Def, diags *diag.List) Generation {
	v := reflect.New(generationType(option)).Elem()
	decoder{diags}.value(n, v, "an entry", "")
	e := v.Field(0).Interface().(Generation)
	e.At, e.Packages = n.At(), f.sources(e.Packages)
	if e.Out.Value != "" {
		e.Out.Value = locate.Abs(f.Dir(), e.Out.Value)
	}
	e.Arguments = &marker.Marker{Name: option.Name, Def: option, At: e.At, Value: jsonval.Obj()}
	for i, arg := range option.Args {
		if v.Field(i + 1).IsNil() {
			continue
		}
		resolve := func(texts ...string) []string {
			if slices.Contains(pathArguments, arg.Name) {
				return f.paths(texts)
			}
			return texts
		}
		switch value := v.Field(i + 1).Interface().(type) {
		case *bool:
			e.Arguments.Value.Set(arg.Name, jsonval.Boolean(*value))
		case *int:
			e.Arguments.Value.Set(arg.Name, jsonval.Int(int64(*value)))
		case *string:
			e.Arguments.Value.Set(arg.Name, jsonval.Str(resolve(*value)[0]))
		case Strings:
			e.Arguments.Value.Set(arg.Name, jsonval.Strs(resolve(value...)))
		}
	}
	return e
}

// generationType returns a struct of Generation and a field for each argument, from which an entry is decoded and its schema is made.
func generationType(option *marker.Def) reflect.Type {
	types := map[marker.ArgType]reflect.Type{
		marker.BoolArg: reflect.TypeFor[*bool](), marker.IntArg: reflect.TypeFor[*int](),
		marker.StringArg: reflect.TypeFor[*string](), marker.StringsArg: stringsType,
	}
	fields := []reflect.StructField{{Name: "Generation", Type: reflect.TypeFor[Generation](), Anonymous: true}}
	for _, arg := range option.Args {
		tag := fmt.Sprintf("json:%q help:%q required:\"%t\"", arg.Name, arg.Help, !arg.Optional)
		if arg.OneOf != nil {
			tag += fmt.Sprintf(" enum:%q", strings.Join(arg.OneOf, ","))
		}
		fields = append(fields, reflect.StructField{Name: "Arg_" + arg.Name, Type: types[arg.Type], Tag: reflect.StructTag(tag)})
	}
	return reflect.StructOf(fields)
}

// NamedFiles returns the files and folders that some entries read, besides Go source.
func (f *File) NamedFiles(entries []Generation) []string {
	paths := []string{Value(f.CRDSection.HeaderFile), Value(f.CRDSection.Released)}
	for _, e := range entries {
		for _, name := range pathArguments {
			paths = append(append(paths, e.Arguments.Arg(name).Text), e.Arguments.Arg(name).Strings()...)
		}
	}
	return paths
}

// firstCRD returns the arguments of the first entry of the crd generator. Generations reports their problems.
func (f *File) firstCRD() CRD {
	for _, e := range f.Generations([]*marker.Def{CRDOption}, &diag.List{}) {
		return CRDOf(e.Arguments)
	}
	return CRD{}
}

// Dir returns the folder of the file, at which its paths start.
func (f *File) Dir() string { return filepath.Dir(f.At.Path()) }

// sources returns names of Go packages as they are meant from any working folder. An import path stays as it is.
func (f *File) sources(names []string) []string {
	names = slices.Clone(names)
	for i, name := range names {
		if build.IsLocalImport(name) || !IsRelease(f.Dir(), name) && exists(filepath.Join(f.Dir(), strings.TrimSuffix(name, "/..."))) {
			names[i] = filepath.Join(f.Dir(), name)
		}
	}
	return names
}

// paths is sources for the names of files, which may be those of a release.
func (f *File) paths(names []string) []string {
	names = slices.Clone(names)
	for i, name := range names {
		if parts := strings.SplitN(name, ":", 3); len(parts) == 3 && parts[0] == "git" {
			names[i] = "git:" + parts[1] + ":" + locate.Abs(f.Dir(), parts[2])
		} else if name != "" && (build.IsLocalImport(name) || !IsRelease(f.Dir(), name)) {
			names[i] = locate.Abs(f.Dir(), name)
		}
	}
	return names
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
