package model

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// GroupVersion returns the API group and version of a package. It reports false if the package is marked to be skipped.
func (p *Package) GroupVersion() (group, version string, ok bool) {
	markers := p.Markers(marker.GroupName, marker.VersionName, marker.Skip)
	version = p.Name
	if m := markers.First(marker.GroupName); m != nil {
		group = m.Value.Text
	}
	if m := markers.First(marker.VersionName); m != nil {
		version = m.Value.Text
	}
	return group, version, !markers.Has(marker.Skip)
}

// HasRootObject reports whether a package marks a type as a root object.
func (p *Package) HasRootObject() bool {
	return slices.ContainsFunc(p.Decls(), func(d *Decl) bool { return d.Markers.IsRoot() })
}

// Meta says how a struct has the TypeMeta and ObjectMeta of a Kubernetes object.
type Meta struct {
	// TypeMeta and ObjectMeta are the fields that the struct itself embeds, or nil.
	TypeMeta, ObjectMeta *Field
	// Bases are the embedded types through which a root object has both, if it does not embed both itself.
	Bases []*Decl
	// Unresolved holds the errors of embedded types that bear those names and are not found.
	Unresolved []diag.Diagnostic
}

// IsKind reports whether the type is a kind: it has both, itself or through its bases.
func (m Meta) IsKind() bool { return m.EmbedsBoth() || len(m.Bases) > 0 }

// EmbedsBoth reports whether the type is a kind by controller-gen's narrower test.
func (m Meta) EmbedsBoth() bool { return m.TypeMeta != nil && m.ObjectMeta != nil }

// Meta finds what makes a declaration a kind. A generic type is never one.
func (d *Decl) Meta() Meta {
	var m Meta
	if !d.IsStruct || len(d.Params) > 0 {
		return m
	}
	embedded := func(name, id string) *Field {
		for _, f := range d.Type().Fields {
			if !f.Embedded || f.Name != name {
				continue
			}
			if t := f.Type(); t.Kind == Invalid {
				m.Unresolved = append(m.Unresolved, *t.Problem)
			} else if t.Kind == Named && t.Decl.ID() == id {
				return f
			}
		}
		return nil
	}
	m.TypeMeta = embedded("TypeMeta", knowntype.TypeMeta)
	if m.TypeMeta != nil {
		m.ObjectMeta = embedded("ObjectMeta", knowntype.ObjectMeta)
	}
	if !m.EmbedsBoth() && d.Markers.IsRoot() {
		m.Bases = metaBases(d)
	}
	return m
}

// metaBases returns the embedded types that bring a kind and metadata to a struct's JSON, or nil if it lacks one of the two.
func metaBases(d *Decl) (bases []*Decl) {
	// Most root objects that do not embed ObjectMeta are lists.
	if slices.ContainsFunc(d.Type().Fields, func(f *Field) bool { return f.Name == "ListMeta" }) {
		return nil
	}
	found := 0
	for _, m := range d.Named().Members() {
		isKind := m.Key == "kind" && m.Field.Owner.ID() == knowntype.TypeMeta
		if isKind || m.Key == "metadata" && m.Field.Type().Deref().ID() == knowntype.ObjectMeta {
			found++
			for _, f := range m.Via {
				bases = append(bases, f.Type().Deref().Decl)
			}
		}
	}
	if found < 2 {
		return nil
	}
	return bases
}

// IsRuntimeObject reports whether a pointer to the type is a runtime.Object, once the deep copies are generated.
func (d *Decl) IsRuntimeObject() bool {
	return !d.Alias && len(d.Params) == 0 && (d.Markers.IsRoot() || d.Method("DeepCopyObject") != nil) &&
		d.Named().Method("GetObjectKind") != nil
}
