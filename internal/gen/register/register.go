// Package register generates the code that adds a package's kinds to a scheme, with the exported names of register-gen.
package register

import (
	"slices"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/companion"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// Generator is the register generator.
var Generator = gen.Generator{
	Run: run, Option: companion.Register.Option("Writes AddToScheme and SchemeGroupVersion for each package that has kinds, and lacks them."),
}

func run(request gen.Request, options *marker.Marker) gen.Result {
	r := companion.Register.Start(request, options)
	for _, p := range r.Roots {
		if f := r.NewFile(p, "scheme", "resource"); HasKinds(p) && !f.Elsewhere("AddToScheme").IsValid() {
			write(f)
			r.Add(f)
		}
	}
	return r.Result()
}

// HasKinds reports whether a package has an API group, and types to register in it.
func HasKinds(p *model.Package) bool {
	_, _, isIncluded := p.GroupVersion()
	return isIncluded && p.Markers().Has(marker.GroupName) && slices.ContainsFunc(p.Decls(), isObject)
}

func write(f *companion.File) {
	group, version, _ := f.Pkg.GroupVersion()
	f.Claim("GroupVersion", "SchemeGroupVersion", "SchemeBuilder", "localSchemeBuilder", "Install", "addKnownTypes")
	if !f.Elsewhere("GroupName").IsValid() {
		f.Linef("\n// GroupName is the API group of this package's kinds.\nconst GroupName = %q", group)
	}
	f.Linef(`
		// GroupVersion is their group and version.
		var GroupVersion = %s{Group: %q, Version: %q}

		// SchemeGroupVersion is GroupVersion in the form that a scheme takes.
		var SchemeGroupVersion = %s(GroupVersion)

		// SchemeBuilder collects the functions that AddToScheme runs.
		var SchemeBuilder = %s{addKnownTypes}

		var localSchemeBuilder = &SchemeBuilder

		// AddToScheme adds this package's kinds to a scheme.
		var AddToScheme = localSchemeBuilder.AddToScheme

		// Install is another name for AddToScheme.
		var Install = AddToScheme`,
		f.Qualify(companion.MetaPath, "GroupVersion"), group, version,
		f.Qualify(companion.SchemaPath, "GroupVersion"), f.Qualify(companion.RuntimePath, "SchemeBuilder"))
	if !f.Elsewhere("Resource").IsValid() {
		f.Linef(`
			// Resource returns a resource of this package's group.
			func Resource(resource string) %s {
			return SchemeGroupVersion.WithResource(resource).GroupResource()
			}`, f.Qualify(companion.SchemaPath, "GroupResource"))
	}
	f.Linef("\nfunc addKnownTypes(scheme *%s) error {", f.Qualify(companion.RuntimePath, "Scheme"))
	for _, d := range f.Pkg.Decls() {
		if isObject(d) {
			f.Linef("scheme.AddKnownTypes(SchemeGroupVersion, new(%s))", d.Name)
		}
	}
	f.Linef("%s(scheme, SchemeGroupVersion)\nreturn nil\n}", f.Qualify(companion.MetaPath, "AddToGroupVersion"))
}

func isObject(d *model.Decl) bool { return d.Exported() && d.IsRuntimeObject() }
