package derive

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube/celrule"
)

// isFieldGroup reports whether a marker lists fields, and becomes a CEL rule over them.
func isFieldGroup(def *marker.Def) bool {
	return def == marker.AtMostOneOf || def == marker.ExactlyOneOf || def == marker.AtLeastOneOf
}

func checkGroup(t markedNode, m *marker.Marker, decl *model.Decl) (ds []diag.Diagnostic) {
	names := m.Value.Strings()
	for _, f := range decl.Type().Fields {
		if slices.Contains(names, f.JSON.Name) && !f.JSON.Omits() {
			ds = append(ds, diag.Errorf(m.At, nameValue, "Go always writes %s, so it cannot be one of the choices of %s", f, m.Def.Short()).
				WithHint("add omitempty or omitzero to its json tag"))
		}
	}
	merged := t.merged()
	always := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		i := merged.propertyIndex(name)
		return i < 0 || !slices.Contains(merged.Required, name) && merged.properties[i].draft.merged().Default == nil
	})
	if len(ds) == 0 && len(always) > 1 && m.Def != marker.AtLeastOneOf {
		ds = append(ds, diag.Warnf(m.At, nameBounds, "no value can pass: %s are each required or have a default, and %s admits only one", strings.Join(always, " and "), m.Def.Short()).
			WithHint("make them optional, without a default"))
	}
	return ds
}

// escapeGroup rewrites the rule that a marker has just added, with the fields under their names in CEL.
// A name that is no property stays, since the user may have escaped it.
func (b *Builder) escapeGroup(t *markedNode, m *marker.Marker) {
	merged, names := t.merged(), slices.Clone(m.Value.Strings())
	for i, name := range names {
		if merged.propertyIndex(name) >= 0 {
			names[i] = b.dialect.celName(name)
		}
	}
	if slices.Equal(names, m.Value.Strings()) {
		return
	}
	var escaped schema.Keywords
	m.Def.Effect(&escaped, &marker.Marker{Def: m.Def, Value: jsonval.Strs(names)})
	t.Rules[len(t.Rules)-1].Rule = escaped.Rules[0].Rule
}

// escapeName returns a property's name in CEL. If it has none, the API server says so of the rule.
func escapeName(name string) string {
	if escaped, ok := celrule.Escape(name); ok {
		return escaped
	}
	return name
}
