package markerscope

import (
	"bytes"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// fix returns the edits that move a marker, swap it or remove it.
func (c *checker) fix(s *markedDecl, m *marker.Marker) []diag.Edit {
	remove := rule.RemoveMarker(m)
	def := m.Def
	if own := c.entryFor(m); own != nil {
		def = own
	}
	if def.Scope == marker.OnPackage {
		// Moving a permission or a webhook would make it effective, and removing it would lose it.
		if def.Generator == marker.RBAC || def.Generator == marker.Webhook {
			return nil
		}
		if !slices.ContainsFunc(s.pkg.Markers(), func(other *marker.Marker) bool { return other.Name == m.Name }) {
			return []diag.Edit{remove, c.addToPackage(m)}
		}
	}
	if home := c.home(s, m, def); home != nil {
		return []diag.Edit{remove, rule.AddMarker(home.at, m.Text)}
	}
	if text := c.swap(s, m); text != "" && def == m.Def {
		return []diag.Edit{rule.Replace(m.At, "+"+text)}
	}
	return []diag.Edit{remove}
}

func (c *checker) addToPackage(m *marker.Marker) diag.Edit {
	file, at := c.Syntax(m.At.Source), m.At
	at.Start = bytes.LastIndexByte(at.Source.Text[:file.Tokens.Offset(file.Package)], '\n') + 1
	return rule.Before(at, "// +"+m.Text+"\n")
}

// home returns the one target on which a marker is valid and describes the same values, or nil.
func (c *checker) home(s *markedDecl, m *marker.Marker, def *marker.Def) *markedDecl {
	var home *markedDecl
	switch {
	case s.decl == nil:
	case m.Placement == marker.Trailing && def.Scope&s.scope != 0:
		home = s
	case slices.Contains(marker.KindDefs(), def):
		home = c.kindOf(s.decl)
	case s.field != nil:
		if t := s.field.Type().Deref(); t.Kind == model.Named && c.soleField(t.Decl) == s.field {
			home = c.types[t.Decl]
		}
	case def.Scope&marker.OnType == 0:
		home = c.fields[c.soleField(s.decl)]
	}
	if home == nil || def.Scope&home.scope == 0 || !def.Fits(home.Kinds) || clashes(home, m, def) {
		return nil
	}
	moved := *m
	moved.Placement = marker.InDoc
	if c.forControllerGen && len(home.ControllerGen.Refused(marker.Set{&moved}, home.scope)) > 0 {
		return nil
	}
	if def.Each != nil && !def.Each.Fits(home.ItemKinds) {
		return nil
	}
	return home
}

// clashes reports whether a target already says what the marker would, or the opposite.
func clashes(s *markedDecl, m *marker.Marker, def *marker.Def) bool {
	presence := []*marker.Def{
		marker.Optional, marker.Required, marker.KubebuilderOptional, marker.KubebuilderRequired, marker.TagOptional, marker.TagRequired,
	}
	return slices.Contains(presence, def) && s.Markers.Has(presence...) || slices.ContainsFunc(s.Markers, func(other *marker.Marker) bool {
		adds := def.Repeats && def != marker.Resource && other.Text != m.Text
		return other != m && other.Placement <= marker.Above && other.Name == m.Name && !adds
	})
}

// A use is one mention of a type: in a field, or, if field is nil, in the declaration of another type.
type use struct {
	in    *model.Decl
	field *model.Field
}

type uses map[*model.Decl][]use

func findUses(in *rule.Input) uses {
	all := uses{}
	var note func(t *model.Type, u use)
	note = func(t *model.Type, u use) {
		if t == nil {
			return
		}
		if t.Kind == model.Named {
			all[t.Decl] = append(all[t.Decl], u)
		}
		for _, part := range append([]*model.Type{t.Key, t.Elem}, t.Args...) {
			note(part, u)
		}
	}
	for _, d := range in.Types {
		note(d.Type(), use{in: d})
	}
	for _, f := range in.Fields {
		if f.Role() != model.Ignored {
			note(f.Type(), use{f.Owner, f})
		}
	}
	return all
}

// soleField returns the field whose value is of a type, if nothing else uses the type.
func (c *checker) soleField(d *model.Decl) *model.Field {
	all := rule.Shared(c.Input, findUses)[d]
	// Another package's type may have users that were not loaded.
	if len(all) != 1 || all[0].field == nil || all[0].in.Pkg != d.Pkg {
		return nil
	}
	if f := all[0].field; f.Type().Deref().Decl == d && f.Role() == model.Keyed {
		return f
	}
	return nil
}

// kindOf returns the one kind that is a type or holds it, or nil.
func (c *checker) kindOf(d *model.Decl) *markedDecl {
	var kinds []*model.Decl
	seen := map[*model.Decl]bool{}
	for queue := []*model.Decl{d}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if seen[next] {
			continue
		}
		seen[next] = true
		if next.Meta().IsKind() {
			kinds = append(kinds, next)
			continue
		}
		for _, u := range rule.Shared(c.Input, findUses)[next] {
			queue = append(queue, u.in)
		}
	}
	if len(kinds) != 1 {
		return nil
	}
	return c.types[kinds[0]]
}

// swap returns the text of the marker that does on this target what m was meant to, or "".
func (c *checker) swap(s *markedDecl, m *marker.Marker) string {
	if !m.IsEffective() || m.Def.AllScopes()&s.scope == 0 || s.decl == nil {
		return ""
	}
	wrong, def := m, (*marker.Def)(nil)
	if m.Def.Tag == nil {
		def = c.sibling(s, m.Def)
	} else if _, found, _ := c.byTag(c.valueOf(s), m); found.tag != nil {
		wrong, def = found.tag, c.siblingTag(found.tag.Def, found.value.kinds)
	}
	if def == nil || s.Markers.Has(def) && !def.Repeats {
		return ""
	}
	at := strings.LastIndex(m.Text, wrong.Text)
	text := m.Text[:at] + def.Name + m.Text[at+len(wrong.Name):]
	if c.forControllerGen && len(s.ControllerGen.Refused(append(slices.Clip(s.Markers), marker.Builtin.Parse(text, m.At)), s.scope)) > len(s.ControllerGen.Refused(s.Markers, s.scope)) {
		return ""
	}
	return text
}

func (c *checker) sibling(s *markedDecl, def *marker.Def) *marker.Def {
	switch forItems := marker.Builtin.ForItems(def); {
	case def.Each != nil && s.Kinds&marker.List == 0 && def.Each.Applies&s.Kinds != 0:
		return def.Each
	case def.Each != nil:
		if other := counterpart(def.Each, s.ItemKinds); other != nil {
			return marker.Builtin.ForItems(other)
		}
		return nil
	case forItems != nil && s.Kinds == marker.List && def.Applies&s.ItemKinds != 0:
		return forItems
	}
	return counterpart(def, s.Kinds)
}

func (c *checker) siblingTag(tag *marker.Def, kinds marker.Kinds) *marker.Def {
	twin := tag.Twin
	if tag == marker.TagMaxItems {
		twin = marker.MaxItems
	}
	if twin == nil || counterpart(twin, kinds) == nil {
		return nil
	}
	return marker.Builtin.Lookup("k8s:" + counterpart(twin, kinds).Keyword)
}

// counterpart returns the marker that limits the size of a string, a list or a map as def does that of another.
// A size is no bound of a number, and few mean the fields of a struct by it.
func counterpart(def *marker.Def, kinds marker.Kinds) *marker.Def {
	sized := kinds == marker.String || kinds == marker.List || kinds == marker.Map
	if other := def.Sibling(kinds); sized && other != def && def.Applies&marker.Numeric == 0 {
		return other
	}
	return nil
}
