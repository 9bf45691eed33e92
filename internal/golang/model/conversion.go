package model

import "github.com/crdwright/crdwright/internal/golang/marker"

// IsHub reports whether a type has the method of controller-runtime's conversion.Hub.
func (d *Decl) IsHub() bool { return d.hasMethod("Hub", 0, 0) }

// IsSpoke reports whether a type has the methods of controller-runtime's conversion.Convertible, whatever the types in their signatures.
func (d *Decl) IsSpoke() bool {
	return d.hasMethod("ConvertTo", 1, 1) && d.hasMethod("ConvertFrom", 1, 1)
}

// Converts reports whether a type has the methods of some framework for conversion, such as Knative's, which
// also take a context, or whether its package asks for generated conversions.
func (d *Decl) Converts() bool {
	return d.IsHub() || d.Method("ConvertTo") != nil && d.Method("ConvertFrom") != nil ||
		d.Pkg.Markers().Has(marker.ConversionGen, marker.Hub)
}

func (d *Decl) hasMethod(name string, params, results int) bool {
	m := d.Method(name)
	return m != nil && len(m.Params) == params && len(m.Results) == results
}
