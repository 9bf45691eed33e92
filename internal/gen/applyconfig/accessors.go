package applyconfig

import (
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A settableField is a field that a builder can set, with the embedded fields that lead to it.
type settableField struct {
	field
	via []field
}

func selector(path ...field) string {
	names := []string{"b"}
	for _, f := range path {
		names = append(names, f.name())
	}
	return strings.Join(names, ".")
}

func (t settableField) selector() string { return selector(append(slices.Clip(t.via), t.field)...) }

// key returns the field's path in JSON.
func (t settableField) key() (key string) {
	for _, f := range t.via {
		if f.source.Role() == model.Keyed {
			key += f.source.Key() + "/"
		}
	}
	return key + t.source.Key()
}

func (t settableField) isOf(metaType string, names ...string) bool {
	return t.source.Owner.ID() == metaPath+"."+metaType && slices.Contains(names, t.source.Name)
}

// targets returns the fields that a builder can set. Of two with one name the first stays, unless the other hides it in JSON.
func (a *apiPackage) targets(fields []field) (targets []settableField) {
	indexOf := map[string]int{}
	var collect func(fields, via []field)
	collect = func(fields, via []field) {
		for _, f := range fields {
			t := settableField{f, via}
			switch i, taken := indexOf[f.name()]; {
			case f.embedded:
				// As with controller-gen, a struct behind an embedded pointer keeps its setters to itself.
				if inner := plain(f.source.Type()); inner.Kind == model.Named && len(via) < maxEmbedding {
					collect(a.fields(inner, 0), append(slices.Clip(via), f))
				}
			case t.isOf("ObjectMeta", "SelfLink", "ManagedFields"):
				// client-go's builder has neither.
			case !taken:
				indexOf[f.name()], targets = len(targets), append(targets, t)
			case targets[i].key() == t.key() && len(via) < len(targets[i].via):
				targets[i] = t
			}
		}
	}
	collect(fields, nil)
	return targets
}

func (b builder) accessors(fields []field) {
	targets := b.api.targets(fields)
	indexOf := map[string]int{}
	for i, f := range slices.Backward(fields) {
		indexOf[f.name()] = i
	}
	for _, t := range targets {
		if i, taken := indexOf["With"+t.name()]; taken {
			at := fields[i].source.At
			if !fields[i].source.Owner.Pkg.Own {
				at = b.decl.At
			}
			b.api.diags.Add(diag.Errorf(at, "applyconfig", "the field %s has the name of the method that sets %s", fields[i].source, t.source).
				WithHint("rename one of the two in Go; its json tag can stay"))
		}
		b.setter(t)
	}
	for _, t := range targets {
		if t.isOf("TypeMeta", "Kind", "APIVersion") || t.isOf("ObjectMeta", "Name", "Namespace") {
			b.Linef("\n// Get%s returns the field %[1]s, or nil if it is not set.\nfunc (b *%s) Get%[1]s() *string {", t.name(), b.name)
			b.openPath(t.via)
			b.Linef("return %s\n}", t.selector())
		}
	}
}

// openPath allocates the embedded structs that lead to a field.
func (b builder) openPath(via []field) {
	for i, f := range via {
		if f.t.Kind == model.Pointer {
			b.allocate(selector(via[:i+1]...), f.t.Elem)
		}
	}
}

func (b builder) allocate(pointer string, t *model.Type) {
	b.Linef("if %s == nil {\n%[1]s = &%s{}\n}", pointer, b.typeExpr(t))
}

func (b builder) setter(t settableField) {
	x := t.selector()
	open := func(does, param string) {
		b.Linef("\n// With%s %s %[1]s, and returns the receiver.\nfunc (b *%[3]s) With%[1]s(%[4]s) *%[3]s {", t.name(), does, b.name, param)
		b.openPath(t.via)
	}
	switch inner := unpoint(t.t); {
	case inner.Kind == model.Slice && b.holdsBuilders(inner):
		open("appends to", "values ...*"+b.typeExpr(inner.Elem))
		if t.t.Kind == model.Pointer {
			b.allocate(x, inner)
			x = "*" + x
		}
		b.Linef(`for _, value := range values {
				if value == nil {
					panic("nil value passed to With%s")
				}
				%s = append(%[2]s, *value)
			}`, t.name(), x)
	case t.t.Kind == model.Slice:
		open("appends to", "values ..."+b.typeExpr(inner.Elem))
		b.Linef("%s = append(%[1]s, values...)", x)
	case t.t.Kind == model.Map:
		open("adds or replaces entries of", "entries "+b.typeExpr(inner))
		b.Linef(`if %s == nil && len(entries) > 0 {
				%[1]s = make(%s, len(entries))
			}
			for key, value := range entries {
				%[1]s[key] = value
			}`, x, b.typeExpr(inner))
	case isBuilder(inner):
		open("sets", "value "+b.typeExpr(t.t))
		b.Linef("%s = value", x)
	default:
		open("sets", "value "+b.typeExpr(inner))
		b.Linef("%s = &value", x)
	}
	b.Linef("return b\n}")
}

// holdsBuilders reports whether a list's setter takes pointers to its items. controller-gen
// also does that where the items are pointers to a struct that has a builder.
func (b builder) holdsBuilders(list *model.Type) bool {
	return isBuilder(list.Elem) || b.api.builderOf(unpoint(list.Elem)) != nil
}
