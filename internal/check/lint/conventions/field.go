package conventions

import (
	"fmt"
	"iter"
	"slices"

	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A field is a field of an API type, with the struct in which it stands.
type field struct {
	*model.Field
	parent *model.Type
	in     *rule.Input
}

// finding returns a finding at the field, whose message starts with "field Type.Field", for exclusions to match.
func (f field) finding(format string, args ...any) diag.Diagnostic {
	return rule.Finding(f.At, "field %s %s", f.Field, fmt.Sprintf(format, args...))
}

// marks returns the field's own markers, with those of the configuration.
func (f field) marks() marks { return marksOf(f.in.Field(f.Field).Markers) }

func (f field) value() value { return fieldValue(f.in, f.Field) }

// declaredFields returns the fields of the API types, but for those that leave the schema on purpose,
// and those of lists, whose form Kubernetes dictates.
func declaredFields(p *rule.Pass) []field {
	return rule.Shared(p.Input, func(in *rule.Input) (all []field) {
		for _, d := range in.Types {
			all = appendFields(in, all, d.Type())
		}
		return all
	})
}

func appendFields(in *rule.Input, all []field, t *model.Type) []field {
	if t.Elem != nil {
		return appendFields(in, all, t.Elem)
	}
	if isList(t) {
		return all
	}
	for _, f := range t.Fields {
		if !f.JSON.Skip && !in.Field(f).Markers.Has(marker.Schemaless) {
			all = appendFields(in, append(all, field{f, t, in}), f.Type())
		}
	}
	return all
}

func isList(t *model.Type) bool {
	return len(t.Fields) == 3 && !slices.ContainsFunc(t.Fields, func(f *model.Field) bool {
		return f.Name != "TypeMeta" && f.Name != "ListMeta" && f.Name != "Items"
	})
}

// fields yields the declared fields that have one of the roles.
func fields(p *rule.Pass, roles ...model.Role) iter.Seq[field] {
	return func(yield func(field) bool) {
		for _, f := range declaredFields(p) {
			if slices.Contains(roles, f.Role()) && !yield(f) {
				return
			}
		}
	}
}

// keyedFields yields the fields that are a key of a JSON object.
func keyedFields(p *rule.Pass) iter.Seq[field] { return fields(p, model.Keyed) }

// A subject is a type or a field, for the rules that check the markers of both.
type subject struct {
	name string
	at   diag.Range
	// own appear on the subject. A field also has the inherited ones, of the user's types behind it.
	own, inherited marks
	// isList is set for a field that is a list.
	isList bool
}

func (s subject) finding(format string, args ...any) diag.Diagnostic {
	return rule.Finding(s.at, "%s %s", s.name, fmt.Sprintf(format, args...))
}

// all returns the markers of the subject, the inherited ones first.
func (s subject) all() marks { return slices.Concat(s.inherited, s.own) }

func (f field) subject() subject {
	v := f.value()
	s := subject{name: "field " + f.String(), at: f.At, own: f.marks(), isList: v.kind == listKind}
	for _, d := range v.decls {
		if d.Pkg.Own {
			s.inherited = append(s.inherited, marksOf(f.in.Type(d).Markers)...)
		}
	}
	return s
}

func typeSubject(in *rule.Input, d *model.Decl) subject {
	return subject{name: "type " + d.Name, at: d.At, own: marksOf(in.Type(d).Markers)}
}

func subjects(p *rule.Pass) []subject {
	return rule.Shared(p.Input, func(in *rule.Input) (all []subject) {
		for _, d := range in.Types {
			all = append(all, typeSubject(in, d))
		}
		for f := range fields(p, model.Keyed, model.Promoted) {
			all = append(all, f.subject())
		}
		return all
	})
}
