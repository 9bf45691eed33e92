package crd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/marker"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/schema"
)

// Build returns the CRDs of the roots' kinds, sorted by group and kind. If it reports an error, they are incomplete.
func Build(roots []*model.Package, options schema.Options, diags *diag.List) []*Definition {
	builder := schema.NewBuilder(options, diags)
	defs := build(roots, builder, options, diags)
	reviewOverrides(defs, options, builder.Usage(), diags)
	return defs
}

func build(roots []*model.Package, builder *schema.Builder, options schema.Options, diags *diag.List) []*Definition {
	var defs []*Definition
	var kindDecls []*model.Decl
	for _, k := range findKinds(roots, options.Compat, diags) {
		d := &Definition{
			Group: k.group, Kind: k.kind, Plural: strings.ToLower(flect.Pluralize(k.kind)), Singular: strings.ToLower(k.kind),
			Scope: "Namespaced", Annotations: map[string]string{}, Labels: map[string]string{},
		}
		for _, v := range versionsOf(k, roots, builder.Packages()) {
			kindDecls = append(kindDecls, v.Decl)
			d.addVersion(v, builder, diags)
		}
		slices.SortStableFunc(d.Versions, func(a, b *Version) int { return cmp.Compare(a.Name, b.Name) })
		switch {
		case len(d.Versions) > 0:
			d.chooseStorage(diags)
			defs = append(defs, d)
		case options.Compat:
			// controller-gen writes a blank CRD for a kind whose versions are all skipped.
			defs = append(defs, &Definition{Annotations: map[string]string{}})
		}
	}
	for _, p := range roots {
		hasKinds := slices.ContainsFunc(kindDecls, func(d *model.Decl) bool { return d.Pkg == p })
		if _, _, ok := GroupVersion(p); ok && (hasKinds || p.Markers().Has(marker.GroupName) && isVersion(p)) {
			reviewPackage(p, kindDecls, cmp.Or(options.Markers, marker.Builtin), diags)
		}
	}
	reviewNames(defs, diags)
	return slices.DeleteFunc(defs, func(d *Definition) bool {
		return slices.ContainsFunc(d.Versions, func(v *Version) bool { return v.Schema == nil })
	})
}

// isVersion reports whether a package declares an API object, as a package that only names a group does not.
func isVersion(p *model.Package) bool {
	return slices.ContainsFunc(p.Decls(), func(d *model.Decl) bool { return d.Markers.IsRoot() })
}

// versionsOf returns each type of the kind's name in a package of its group. As
// with controller-gen, that includes the packages that earlier kinds have imported.
func versionsOf(k groupKind, roots, imported []*model.Package) []*Version {
	var versions []*Version
	for i, p := range slices.Concat(roots, imported) {
		if i >= len(roots) && p.Root {
			continue
		}
		if decl := p.Lookup(k.kind); decl != nil {
			if group, name, ok := GroupVersion(p); ok && group == k.group {
				versions = append(versions, &Version{Name: name, Decl: decl, Served: true})
			}
		}
	}
	return versions
}

func (d *Definition) addVersion(v *Version, builder *schema.Builder, diags *diag.List) {
	for m := range v.Decl.Markers.All(marker.KindDefs()...) {
		d.applyMarker(v, m, diags)
	}
	if !v.Decl.Markers.Has(marker.SkipVersion) {
		v.Schema = builder.Root(v.Decl)
		d.Versions = append(d.Versions, v)
	}
}

func (d *Definition) applyMarker(v *Version, m *marker.Marker, diags *diag.List) {
	optional := func(name string) *string {
		if !m.Has(name) {
			return nil
		}
		return new(m.Arg(name).Text)
	}
	switch m.Def {
	case marker.Resource:
		d.applyResource(m, diags)
	case marker.Metadata:
		addPairs(d.Annotations, m.Arg("annotations"))
		addPairs(d.Labels, m.Arg("labels"))
	case marker.Status:
		v.Status = true
	case marker.Scale:
		v.Scale = &Scale{SpecPath: m.Arg("specpath").Text, StatusPath: m.Arg("statuspath").Text, SelectorPath: optional("selectorpath")}
	case marker.PrintColumn:
		v.Columns = append(v.Columns, Column{
			Name: m.Arg("name").Text, Type: m.Arg("type").Text, JSONPath: m.Arg("JSONPath").Text,
			Description: m.Arg("description").Text, Format: m.Arg("format").Text, Priority: m.Arg("priority").Int64(),
		})
	case marker.SelectableField:
		v.SelectableFields = append(v.SelectableFields, m.Arg("JSONPath").Text)
	case marker.StorageVersion:
		v.Storage = true
	case marker.UnservedVersion:
		v.Served = false
	case marker.DeprecatedVersion:
		v.Deprecated, v.DeprecationWarning = true, optional("warning")
	}
}

func addPairs(to map[string]string, pairs jsonval.Value) {
	for _, pair := range pairs.Strings() {
		key, value, _ := strings.Cut(pair, "=")
		to[key] = value
	}
}

// applyResource sets the names. Each marker resets the scope, the short names and the categories.
func (d *Definition) applyResource(m *marker.Marker, diags *diag.List) {
	before := *d
	d.Plural, d.Singular = cmp.Or(m.Arg("path").Text, d.Plural), cmp.Or(m.Arg("singular").Text, d.Singular)
	d.Scope = cmp.Or(m.Arg("scope").Text, "Namespaced")
	d.ShortNames, d.Categories = m.Arg("shortName").Strings(), m.Arg("categories").Strings()
	d.resourceAt = m.At
	lost := func(was, is []string) bool { return len(was) > 0 && !slices.Equal(was, is) }
	if before.Scope != "Namespaced" && before.Scope != d.Scope || lost(before.ShortNames, d.ShortNames) || lost(before.Categories, d.Categories) {
		diags.Add(diag.Warnf(before.resourceAt, "ignoredmarker", "a later +%s of %s replaces the scope, short names and categories of this one", m.Name, d.Kind).
			WithHint("give all arguments in one marker, and the same one in every version"))
	}
}

func (d *Definition) chooseStorage(diags *diag.List) {
	first := d.Versions[0]
	first.Storage = first.Storage || len(d.Versions) == 1
	var names []string
	var stored []*Version
	for _, v := range d.Versions {
		names = append(names, v.Name)
		if v.Storage {
			stored = append(stored, v)
		}
	}
	if len(stored) == 0 {
		diags.Add(diag.Errorf(first.Decl.At, "kind", "%s has the versions %s, and none is the storage version", d.Kind, strings.Join(names, ", ")).
			WithHint("mark one of them +kubebuilder:storageversion"))
	}
	if !slices.ContainsFunc(d.Versions, func(v *Version) bool { return v.Served }) {
		diags.Add(diag.Errorf(first.Decl.At, "kind", "no version of %s is served", d.Kind).WithHint("remove +kubebuilder:unservedversion from one"))
	}
}

// reviewNames makes sure that each CRD gets a file of its own, in the output folder.
func reviewNames(defs []*Definition, diags *diag.List) {
	byFile := map[string]*Definition{}
	for _, d := range defs {
		if len(d.Versions) == 0 {
			continue
		}
		name, at := d.FileName(""), cmp.Or(d.resourceAt, d.Versions[0].Decl.At)
		if strings.ContainsAny(name, "/\\\x00") {
			diags.Add(diag.Errorf(at, "kind", "the group and the plural of %s make %q, which is not the name of a file", d.Kind, name).
				WithHint("correct +groupName or +kubebuilder:resource:path"))
		} else if other := byFile[name]; other != nil {
			diags.Add(diag.Warnf(at, "kind", "%s and %s both have the resource name %s, so only the last gets a CRD", other.Kind, d.Kind, d.Name()).
				WithHint("give one of them another with +kubebuilder:resource:path="))
		}
		byFile[name] = d
	}
}
