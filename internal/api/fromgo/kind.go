package fromgo

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

const nameKind = "kind"

// newKind builds a kind from the Go types of its versions.
func (b *builder) newKind(name groupKind, decls []*model.Decl) *api.Kind {
	k := &api.Kind{
		Group: name.group, Scope: api.Namespaced, Annotations: map[string]string{}, Labels: map[string]string{}, At: decls[0].At,
		Names: api.Names{Kind: name.kind, ListKind: name.kind + "List", Plural: strings.ToLower(flect.Pluralize(name.kind)), Singular: strings.ToLower(name.kind)},
	}
	for _, decl := range decls {
		v := &api.Version{Decl: decl, At: decl.At, Served: true}
		_, v.Name, _ = decl.Pkg.GroupVersion()
		gates := b.options.Gates
		v.Markers = b.schemas.KindMarkers(decl)
		v.Gates = append(v.Markers.Needed(), gates.Resolve(decl.Pkg.Markers(marker.Gate), decl.Pkg.Own).Needed()...)
		b.hasGates = b.hasGates || len(v.Gates) > 0
		if v.Markers.Has(marker.SkipVersion) || !gates.AllOn(v.Gates) {
			k.Skipped = append(k.Skipped, v)
		} else {
			var problems *diag.Group
			v.Schema, problems = b.Root(decl)
			k.Versions, k.Problems = append(k.Versions, v), k.Problems.Include(problems)
		}
		if b.schemas.HasGates() {
			v.Markers = withoutGatedPaths(v)
		}
		for m := range v.Markers.All(marker.KindDefs()...) {
			applyMarker(k, v, m)
		}
	}
	k.Name = k.Names.Plural + "." + k.Group
	if len(k.Versions) > 0 {
		slices.SortStableFunc(k.Versions, func(a, b *api.Version) int { return cmp.Compare(a.Name, b.Name) })
		k.At = k.Versions[0].At
		chooseStorage(k)
	}
	return k
}

func applyMarker(k *api.Kind, v *api.Version, m *marker.Marker) {
	optional := func(name string) *string {
		if !m.Has(name) {
			return nil
		}
		return new(m.Arg(name).Text)
	}
	// controller-gen also gives a version with printer columns an empty set of subresources.
	if v.Subresources == nil && (m.Def == marker.Status || m.Def == marker.Scale || m.Def == marker.PrintColumn) {
		v.Subresources = &api.Subresources{}
	}
	switch m.Def {
	case marker.Resource:
		applyResource(k, m)
	case marker.Metadata:
		addPairs(k.Annotations, m.Arg("annotations"))
		addPairs(k.Labels, m.Arg("labels"))
	case marker.Status:
		v.Subresources.Status = true
	case marker.Scale:
		v.Subresources.Scale = &api.Scale{SpecPath: m.Arg("specpath").Text, StatusPath: m.Arg("statuspath").Text, SelectorPath: optional("selectorpath")}
	case marker.PrintColumn:
		v.Columns = append(v.Columns, api.Column{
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
func applyResource(k *api.Kind, m *marker.Marker) {
	before, names := *k, &k.Names
	names.Plural, names.Singular = cmp.Or(m.Arg("path").Text, names.Plural), cmp.Or(m.Arg("singular").Text, names.Singular)
	names.ShortNames, names.Categories = m.Arg("shortName").Strings(), m.Arg("categories").Strings()
	k.Scope, k.NamesAt = cmp.Or(api.Scope(m.Arg("scope").Text), api.Namespaced), m.At
	lost := func(was, is []string) bool { return len(was) > 0 && !slices.Equal(was, is) }
	if before.Scope != api.Namespaced && before.Scope != k.Scope || lost(before.Names.ShortNames, names.ShortNames) || lost(before.Names.Categories, names.Categories) {
		k.Problems = k.Problems.Add(diag.Warnf(before.NamesAt, "ignoredmarker", "a later +%s of %s replaces the scope, short names and categories of this one", m.Name, names.Kind).
			WithHint("give all arguments in one marker, and the same one in every version"))
	} else if before.NamesAt.IsValid() && before.NamesAt.Path() != m.At.Path() && (before.Scope != k.Scope || before.Names.Plural != names.Plural || before.Names.Singular != names.Singular) {
		k.Problems = k.Problems.Add(diag.Warnf(before.NamesAt, "ignoredmarker", "another version of %s gives the whole kind the names %s and %s and the scope %s", names.Kind, names.Plural, names.Singular, k.Scope).
			WithHint("write the same +%s in every version", m.Name))
	}
}

func chooseStorage(k *api.Kind) {
	if len(k.Versions) == 1 {
		k.Versions[0].Storage = true
	}
	if !slices.ContainsFunc(k.Versions, func(v *api.Version) bool { return v.Storage }) {
		var names []string
		for _, v := range k.Versions {
			names = append(names, v.Name)
		}
		k.Problems = k.Problems.Add(diag.Errorf(k.At, nameKind, "%s has the versions %s, and none is the storage version", k.Names.Kind, strings.Join(names, ", ")).
			WithHint("%s", storageHint(k)))
	}
	if !slices.ContainsFunc(k.Versions, func(v *api.Version) bool { return v.Served }) {
		k.Problems = k.Problems.Add(diag.Errorf(k.At, nameKind, "no version of %s is served", k.Names.Kind).WithHint("remove +kubebuilder:unservedversion from one"))
	}
}

// versionName matches what Kubernetes takes for a version, such as v1 and v2beta1.
var versionName = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)

// storageHint tells a kind that lacks a marker from one whose internal type was taken for a version.
func storageHint(k *api.Kind) string {
	for _, v := range k.Versions {
		if !versionName.MatchString(v.Name) && !slices.ContainsFunc(v.Decl.Type().Fields, func(f *model.Field) bool { return f.JSON.Present }) {
			return "the package " + v.Decl.Pkg.Path + " looks like an internal version; leave it out with +" + marker.Skip.Name + " above its package clause"
		}
	}
	if i := slices.IndexFunc(k.Skipped, func(v *api.Version) bool { return v.Storage && len(v.Gates) > 0 }); i >= 0 {
		return "the storage version " + k.Skipped[i].Name + " needs a gate that is off; store a version that every variant has"
	}
	return "mark one of them +" + marker.StorageVersion.Name
}
