// Package conversion generates the functions that convert between two versions of an API.
//
// A package with +k8s:conversion-gen gets the functions of conversion-gen, under the same names. One with +crdwright:hub
// gets them too, and the methods of controller-runtime that call them (hub.go).
//
// For each pair of structs, autoConvert_A_To_B converts the fields that have a partner (value.go), and Convert_A_To_B calls it.
// If a field is left over, the user must write Convert_A_To_B, and it is an error that they have not.
package conversion

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/companion"
	"github.com/crdwright/crdwright/internal/gen/register"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/parallel"
)

// Generator is the conversion generator.
var Generator = gen.Generator{
	Run:    run,
	Option: companion.Conversion.Option("Writes the conversions of each package that has +crdwright:hub or +k8s:conversion-gen.", companion.PeersArg),
}

// locals are the variables of the generated functions.
var locals = []string{"in", "out", "s", "i", "err", "key", "value", "outKey", "outValue", "values", "hub", "ok", "kept", "path", "item"}

// A converter writes the file of one package.
type converter struct {
	*companion.File
	run       *companion.Run
	functions *companion.Functions
	// types is the package whose types are converted, to and from those of peers.
	types *model.Package
	peers []*model.Package
	// hub is the package's +crdwright:hub, or nil.
	hub *marker.Marker

	// pairs holds the pairs of structs that get functions, by their key, and queue holds them in order.
	pairs map[string]*pair
	queue []*pair
	names companion.Names
	// declared holds the package's functions that are named like conversions, whatever their signature.
	declared map[string]*model.Function
	// apimachinery holds that library's conversions, by their name, once they are needed.
	apimachinery map[string]*model.Function
	// compared holds the fields for which a partner was sought, and matched those that have one.
	compared, matched map[*model.Field]bool
	checksNumbers     bool
}

// A pair is a struct, and the one that it is converted to.
type pair struct {
	in, out *model.Type
	// name is as in Convert_v1_Spec_To_v2_Spec.
	name string
	// isPublic is set for structs of one name, whose function is exported. Any other pair is only found inside those.
	isPublic bool
	// handWritten is the user's function for the pair, or nil.
	handWritten *model.Function
}

func keyOf(in, out *model.Type) string { return in.Identity() + " to " + out.Identity() }

// keyOfFunction returns the key of a function that has the signature of a conversion, or "".
func keyOfFunction(f *model.Function) string {
	if len(f.Params) != 3 || len(f.Results) != 1 || f.Results[0]().Identity() != "error" || f.Params[2]().Identity() != companion.ConversionPath+".Scope" {
		return ""
	}
	in, out := f.Params[0]().Unalias(), f.Params[1]().Unalias()
	if in.Kind != model.Pointer || out.Kind != model.Pointer {
		return ""
	}
	return keyOf(in.Elem, out.Elem)
}

func run(request gen.Request, options *marker.Marker) gen.Result {
	r := companion.Conversion.Start(request, options)
	tagged := slices.DeleteFunc(slices.Clone(r.Roots), func(p *model.Package) bool {
		r.CheckMarkers(p, marker.Converter, "crdwright:hu")
		return !p.Markers().Has(marker.ConversionGen, marker.Hub)
	})
	if len(tagged) == 0 && len(r.Roots) > 0 && !slices.ContainsFunc(r.Roots, hasHub) {
		r.Diags.Add(diag.Warnf(diag.Range{}, string(r.Name), "no package asks for conversions").
			WithHint("above the package clause of each older version, name the hub, as in +%s=v2", marker.Hub.Name))
	}
	functions := r.Functions("Convert_", keyOfFunction, tagged)
	converters := parallel.Map(tagged, func(p *model.Package) *converter { return newConverter(r, p, functions) })
	if r.Diags.HasErrors() {
		return gen.Result{}
	}
	for _, c := range converters {
		c.addImports()
	}
	hubs := hubFiles{}
	for _, c := range converters {
		hubs[c.Pkg.Path] = &hubFile{File: c.File}
	}
	for _, c := range converters {
		c.write()
		if c.hub != nil {
			c.writeMethods(hubs)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(hubs)) {
		r.Add(hubs[path].done())
	}
	return keepingHubs(r.Result())
}

func newConverter(r *companion.Run, p *model.Package, functions *companion.Functions) *converter {
	c := &converter{
		File: r.NewFile(p, locals...), run: r, functions: functions, types: p, hub: p.Markers().First(marker.Hub),
		pairs: map[string]*pair{}, names: companion.Names{}, declared: map[string]*model.Function{},
		compared: map[*model.Field]bool{}, matched: map[*model.Field]bool{},
	}
	for _, f := range p.Functions("Convert_") {
		c.declared[f.Name] = f
	}
	if m := p.Markers().First(marker.ConversionTypes); m != nil && c.hub == nil {
		c.types = r.Import(p, m.Value.Text, m.At)
	}
	for m := range p.Markers().All(marker.ConversionGen, marker.Hub) {
		path := m.Value.Text
		if m.Def == marker.Hub && !strings.Contains(path, "/") {
			path = p.Path[:strings.LastIndexByte(p.Path, '/')+1] + path
		}
		switch {
		case c.hub != nil && m != c.hub:
			r.Diags.Add(r.Errorf(m.At, "package %s already converts to its hub %s", p.Name, c.hub.Value.Text).WithHint("remove one of the two markers"))
		case path == p.Path && c.types == p:
			r.Diags.Add(r.Errorf(m.At, "package %s cannot be converted to itself", p.Name).WithHint("put the marker on the other versions"))
		case path != "false":
			if peer := r.Import(p, path, m.At); peer != nil {
				// The peer's files are parsed here, beside those of the other packages.
				peer.Decls()
				c.peers = append(c.peers, peer)
			}
		}
	}
	return c
}

// addImports notes the packages of both sides, and reports one that cannot be imported.
func (c *converter) addImports() {
	for _, p := range append([]*model.Package{c.types}, c.peers...) {
		if p.Path != c.Pkg.Path && !c.functions.CanImport(c.Pkg, p) {
			at := c.Pkg.Markers().First(marker.ConversionGen, marker.Hub).At
			c.run.Diags.Add(c.run.Errorf(at, "the conversions in %s cannot import %s, which is internal or imports that package", c.Pkg.Name, p.Path).
				WithHint("only the older versions have the marker, and the version that they name must not import them"))
		}
		c.functions.AddImport(c.Pkg, p)
	}
}

func (c *converter) write() {
	var fromParameters []*model.Decl
	for _, d := range slices.SortedFunc(slices.Values(c.types.Decls()), func(a, b *model.Decl) int { return strings.Compare(a.Name, b.Name) }) {
		if peer := c.peerOf(d); peer != nil {
			c.addPair(d.Named(), peer.Named(), true)
			c.addPair(peer.Named(), d.Named(), true)
		}
		if d.Markers.Has(marker.ConversionFrom) && isConvertible(d) {
			fromParameters = append(fromParameters, d)
		}
	}
	c.addWrappedPairs()
	for i := 0; i < len(c.queue); i++ {
		c.writePair(c.queue[i])
	}
	for _, d := range fromParameters {
		c.writeFromParameters(d)
	}
	if c.checksNumbers {
		c.AddRuntime(numbersSource)
	}
	body := c.Cut()
	if c.hub == nil {
		c.writeRegistration()
	}
	c.Paste(body)
}

// peerOf returns the struct of the same name on the other side, or nil.
func (c *converter) peerOf(d *model.Decl) *model.Decl {
	// conversion-gen reads this tag only in the doc comment, and Cluster API has one above it that must have no effect.
	isLeftOut := slices.ContainsFunc(d.Markers, func(m *marker.Marker) bool {
		return m.Def == marker.ConversionGen && m.Placement == marker.InDoc && m.Value.Text == "false"
	})
	if isLeftOut || !isConvertible(d) {
		return nil
	}
	for _, p := range c.peers {
		if peer := p.Lookup(d.Name); peer != nil && isConvertible(peer) {
			return peer
		}
	}
	return nil
}

func isConvertible(d *model.Decl) bool {
	return d.Exported() && !d.Alias && len(d.Params) == 0 && d.Named().Underlying().Kind == model.Struct
}

// addWrappedPairs adds the pairs of differently named structs whose hand-written function calls an autoConvert function.
func (c *converter) addWrappedPairs() {
	for _, f := range c.ownFunctions() {
		in, out := f.Params[0]().Unalias().Elem, f.Params[1]().Unalias().Elem
		if isNamedStruct(in) && isNamedStruct(out) && c.pairs[keyOf(in, out)] == nil && bytes.Contains(f.At.Source.Text, []byte("auto"+functionName(in, out)+"(")) {
			c.addPair(in, out, false)
		}
	}
}

func (c *converter) ownFunctions() []*model.Function {
	return slices.SortedFunc(maps.Values(c.functions.Of(c.Pkg)), func(a, b *model.Function) int { return strings.Compare(a.Name, b.Name) })
}

func functionName(in, out *model.Type) string {
	return "Convert_" + companion.NameOf(in) + "_To_" + companion.NameOf(out)
}

func (c *converter) addPair(in, out *model.Type, isPublic bool) *pair {
	key := keyOf(in, out)
	if c.pairs[key] == nil {
		p := &pair{in: in, out: out, name: c.names.Claim(functionName(in, out)), isPublic: isPublic}
		p.handWritten = c.functions.In(c.nearPackages(), key, c.Pkg)
		c.pairs[key], c.queue = p, append(c.queue, p)
	}
	return c.pairs[key]
}

func (c *converter) nearPackages() []*model.Package {
	return append([]*model.Package{c.Pkg, c.types}, c.peers...)
}

func (c *converter) signature(name string, in, out *model.Type) string {
	return "func " + name + "(in *" + c.Type(in) + ", out *" + c.Type(out) + ", s " + c.Qualify(companion.ConversionPath, "Scope") + ") error"
}

func (c *converter) writePair(p *pair) {
	fields := c.planFields(p.in.Underlying(), p.out.Underlying(), nil)
	c.writeFunctions(p, fields.unmatched, func() { fields.write(site{in: "*in", out: "*out", target: p.out}) })
}

// writeFunctions writes the two functions of a pair, and reports the fields that nobody converts.
func (c *converter) writeFunctions(p *pair, unmatched []unmatchedField, writeBody func()) {
	c.Linef("\n%s {", c.signature("auto"+p.name, p.in, p.out))
	writeBody()
	for _, u := range unmatched {
		if p.handWritten == nil {
			c.reportUnmatched(p, u)
		} else {
			c.Linef("// in.%s is left to %s.", u.field.Name, p.handWritten.Name)
		}
	}
	c.Linef("return nil\n}")
	if p.isPublic && p.handWritten == nil {
		c.Linef("\n// %s converts a %s.\n%s {\nreturn auto%[1]s(in, out, s)\n}", p.name, typeName(p.in), c.signature(p.name, p.in, p.out))
		c.reportMistyped(p)
	}
}

func (c *converter) writeRegistration() {
	c.Claim("RegisterConversions", "addConversionFunc")
	if !c.Elsewhere("localSchemeBuilder").IsValid() && !c.getsRegistration() {
		at := c.Pkg.Markers().First(marker.ConversionGen).At
		c.run.Diags.Add(c.run.Errorf(at, "package %s has no localSchemeBuilder, with which its conversions register themselves", c.Pkg.Name).
			WithHint("declare it as a pointer to the package's runtime.SchemeBuilder, or also run the generator register\n"+
				"for a kubebuilder project, write +%s in place of this tag", marker.Hub.Name))
	}
	c.Linef(`
		func init() {
		localSchemeBuilder.Register(RegisterConversions)
		}

		// RegisterConversions adds this package's conversions to a scheme.
		func RegisterConversions(s *%s) error {
		return %s(`, c.Qualify(companion.RuntimePath, "Scheme"), c.Qualify("errors", "Join"))
	for _, p := range c.queue {
		if p.isPublic && p.handWritten == nil {
			c.Linef("addConversionFunc(s.AddGeneratedConversionFunc, %s),", p.name)
		}
	}
	for _, f := range c.ownFunctions() {
		c.Linef("addConversionFunc(s.AddConversionFunc, %s),", f.Name)
	}
	c.Linef(`nil,
		)
		}

		func addConversionFunc[In, Out any](add func(in, out any, fn %s) error, convert func(*In, *Out, %s) error) error {
		return add((*In)(nil), (*Out)(nil), func(in, out any, s %[2]s) error { return convert(in.(*In), out.(*Out), s) })
		}`, c.Qualify(companion.ConversionPath, "ConversionFunc"), c.Qualify(companion.ConversionPath, "Scope"))
}

// getsRegistration reports whether the generator register declares localSchemeBuilder in this very run.
func (c *converter) getsRegistration() bool {
	return c.run.AlsoRuns != nil && c.run.AlsoRuns(marker.Register, c.Pkg) && register.HasKinds(c.Pkg) && !c.Pkg.Declares("AddToScheme")
}
