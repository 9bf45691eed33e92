package reference

import (
	"slices"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/gen/docs/prose"
)

// about returns what a CRD says of a version, besides its schema.
func about(k *api.Kind, v *api.Version) []Fact {
	var l factList
	addCodes := func(label string, texts ...string) {
		if len(texts) > 0 && texts[0] != "" {
			l.add(label, prose.Codes(texts...))
		}
	}
	addCodes("API version", k.GVK(v).GroupVersion.String())
	l.add("Scope", prose.Plain(string(k.Scope)))
	addCodes("Plural", k.Names.Plural)
	addCodes("Singular", k.Names.Singular)
	addCodes("Short names", k.Names.ShortNames...)
	addCodes("Categories", k.Names.Categories...)
	var subresources []string
	if v.HasStatus() {
		subresources = append(subresources, "status")
	}
	if v.Subresources != nil && v.Subresources.Scale != nil {
		addCodes("Subresources", append(subresources, "scale")...)
		scale := v.Subresources.Scale
		l.add("Scale", prose.Plain("sets "), prose.Code(scale.SpecPath), prose.Plain(", reads "), prose.Code(scale.StatusPath))
	} else {
		addCodes("Subresources", subresources...)
	}
	if i := slices.IndexFunc(k.Versions, func(v *api.Version) bool { return v.Storage }); i >= 0 && len(k.Versions) > 1 {
		addCodes("Stored as", k.Versions[i].Name)
	}
	var columns []string
	for _, c := range v.Columns {
		columns = append(columns, c.Name)
	}
	addCodes("Columns", columns...)
	addCodes("Field selectors", v.SelectableFields...)
	return l
}

func warning(v *api.Version) prose.Line {
	switch {
	case !v.Served:
		return prose.Plain("The API server does not serve this version.")
	case v.Deprecated && v.DeprecationWarning != nil:
		return prose.Join(prose.Plain("This version is deprecated: "), prose.ParseLine(*v.DeprecationWarning))
	case v.Deprecated:
		return prose.Plain("This version is deprecated.")
	}
	return nil
}
