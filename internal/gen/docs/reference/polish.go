package reference

import (
	"go/constant"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/jsonval"
	"github.com/crdwright/crdwright/internal/model"
	"github.com/crdwright/crdwright/internal/schema"
)

// polish drops the fields of an example that it can do without, and gives each scalar the first of some
// likelier values with which the object is still admitted.
func polish(object *jsonval.Value, v *api.Version, admits func(jsonval.Value) bool) {
	var visit func(value *jsonval.Value, name string, n *schema.Node, t *model.Type)
	visit = func(value *jsonval.Value, name string, n *schema.Node, t *model.Type) {
		if n == nil || n.Example != nil || n.Default != nil {
			return
		}
		for i := range value.Items {
			visit(&value.Items[i], strings.TrimSuffix(name, "s"), n.Items, typeAt(t, ""))
		}
		for i := len(value.Members) - 1; i >= 0 && value != object; i-- {
			// The search may have added a field to no purpose.
			if all := value.Members; !n.Requires(all[i].Key) {
				if value.Members = slices.Concat(all[:i], all[i+1:]); !admits(*object) {
					value.Members = all
				}
			}
		}
		for i, m := range value.Members {
			if value != object || !slices.Contains(objectKeys, m.Key) {
				visit(&value.Members[i].Value, m.Key, n.Lookup(schema.Path{schema.Key(m.Key)}), typeAt(t, m.Key))
			}
		}
		found := *value
		for _, likely := range likelyValues(found.Kind, name, n, t) {
			if *value = likely; likely.Equal(found) || admits(*object) {
				return
			}
		}
		*value = found
	}
	var t *model.Type
	if v.Decl != nil {
		t = v.Decl.Named()
	}
	visit(object, "", v.Schema, t)
	slices.SortStableFunc(object.Members, func(a, b jsonval.Member) int { return compareRootKeys(a.Key, b.Key) })
}

// objectKeys are the fields with which an object opens.
var objectKeys = []string{"apiVersion", "kind", "metadata"}

func compareRootKeys(a, b string) int {
	rank := func(key string) int { return (slices.Index(objectKeys, key) + len(objectKeys) + 1) % (len(objectKeys) + 1) }
	return rank(a) - rank(b)
}

// typeAt returns the Go type of a struct's key, or of the elements of a list or a map, or nil.
func typeAt(t *model.Type, key string) *model.Type {
	if t == nil {
		return nil
	}
	if t = t.Deref(); t.Underlying().Kind == model.Struct {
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

func likelyValues(kind jsonval.Kind, name string, n *schema.Node, t *model.Type) []jsonval.Value {
	name = strings.ToLower(name)
	switch form := formOf(n); {
	case len(n.Enum) > 0:
		return nil
	case form != nil:
		return []jsonval.Value{jsonval.Str(form.example)}
	case kind == jsonval.Number && strings.HasSuffix(name, "port"):
		return []jsonval.Value{jsonval.Int(80), jsonval.Int(8080)}
	case kind != jsonval.String:
		return nil
	}
	var texts []string
	if t != nil && t.Deref().Kind == model.Named {
		if constants := t.Deref().Decl.Constants(); len(constants) > 0 && constants[0].Value().Kind() == constant.String {
			texts = append(texts, constant.StringVal(constants[0].Value()))
		}
		// Only its own decoder knows what such a type takes.
		if len(texts) == 0 && t.Deref().Codec().Any() != nil {
			return nil
		}
	}
	for _, entry := range textsBySuffix {
		if strings.HasSuffix(name, entry[0]) {
			texts = append(texts, entry[1])
		}
	}
	return jsonval.Strs(append(texts, "example", "example.com/name")).Items
}
