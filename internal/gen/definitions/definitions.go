// Package definitions generates openapi-gen's GetOpenAPIDefinitions, from the schemas that the CRDs have.
//
// Each struct is one definition, and refers to the structs of its fields. Any other type is written out where it is used.
package definitions

import (
	"cmp"
	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/companion"
	"github.com/crdwright/crdwright/internal/gen/gowrite"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
)

// Generator is the definitions generator.
var Generator = gen.Generator{
	Run:    run,
	Option: companion.Definitions.Option("Writes GetOpenAPIDefinitions, the schemas as Go values, by default to pkg/generated/openapi."),
}

const (
	commonPath = "k8s.io/kube-openapi/pkg/common"
	specPath   = "k8s.io/kube-openapi/pkg/validation/spec"
	// modelNamesFile is where the methods OpenAPIModelName go.
	modelNamesFile = "zz_generated.model_name.go"
)

// isUsers tells the user's own API from the packages of apimachinery, which an aggregated API server names beside it.
func isUsers(p *model.Package) bool { return p.Own && p.Module != "k8s.io/apimachinery" }

// A writer writes the file of the definitions.
type writer struct {
	*companion.File
	run     *companion.Run
	schemas api.GoTypes
	// added holds the identities of the types that get a definition, and pending those types in order.
	added   map[string]bool
	pending []*model.Type
	// dependencies holds the names, as Go expressions, that the definition which is being written refers to.
	dependencies map[string]bool
}

func run(request gen.Request, options *marker.Marker) gen.Result {
	r := companion.Definitions.Start(request, options)
	home := packageAt(r, cmp.Or(r.CodeDir, filepath.Join(r.Dir, "pkg", "generated", "openapi")))
	if home == nil || r.Diags.HasErrors() {
		return gen.Result{}
	}
	w := &writer{File: r.NewFile(home, "ref", "s"), run: r, schemas: r.APIWithReferences().Go, added: map[string]bool{}}
	for _, d := range chosenTypes(r) {
		w.add(d.Named())
	}
	if len(w.pending) == 0 {
		r.Diags.Add(r.Errorf(diag.Range{}, "no type asks for a definition, and the packages declare no kind").
			WithHint("write +%s=true above the package clause", marker.OpenAPIGen.Name))
		return gen.Result{}
	}
	w.write()
	r.Add(w.File)
	for _, p := range r.Roots {
		writeModelNames(r, p)
	}
	return r.Result()
}

// packageAt returns the package in a directory, which need not exist yet. It returns nil if it reports an error.
func packageAt(r *companion.Run, dir string) *model.Package {
	path, ok := locate.ImportPath(dir)
	if !ok {
		r.Diags.Add(r.Errorf(diag.Range{}, "%s is in no Go module, so the definitions could not be imported", dir).
			WithHint("send them to a directory below a go.mod"))
		return nil
	}
	for _, root := range r.Roots {
		if _, err := root.Import(commonPath); err != nil {
			r.Diags.Add(r.Errorf(diag.Range{}, "the definitions need kube-openapi: %v", err).WithHint("run go get %s", commonPath))
			return nil
		}
		if p, err := root.Import(path); err == nil {
			return p
		}
	}
	return &model.Package{Name: gowrite.PackageName(filepath.Base(dir)), Path: path, Dir: dir}
}

// chosenTypes returns the types that the tags ask for. If none of the user's own has a tag, the root objects are added.
func chosenTypes(r *companion.Run) (chosen []*model.Decl) {
	var objects []*model.Decl
	for _, p := range r.Roots {
		if isUsers(p) {
			r.CheckMarkers(p, marker.Definitions, "k8s:openapi")
		}
		for _, d := range p.Decls() {
			if !canDefine(d) || d.Markers.Says(marker.OpenAPIGen, "false") {
				continue
			}
			if d.Markers.Says(marker.OpenAPIGen, "true") || p.Markers().Says(marker.OpenAPIGen, "true") {
				chosen = append(chosen, d)
			} else if d.Markers.IsRoot() {
				objects = append(objects, d)
			}
		}
	}
	if !slices.ContainsFunc(chosen, func(d *model.Decl) bool { return isUsers(d.Pkg) }) {
		return append(chosen, objects...)
	}
	return chosen
}

func canDefine(d *model.Decl) bool {
	return d.Exported() && !d.Alias && len(d.Params) == 0 && isDefined(d.Named())
}

// isDefined reports whether a type has a definition of its own.
func isDefined(t *model.Type) bool {
	t = t.Unalias()
	return t.Kind == model.Named && (t.Underlying().Kind == model.Struct || describesItself(t))
}

func describesItself(t *model.Type) bool {
	return t.Decl.Method("OpenAPIDefinition") != nil || t.Decl.Method("OpenAPISchemaType") != nil && t.Decl.Method("OpenAPISchemaFormat") != nil
}

func (w *writer) add(t *model.Type) {
	if id := t.Identity(); !w.added[id] {
		w.added[id], w.pending = true, append(w.pending, t.Unalias())
	}
}

func (w *writer) write() {
	w.Claim("GetOpenAPIDefinitions")
	callback, definition := w.Qualify(commonPath, "ReferenceCallback"), w.Qualify(commonPath, "OpenAPIDefinition")
	names, texts, functions := companion.Names{}, map[string][]byte{}, map[string]string{}
	for i := 0; i < len(w.pending); i++ {
		t := w.pending[i]
		name := w.nameOf(t)
		functions[name], w.dependencies = names.Claim("definitionOf_"+companion.NameOf(t)), map[string]bool{}
		w.Linef("\nfunc %s(ref %s) %s {", functions[name], callback, definition)
		w.writeDefinition(t)
		w.Linef("}")
		texts[name] = w.Cut()
	}
	sorted := slices.Sorted(maps.Keys(functions))
	w.Linef(`
		// GetOpenAPIDefinitions returns the schema of each type by its name. ref makes the reference to a name.
		func GetOpenAPIDefinitions(ref %s) map[string]%s {
		s := make(map[string]%[2]s, %d)`, callback, definition, len(sorted))
	for _, name := range sorted {
		w.Linef("s[%s] = %s(ref)", name, functions[name])
	}
	w.Linef("return s\n}")
	for _, name := range sorted {
		w.Paste(texts[name])
	}
	w.Claim("openAPIPointer")
	w.Linef("\nfunc openAPIPointer[T any](value T) *T { return &value }")
}

// nameOf returns the Go expression for the name of a type's definition.
func (w *writer) nameOf(t *model.Type) string {
	if name := modelName(t.Decl); name != "" && len(t.Args) == 0 {
		return strconv.Quote(name)
	}
	if t.Decl.Method("OpenAPIModelName") != nil && gen.CanName(w.Pkg.Path, t) {
		return w.valueOf(t) + ".OpenAPIModelName()"
	}
	return strconv.Quote(t.Identity())
}

// valueOf returns an expression that has the methods of a type.
func (w *writer) valueOf(t *model.Type) string { return "new(" + w.Type(t) + ")" }

// modelName returns the name that +k8s:openapi-model-package gives a type, or "".
func modelName(d *model.Decl) string {
	m := cmp.Or(d.Markers.Last(marker.ModelPackage), d.Pkg.Markers(marker.ModelPackage).First(marker.ModelPackage))
	if method := d.Method("OpenAPIModelName"); m == nil || method != nil && !method.Hidden {
		return ""
	}
	return m.Value.Text + "." + d.Name
}

// writeModelNames gives the types of one of the user's packages the method by which an API server finds their definitions.
func writeModelNames(r *companion.Run, p *model.Package) {
	if !locate.IsWithin(p.Dir, locate.ModuleRoot(r.Dir)) {
		return
	}
	f, isEmpty := r.NewFile(p).Named(modelNamesFile), true
	for _, d := range p.Decls() {
		method := d.Method("OpenAPIModelName")
		if name := modelName(d); canDefine(d) && name != "" && (method == nil || f.IsOwn(method.At)) {
			isEmpty = false
			f.Linef("\n// OpenAPIModelName returns the name of the type's definition.\nfunc (%s) OpenAPIModelName() string { return %q }", d.Name, name)
		}
	}
	if !isEmpty {
		r.Add(f)
	}
}
