package conversion

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A Pair is a version that converts to and from its hub.
type Pair struct {
	Spoke, Hub     Version
	ToHub, FromHub Method
	// Converter is nil if the spoke's own methods convert.
	Converter *probe.Converter
}

// A Method is the code of one direction of a conversion: a method of the spoke, or a converter function.
type Method struct {
	Name string
	At   diag.Range
	// function is the probe's name for a converter function.
	function string
}

// A Finder finds the code that converts between the versions of kinds.
type Finder struct {
	// Registrations returns the project's converter functions.
	Registrations func() []Registration
	// UsesControllerRuntime reports whether the project has code that may serve a conversion through controller-runtime.
	UsesControllerRuntime func() bool
	// Skip is told why a conversion cannot be run, and Report what controller-runtime would refuse.
	Skip   func(v Version, why string)
	Report func(diag.Diagnostic)
}

// Pairs returns those of a kind. typeOf may return nil.
func (f Finder) Pairs(k *api.Kind, typeOf func(*api.Version) *model.Decl) []Pair {
	var all []Version
	for _, v := range k.Versions {
		if v.Schema != nil {
			all = append(all, Version{v, k, typeOf(v)})
		}
	}
	if len(all) > 1 {
		// As in controller-runtime's webhook, converter functions go before methods.
		for _, r := range f.Registrations() {
			if indexOfType(all, r.Spoke) >= 0 {
				return f.byFunctions(all)
			}
		}
	}
	return f.byMethods(k, all)
}

// indexOfType compares by name, since packages that were loaded apart do not share their declarations.
func indexOfType(versions []Version, d *model.Decl) int {
	return slices.IndexFunc(versions, func(v Version) bool { return v.Type != nil && d != nil && v.Type.ID() == d.ID() })
}

func (v Version) isInUse() bool { return v.Served || v.Storage }

func (f Finder) byFunctions(versions []Version) (pairs []Pair) {
	registrations := f.Registrations()
	for i, v := range versions {
		own := slices.IndexFunc(registrations, func(r Registration) bool { return indexOfType(versions, r.Spoke) == i })
		isHub := slices.ContainsFunc(registrations, func(r Registration) bool { return indexOfType(versions, r.Hub) == i })
		isHubKnown := slices.ContainsFunc(registrations, func(r Registration) bool { return indexOfType(versions, r.Hub) >= 0 })
		switch {
		case !v.isInUse() || own < 0 && (isHub || !isHubKnown):
		case own < 0:
			f.Skip(v, "other versions have converter functions, but no call of "+ConverterConstructor+" was found for this one")
		case registrations[own].skipReason != "":
			f.Skip(v, registrations[own].skipReason)
		case indexOfType(versions, registrations[own].Hub) < 0:
			f.Skip(v, "none of the named packages has its hub, "+registrations[own].Hub.ID())
		default:
			c := registrations[own].Converter
			pairs = append(pairs, Pair{v, versions[indexOfType(versions, c.Hub)], methodOf(c.ToHub), methodOf(c.FromHub), &c})
		}
	}
	return pairs
}

func (f Finder) byMethods(k *api.Kind, all []Version) (pairs []Pair) {
	isHub := func(v Version) bool { return v.Type != nil && v.Type.IsHub() }
	versions := slices.DeleteFunc(slices.Clone(all), func(v Version) bool { return !v.isInUse() && !isHub(v) })
	hub := slices.IndexFunc(versions, isHub)
	isConverted := k.HasConversion() || slices.ContainsFunc(versions, func(v Version) bool { return v.Type != nil && v.Type.Converts() })
	if slices.ContainsFunc(versions, func(v Version) bool { return v.Type != nil && v.Type.IsSpoke() }) || hub >= 0 {
		f.checkInterfaces(all)
	}
	for i, v := range versions {
		switch isSpoke := v.Type != nil && v.Type.IsSpoke(); {
		case i == hub:
		case hub >= 0 && isSpoke && canCall(v.Type, versions[hub].Type):
			method := func(name string) Method { return Method{Name: v.Type.Name + "." + name, At: v.Type.Method(name).At} }
			pairs = append(pairs, Pair{Spoke: v, Hub: versions[hub], ToHub: method("ConvertTo"), FromHub: method("ConvertFrom")})
		case hub < 0 && isSpoke:
			f.Skip(v, "none of the packages has a version with the method Hub")
		case hub >= 0 || isConverted && !v.Storage:
			f.Skip(v, "it has neither controller-runtime's methods ConvertTo and ConvertFrom, "+
				"nor converter functions in this module or a named package")
		}
	}
	return pairs
}

var spokeMethods = []string{"ConvertTo", "ConvertFrom"}

// canCall reports whether the methods of a spoke take the hub and return an error, even if not as controller-runtime wants it.
func canCall(spoke, hub *model.Decl) bool {
	return !slices.ContainsFunc(spokeMethods, func(name string) bool {
		m := spoke.Method(name)
		parameter := m.Params[0]().Unalias()
		isHub := parameter.Kind == model.Pointer && parameter.Deref().ID() == hub.ID()
		return !returnsError(m) || !isHub && parameter.Underlying().Kind != model.Interface
	})
}

func returnsError(m *model.Method) bool {
	return len(m.Results) == 1 && m.Results[0]().Unalias().Name == "error"
}

// NameInterface names the finding that a type does not implement controller-runtime's interfaces.
const NameInterface = "conversioninterface"

// checkInterfaces reports, once for each version, the methods for which controller-runtime would refuse a kind.
func (f Finder) checkInterfaces(versions []Version) {
	hub := ""
	for _, v := range versions {
		if v.Type == nil {
			continue
		}
		var d diag.Diagnostic
		switch m := v.Type.Method("Hub"); {
		case m == nil:
			d = f.checkSpoke(v.Type)
		case !v.Type.IsHub():
			d = diag.Errorf(m.At, NameInterface, "%s is no conversion.Hub, since its method Hub has parameters or results", v.Type.Name).
				WithHint("declare it as func (*%s) Hub() {}", v.Type.Name)
		case hub != "":
			d = diag.Errorf(m.At, NameInterface, "%s has the method Hub in both %s and %s, but may have only one hub", v.Type.Name, hub, v.Name).
				WithHint("give one of them ConvertTo and ConvertFrom instead")
		default:
			hub = v.Name
		}
		if d.Name != "" {
			d.About = diag.About{Group: v.Kind.Group, Version: v.Name, Kind: v.Kind.Names.Kind}
			f.Report(d)
		}
	}
}

// checkSpoke returns the zero diagnostic for a conversion.Convertible, and for a type that has neither of its methods.
func (f Finder) checkSpoke(spoke *model.Decl) diag.Diagnostic {
	var at diag.Range
	var faults []string
	for _, name := range spokeMethods {
		m, fault := spoke.Method(name), ""
		switch {
		case m == nil:
			fault = "it has no method " + name
		case len(m.Params) != 1 || !f.isHubInterface(m.Params[0]()):
			fault = fmt.Sprintf("the parameter of %s must be conversion.Hub", name)
		case !returnsError(m):
			fault = fmt.Sprintf("the result of %s must be error", name)
		}
		if m != nil && (!at.IsValid() || fault != "" && len(faults) == 0) {
			at = m.At
		}
		if fault != "" {
			faults = append(faults, fault)
		}
	}
	if len(faults) == 0 || !at.IsValid() {
		return diag.Diagnostic{}
	}
	const message = "%s is no conversion.Convertible, so controller-runtime rejects it: %s"
	return diag.Errorf(at, NameInterface, message, spoke.Name, strings.Join(faults, ", and ")).
		WithHint("declare ConvertTo(conversion.Hub) error and ConvertFrom(conversion.Hub) error, with %s", hubPackage)
}

const hubPackage = "sigs.k8s.io/controller-runtime/pkg/conversion"

// isHubInterface reports whether a type is conversion.Hub. A project that serves its conversions
// without controller-runtime may have an interface of its own with the method Hub.
func (f Finder) isHubInterface(t *model.Type) bool {
	return t.Is(hubPackage, "Hub") || t.Underlying().Kind == model.Interface && t.Method("Hub") != nil && !f.UsesControllerRuntime()
}

// WebhookImports are texts that a Go file holds if it imports a package by which controller-runtime serves conversions.
var WebhookImports = []string{
	`"sigs.k8s.io/controller-runtime"`, `"sigs.k8s.io/controller-runtime/pkg/builder"`, `"` + converterPackage + `"`,
}
