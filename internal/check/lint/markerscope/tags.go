package markerscope

import (
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A value is what a tag describes: a target, or a part of it to which a wrapper leads.
type value struct {
	name  string
	scope marker.Scope
	// kinds is zero, and typ is nil, for a constant.
	kinds marker.Kinds
	typ   *model.Type
	pkg   *model.Package
}

func (c *checker) valueOf(s *markedDecl) value {
	return value{s.name, s.scope, s.Kinds, s.typ(), s.pkg}
}

// goKinds returns the kind of a Go type's structure, by which validation-gen goes even where a marshaler writes another.
func goKinds(t *model.Type) marker.Kinds {
	switch name := t.Deref().BasicName(); {
	case name == "string":
		return marker.String
	case name == "bool":
		return marker.Boolean
	case strings.Contains(name, "int"):
		return marker.Integer
	}
	kinds := map[model.Kind]marker.Kinds{model.Slice: marker.List, model.Array: marker.List, model.Map: marker.Map, model.Struct: marker.Struct}
	return kinds[t.Deref().Underlying().Kind]
}

// A wrongTag is the tag, perhaps inside wrappers, that does not fit the kinds of a value.
type wrongTag struct {
	tag   *marker.Marker
	value value
}

// byTag checks a tag as validation-gen does, and follows its wrappers.
func (c *checker) byTag(v value, m *marker.Marker) (diag.Diagnostic, wrongTag, bool) {
	fail := func(hint, format string, args ...any) (diag.Diagnostic, wrongTag, bool) {
		return rule.Finding(m.At, format, args...).WithHint("%s", hint), wrongTag{}, true
	}
	switch {
	case m.Def == nil || c.excludes(m):
		return diag.Diagnostic{}, wrongTag{}, false
	case m.IsCondition() && m.Unconditional().Def != nil && m.Unconditional().Def.Tag == nil:
		// The marker is checked in the variants in which it applies.
		return diag.Diagnostic{}, wrongTag{}, false
	case m.Def.Tag == nil:
		return fail("write it without the wrapper", "+%s has no effect inside a wrapper on %s, which holds only +k8s: tags", m.Name, v.name)
	}
	tag := *m.Def.Tag
	tag.Applies = tag.KindsFor(m)
	if own := c.entryFor(m); own != nil {
		tag.Scope, tag.Applies = own.Scope, own.Applies
	}
	switch {
	case tag.Scope&v.scope == 0:
		return fail("it belongs on a "+tag.Scope.String(), "+%s has no effect on %s, which is a %s", m.Name, v.name, v.scope)
	case v.typ == nil:
	case tag.Applies != 0 && tag.Applies&(v.kinds|goKinds(v.typ)) == 0:
		return rule.Finding(m.At, "%s", marker.Mismatch("+"+m.Name, tag.Applies, v.name, v.kinds)).
			WithHint("remove it, or use a tag for that kind"), wrongTag{m, v}, true
	case tag.NeedsNil && v.scope == marker.OnField && v.typ.Underlying().Kind == model.Struct:
		return fail("make the field a pointer, or remove the tag", "+%s cannot tell whether %s is set, because it is a struct and no pointer", m.Name, v.name)
	}
	if m.Inner == nil {
		return diag.Diagnostic{}, wrongTag{}, false
	}
	inner, problem := c.reach(v, tag.Reach, m.Params)
	if problem != "" {
		return fail("correct the wrapper", "+%s has no effect: %s %s", m.Name, v.name, problem)
	}
	return c.byTag(inner, m.Inner)
}

// reach returns the value that the tag inside a wrapper describes, or what keeps it from having one.
func (c *checker) reach(v value, reach marker.Reach, params string) (_ value, problem string) {
	if reach == marker.SameValue || v.typ == nil {
		return v, ""
	}
	whole := v.typ.Deref().Underlying()
	switch {
	case reach == marker.Subfield:
		key := strings.Trim(strings.TrimSpace(params), "\"`")
		v.scope, v.typ = marker.OnField, fieldType(v.typ.Deref(), key)
		if v.typ == nil && whole.Kind == model.Struct {
			return v, "has no field " + key
		}
		v.name += "." + key
	case reach == marker.EachKey:
		v.name, v.scope, v.typ = "a key of "+v.name, marker.OnMapKey, whole.Key
	case whole.Kind == model.Map:
		v.name, v.scope, v.typ = "a value of "+v.name, marker.OnMapValue, whole.Elem
	case reach == marker.KeyedItem && whole.Elem != nil && goKinds(whole.Elem) != marker.Struct:
		return v, "is not a list of structs"
	default:
		v.name, v.scope, v.typ = "an item of "+v.name, marker.OnListValue, whole.Elem
	}
	if v.typ != nil {
		v.kinds = c.API.Go.KindsOf(v.typ, v.pkg)
	}
	return v, ""
}

func fieldType(t *model.Type, key string) *model.Type {
	for _, m := range t.Members() {
		if m.Key == key {
			return m.Field.Type()
		}
	}
	return nil
}
