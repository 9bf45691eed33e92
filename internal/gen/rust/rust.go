// Package rust writes a crate of Rust bindings.
//
// An API's schemas are lowered to declarations, each shape once.
// The declarations are then placed in modules, named and printed.
package rust

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/project/config"
)

// diagName names this package's diagnostics.
const diagName = "rust"

// Options are the choices of a run.
type Options struct {
	// Crate is the name of the cargo package.
	Crate string
	// Groups limits the crate to these API groups and what they refer to, unless it is empty.
	Groups []string
	// Wire turns narrowing off, and WireFields does so for single fields.
	Wire       bool
	WireFields []config.Text
	// Names renames types.
	Names map[string]config.Text
	// Shipped gives the CRDs that crd() returns, if those are not the API's own. It may be nil.
	Shipped *api.API
	// BuiltinTypes are the types of k8s-openapi to use in place of the structs that have their shapes.
	BuiltinTypes []config.Text
	// Kube is one of KubeVersions, or "" for the newest.
	Kube string
	// Derive, Dependencies and Variants are as in config.Rust.
	Derive, Dependencies, Variants []config.Text
}

// Generate returns the files of a crate, with slash-separated names. It returns none if it reports an error.
func Generate(a *api.API, options Options, diags *diag.List) []gen.File {
	if problem := crateNameProblem(options.Crate); problem != "" {
		diags.Add(diag.Errorf(diag.Range{}, diagName, "%q cannot be the name of the crate: %s", options.Crate, problem).
			WithHint("choose another with --crate"))
	}
	for _, k := range a.Kinds {
		diags.Add(k.CheckForClients(diagName)...)
	}
	for _, t := range a.Types {
		diags.Add(t.Problems.Sorted()...)
	}
	if diags.HasErrors() {
		return nil
	}
	c, l := newCrate(a, options), newLowering(a, diags)
	roots := c.lower(l, c.selectGroups(diags))
	if len(roots) == 0 && !diags.HasErrors() {
		diags.Add(diag.Errorf(diag.Range{}, diagName, "the input holds no kind and no definition").
			WithHint("name Go packages with API types, or give --from a CRD or an OpenAPI document"))
	}
	c.findEmbedded(reachedFrom(roots), diags)
	c.declareAll(roots, diags)
	l.constrain(c.decls)
	c.boxCycles()
	c.keepWireFields(diags)
	c.nameVariants(diags)
	c.derive(diags)
	if diags.HasErrors() {
		return nil
	}
	return c.files()
}

// selectGroups returns a test for the modules whose types are asked for.
func (c *crate) selectGroups(diags *diag.List) func(*module) bool {
	if len(c.options.Groups) == 0 {
		return func(*module) bool { return true }
	}
	chosen := map[string]bool{}
	for _, name := range c.options.Groups {
		var known []string
		found := false
		for _, m := range c.modules {
			if m.group != "" {
				known = append(known, m.group)
			}
			if name != "" && (name == m.group || name == m.feature) {
				chosen[m.feature], found = true, true
			}
		}
		slices.Sort(known)
		if !found {
			diags.Add(diag.Errorf(diag.Range{}, diagName, "--groups: the input has no group %q", name).
				WithHint("it has %s", strings.Join(slices.Compact(known), ", ")))
		}
	}
	return func(m *module) bool { return chosen[m.feature] }
}

// keepWireFields turns narrowing off for the fields that the configuration names.
func (c *crate) keepWireFields(diags *diag.List) {
	for _, entry := range c.options.WireFields {
		var known []string
		found := false
		for _, d := range c.decls {
			for _, f := range d.shape().fields {
				if f.typ.leaf().kind != integer {
					continue
				}
				name := d.name + "." + f.key
				known = append(known, name)
				if strings.HasSuffix("::"+d.module.rustPath()+"::"+name, "::"+entry.Value) {
					f.wire, found = true, true
				}
			}
		}
		// One configuration serves crates of different groups, so this is no error.
		if !found {
			diags.Add(diag.Warnf(entry.At, diagName, "the crate has no integer field %s", entry.Value).
				WithHint("write the Rust type, a dot and the field's name in JSON").OrNearest(entry.Value, known))
		}
	}
}
