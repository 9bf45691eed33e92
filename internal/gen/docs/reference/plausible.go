package reference

import (
	"go/constant"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/analysis/example"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
)

type object = map[string]any

// plausible returns a least value of a schema that reads like a real one, guessed from a field's name and Go type.
// Where a guess is refused, the search for values takes over.
func plausible(u *example.Source, name string, t *model.Type) any {
	n := u.Schema
	if n.Example != nil && u.Validate(kube.Unstructured(*n.Example)).Admitted() {
		return kube.Unstructured(*n.Example)
	}
	var value any
	switch {
	case n.Type == schema.Object && !n.EmbeddedResource:
		value = requiredFields(u, t)
	case n.Items != nil && n.MinItems != nil && *n.MinItems == 1:
		value = oneItem(u, name, t)
	default:
		for _, guess := range guesses(n, strings.ToLower(name), t) {
			if u.Validate(guess).Admitted() {
				return guess
			}
		}
		return u.Example(0)
	}
	// A value that its keywords alone constrain is checked with the whole object.
	if len(n.Rules)+len(n.Junctors()) == 0 && n.MinProperties == nil {
		return value
	}
	if o, ok := value.(object); ok {
		return completed(u, o, t)
	}
	value, _ = u.Repair(value, nil)
	return value
}

func requiredFields(u *example.Source, t *model.Type) object {
	o := object{}
	if u.Resource != nil {
		o = object{"apiVersion": u.Resource.GroupVersion.String(), "kind": u.Resource.Kind, "metadata": object{"name": "example"}}
	}
	for _, e := range u.Edges {
		if e.Kind == schema.KeyStep && (u.Schema.Requires(e.Name) || u.Resource != nil && e.Name == "spec") {
			o[e.Name] = plausible(e.Child, e.Name, typeAt(t, e.Name))
		}
	}
	return o
}

// completed returns an object with what its rules and its least size ask for. Most often that is one more field.
func completed(u *example.Source, o object, t *model.Type) any {
	if u.Validate(o).Admitted() {
		return o
	}
	for _, e := range u.Edges {
		isMentioned := slices.ContainsFunc(u.Schema.Rules, func(r schema.Rule) bool { return strings.Contains(r.Rule, "."+e.Name) })
		mayHelp := isMentioned || u.Schema.MinProperties != nil || len(u.Schema.OneOf)+len(u.Schema.AnyOf) > 0
		_, has := o[e.Name]
		if has || !mayHelp || e.Kind != schema.KeyStep || e.Child.Schema.Default != nil || example.LeastSize(e.Child.Schema) > maxExampleSize {
			continue
		}
		value := plausible(e.Child, e.Name, typeAt(t, e.Name))
		if list, isList := value.([]any); isList && len(list) == 0 && e.Child.Items != nil {
			value = oneItem(e.Child, e.Name, typeAt(t, e.Name))
		}
		if with := example.With(o, e.Name, value); u.Validate(with).Admitted() {
			return with
		}
	}
	if repaired, ok := u.Repair(o, nil); ok {
		return repaired
	}
	return u.Example(0)
}

func oneItem(list *example.Source, name string, t *model.Type) []any {
	return []any{plausible(list.Edge(schema.Step{Kind: schema.ItemsStep}).Child, strings.TrimSuffix(name, "s"), typeAt(t, ""))}
}

// typeAt returns the Go type of a struct's key, or of the elements of a list or a map, or nil.
func typeAt(t *model.Type, key string) *model.Type {
	if t == nil {
		return nil
	}
	t = t.Deref()
	if t.Underlying().Kind == model.Struct {
		for _, m := range t.Members() {
			if m.Key == key {
				return m.Field.Type()
			}
		}
	}
	return t.Underlying().Elem
}

// textsBySuffix holds a likely string for the fields whose name ends in a word.
var textsBySuffix = [][2]string{
	{"apiversion", "example.com/v1"}, {"group", "example.com"}, {"kind", "Example"}, {"url", "https://example.com"},
	{"uri", "https://example.com"}, {"host", "example.com"}, {"hostname", "example.com"}, {"image", "example.com/image:1.0"},
	{"email", "user@example.com"}, {"address", "192.0.2.1"}, {"version", "v1.0.0"}, {"schedule", "0 * * * *"},
}

// guesses returns the likely values of a field with a name in lower case.
func guesses(n *schema.Node, name string, t *model.Type) (values []any) {
	switch form := formOf(n); {
	case n.Default != nil:
		return []any{kube.Unstructured(*n.Default)}
	case len(n.Enum) > 0:
		return []any{kube.Unstructured(n.Enum[0])}
	case form != nil:
		return []any{form.Example}
	case n.Type == schema.Array:
		return []any{[]any{}}
	case takes(n, schema.Integer) && strings.HasSuffix(name, "port"):
		return []any{int64(80), int64(8080)}
	case n.Type != schema.String:
		return []any{int64(1)}
	}
	if t != nil && t.Deref().Kind == model.Named {
		if constants := t.Deref().Decl.Constants(); len(constants) > 0 && constants[0].Value().Kind() == constant.String {
			values = append(values, constant.StringVal(constants[0].Value()))
		}
	}
	for _, entry := range textsBySuffix {
		if strings.HasSuffix(name, entry[0]) {
			values = append(values, entry[1])
		}
	}
	return append(values, "example", "example.com/name")
}
