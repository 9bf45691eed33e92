// Package defaulter generates the functions of defaulter-gen, which set the defaults of a whole object.
//
// SetObjectDefaults_Kind walks the object. It sets each field that has +default, and calls each hand-written SetDefaults_ function,
// that of a struct before those of its fields.
package defaulter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/companion"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// Generator is the defaulter generator.
var Generator = gen.Generator{
	Run:    run,
	Option: companion.Defaulter.Option("Writes RegisterDefaults and SetObjectDefaults_KIND for each package that has +k8s:defaulter-gen.", companion.PeersArg),
}

// locals are the variables of the generated functions.
var locals = []string{"in", "i", "key", "value", "scheme", "object"}

// A defaulter writes the file of one package.
type defaulter struct {
	*companion.File
	companion.Search
	run *companion.Run
	// setters are the functions SetDefaults_, and wholes the hand-written SetObjectDefaults_, which replace all others for their type.
	setters, wholes *companion.Functions
	// types is the package whose types are defaulted.
	types *model.Package
	// walks holds the name of each struct's function by its identity, and pending the structs in order.
	walks   map[string]string
	pending []*model.Type
	names   companion.Names
	decodes bool
}

// keyOf returns the identity of the type that a function sets the defaults of, or "".
func keyOf(f *model.Function) string {
	if len(f.Params) != 1 || len(f.Results) != 0 || f.Params[0]().Unalias().Kind != model.Pointer {
		return ""
	}
	return f.Params[0]().Unalias().Elem.Identity()
}

func run(request gen.Request, options *marker.Marker) gen.Result {
	r := companion.Defaulter.Start(request, options)
	tagged := slices.DeleteFunc(slices.Clone(r.Roots), func(p *model.Package) bool {
		r.CheckMarkers(p, marker.Defaulter, "k8s:default")
		return !p.Markers().Has(marker.DefaulterGen) && !slices.ContainsFunc(p.Decls(), asksForDefaulter)
	})
	if len(tagged) == 0 && len(r.Roots) > 0 {
		r.Diags.Add(diag.Warnf(diag.Range{}, string(r.Name), "no package asks for defaulters").
			WithHint("write +%s=TypeMeta above the package clause", marker.DefaulterGen.Name))
	}
	setters, wholes := r.Functions("SetDefaults_", keyOf, tagged), r.Functions("SetObjectDefaults_", keyOf, tagged)
	for _, p := range tagged {
		d := &defaulter{
			File: r.NewFile(p, locals...), run: r, setters: setters, wholes: wholes, types: p,
			walks: map[string]string{}, names: companion.Names{},
		}
		d.Inspect = d.inspect
		if m := p.Markers().First(marker.DefaulterInput); m != nil {
			d.types = r.Import(p, m.Value.Text, m.At)
		}
		if d.types != nil {
			d.write()
			r.Add(d.File)
		}
	}
	return r.Result()
}

func asksForDefaulter(d *model.Decl) bool { return d.Markers.Says(marker.DefaulterGen, "true") }

// isObject reports whether the tags ask for a type's function SetObjectDefaults_.
func (d *defaulter) isObject(decl *model.Decl) bool {
	t := decl.Named().Underlying()
	if !decl.Exported() || decl.Alias || len(decl.Params) > 0 || t.Kind != model.Struct || decl.Markers.Says(marker.DefaulterGen, "false") {
		return false
	}
	for m := range d.Pkg.Markers().All(marker.DefaulterGen) {
		names := strings.Split(m.Value.Text, ",")
		if slices.ContainsFunc(t.Fields, func(f *model.Field) bool { return slices.Contains(names, f.Name) }) {
			return true
		}
	}
	return asksForDefaulter(decl)
}

func (d *defaulter) write() {
	d.Claim("RegisterDefaults")
	d.Linef("\n// RegisterDefaults adds this package's defaulters to a scheme.\nfunc RegisterDefaults(scheme *%s) error {", d.Qualify(companion.RuntimePath, "Scheme"))
	for _, decl := range d.types.Decls() {
		t := decl.Named()
		if !d.isObject(decl) || !d.Holds(t) {
			continue
		}
		name := "SetObjectDefaults_" + decl.Name
		if f := d.function(d.wholes, t); f != nil {
			name = d.wholes.Call(d.File, f)
		} else {
			d.Claim(name)
			d.walks[t.Identity()], d.pending = name, append(d.pending, t)
		}
		// A scheme takes only a runtime.Object.
		if decl.IsRuntimeObject() {
			d.Linef("scheme.AddTypeDefaultingFunc(new(%s), func(object any) { %s(object.(*%[1]s)) })", d.Type(t), name)
		}
	}
	d.Linef("return nil\n}")
	for i := 0; i < len(d.pending); i++ {
		t := d.pending[i]
		name := d.walks[t.Identity()]
		if d.Linef(""); strings.HasPrefix(name, "Set") {
			d.Linef("// %s sets all defaults of a %s.", name, t.Decl.Name)
		}
		d.Linef("func %s(in *%s) {", name, d.Type(t))
		d.writeParts(t, "*in", 0)
		d.Linef("}")
	}
	if d.decodes {
		d.AddRuntime(decodeSource)
	}
}

// function returns the hand-written function for a type, or nil.
func (d *defaulter) function(functions *companion.Functions, t *model.Type) *model.Function {
	if t.Unalias().Kind != model.Named {
		return nil
	}
	if f := functions.In([]*model.Package{d.Pkg, d.types}, t.Identity(), d.Pkg); f != nil {
		return f
	}
	return functions.Shared(t.Identity(), d.Pkg)
}

// fieldsOf returns the fields of a struct that defaults can reach. A type that reads its own JSON has none.
func (d *defaulter) fieldsOf(t *model.Type) []*model.Field {
	if t.Codec().Any() != nil && t.Unalias().Decl != nil && !t.Unalias().Decl.Pkg.Own {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.Underlying().Fields), func(f *model.Field) bool {
		return f.Name == "_" || !f.Exported() && f.Owner.Pkg.Path != d.Pkg.Path
	})
}

func (d *defaulter) inspect(t *model.Type) (isFound bool, inside []*model.Type) {
	isFound = d.function(d.setters, t) != nil || d.function(d.wholes, t) != nil
	switch u := t.Underlying(); u.Kind {
	case model.Invalid:
		d.run.Diags.Add(*u.Problem)
	case model.Pointer:
		inside = append(inside, u.Elem)
	case model.Slice, model.Array, model.Map:
		isFound, inside = isFound || d.defaultOfType(u.Elem) != nil, append(inside, u.Elem)
	case model.Struct:
		for _, f := range d.fieldsOf(t) {
			isFound, inside = isFound || d.defaultOf(f) != nil, append(inside, f.Type())
		}
	}
	return isFound, inside
}

// writeValue sets the defaults inside a variable. A struct, and any type that may hold itself, gets a function.
func (d *defaulter) writeValue(t *model.Type, in companion.Expr, depth int) {
	id := t.Identity()
	switch whole := d.function(d.wholes, t); {
	case !d.Holds(t) || depth > model.MaxDepth:
	case whole != nil:
		d.Linef("%s(%s)", d.wholes.Call(d.File, whole), in.Address())
	case t.Unalias().Kind == model.Named && t.BasicName() == "" && gen.CanName(d.Pkg.Path, t, locals...):
		if d.walks[id] == "" {
			d.walks[id], d.pending = d.names.Claim("setAllDefaults_"+companion.NameOf(t)), append(d.pending, t)
		}
		d.Linef("%s(%s)", d.walks[id], in.Address())
	default:
		d.writeParts(t, in, depth+1)
	}
}

// writeParts calls the function of a type, and then goes through its fields or elements.
func (d *defaulter) writeParts(t *model.Type, in companion.Expr, depth int) {
	if f := d.function(d.setters, t); f != nil {
		d.Linef("%s(%s)", d.setters.Call(d.File, f), in.Address())
		if f.Markers.Says(marker.DefaulterGen, "covers") {
			return
		}
	}
	u := t.Underlying()
	element := func(in companion.Expr) {
		d.writeDefault(d.defaultOfType(u.Elem), u.Elem, in)
		d.writeValue(u.Elem, in, depth)
	}
	i, key, value := companion.Local("i", depth), companion.Local("key", depth), companion.Local("value", depth)
	switch u.Kind {
	case model.Struct:
		for _, f := range d.fieldsOf(t) {
			d.writeDefault(d.defaultOf(f), f.Type(), in.Field(f.Name))
			d.writeValue(f.Type(), in.Field(f.Name), depth)
		}
	case model.Pointer:
		d.Enclose(fmt.Sprintf("if %s != nil {", in), func() { d.writeValue(u.Elem, in.Deref(), depth) }, "}")
	case model.Slice, model.Array:
		d.Enclose(fmt.Sprintf("for %s := range %s {", i, in), func() { element(in.Index(i)) }, "}")
	case model.Map:
		d.Enclose(fmt.Sprintf("for %s, %s := range %s {", key, value, in), func() { element(companion.Expr(value)) }, fmt.Sprintf("%s = %s\n}", in.Index(key), value))
	}
}
