package config

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// A Variant is one set of CRDs that the source gives, such as a release channel. Its zero value has every gate off.
type Variant struct {
	Position
	Name        string            `json:"name" required:"true" help:"The variant's name, such as experimental."`
	Gates       Strings           `json:"gates" help:"The feature gates that are on in it."`
	Annotations map[string]string `json:"annotations" help:"Annotations for each of its CRDs."`
	Against     Strings           `json:"against" help:"For check: its last release, in place of check.against."`
}

// String names the variant in a message. It differs for variants that differ.
func (v Variant) String() string {
	switch {
	case v.Name != "":
		return v.Name
	case len(v.Gates) > 0:
		return "gates=" + strings.Join(v.Gates, ";")
	}
	return "default"
}

// HasFewerGates reports whether another variant has all the gates of this one, and more.
func (v Variant) HasFewerGates(other Variant) bool {
	covers := func(a, b Variant) bool { return marker.Gates{On: a.Gates}.AllOn(b.Gates) }
	return covers(other, v) && !covers(v, other)
}

// Variant returns the variant with a name.
func (f *File) Variant(name string) (Variant, bool) {
	if i := slices.IndexFunc(f.Variants, func(v Variant) bool { return v.Name == name }); i >= 0 {
		return f.Variants[i], true
	}
	return Variant{}, false
}

// VariantOf returns the variant that some arguments select, and the errors of the names that are not declared.
func (f *File) VariantOf(args CRD) (v Variant, problems []diag.Diagnostic) {
	if name := Value(args.Variant); name != "" {
		var ok bool
		if v, ok = f.Variant(name); !ok {
			var names []string
			for _, declared := range f.Variants {
				names = append(names, declared.Name)
			}
			problems = append(problems, diag.Errorf(diag.Range{}, nameConfig, "the variant %s is not declared", name).
				WithHint("add it to variants in %s", Name).OrNearest(name, names))
		}
	}
	more := slices.DeleteFunc(slices.Clone(args.Gates), func(gate string) bool { return gate == "" || slices.Contains(v.Gates, gate) })
	if len(more) > 0 {
		more = slices.Compact(slices.Sorted(slices.Values(more)))
		if v.Name != "" {
			v.Name += "+" + strings.Join(more, "+")
		}
		v.Gates = slices.Concat(v.Gates, more)
	}
	return v, append(problems, f.checkGates(diag.Range{}, more)...)
}

func (f *File) checkGates(at diag.Range, gates []string) (problems []diag.Diagnostic) {
	for _, gate := range gates {
		if !marker.IsGateName(gate) {
			problems = append(problems, diag.Errorf(at, nameConfig, "%q cannot be the name of a gate", gate).
				WithHint("use letters and digits, and on a command line put ; between two names"))
		} else if len(f.Gates) > 0 && !slices.Contains(f.Gates, gate) {
			problems = append(problems, marker.UndeclaredGate(at, nameConfig, gate, f.Gates))
		}
	}
	return problems
}

func (f *File) resolveVariants(diags *diag.List) {
	diags.Add(f.checkGates(f.At, f.Gates)...)
	for i, v := range f.Variants {
		diags.Add(f.checkGates(v.At, v.Gates)...)
		if v.Name != "" && !marker.IsGateName(v.Name) {
			diags.Add(diag.Errorf(v.At, nameConfig, "%q cannot be the name of a variant", v.Name).WithHint("use letters, digits and hyphens"))
		} else if slices.ContainsFunc(f.Variants[:i], func(earlier Variant) bool { return earlier.Name == v.Name }) {
			diags.Add(diag.Errorf(v.At, nameConfig, "two variants are named %s", v.Name).WithHint("rename or remove one"))
		}
		f.Variants[i].Against = f.releases(v.Against)
	}
}

// SelectsVariant reports whether the arguments name a variant or gates.
func (c CRD) SelectsVariant() bool { return c.Variant != nil || c.Gates != nil }

// Selection returns only the arguments that select a variant.
func (c CRD) Selection() CRD { return CRD{Variant: c.Variant, Gates: c.Gates} }
