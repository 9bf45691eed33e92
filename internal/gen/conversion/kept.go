package conversion

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/companion"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

//go:embed runtime/kept.go
var keptSource string

// A keeper writes the code for fields with +crdwright:keepInAnnotation: for each struct that holds one, a function that walks to it.
type keeper struct {
	companion.Search
	*converter
	// walks holds the name of each struct's function by its identity, and pending the structs in order.
	walks   map[string]string
	pending []*model.Type
}

func newKeeper(c *converter) *keeper {
	k := &keeper{converter: c, walks: map[string]string{}}
	k.Inspect = func(t *model.Type) (isFound bool, inside []*model.Type) {
		if named := t.Unalias().Decl; named != nil && !named.Pkg.Own && !c.isSide(named.Pkg) {
			return false, nil
		}
		if t = t.Underlying(); t.Elem != nil {
			return false, []*model.Type{t.Elem}
		}
		for _, f := range t.Fields {
			if k.isKept(f) {
				isFound = true
			} else if c.matched[f] {
				inside = append(inside, f.Type())
			}
		}
		return isFound, inside
	}
	return k
}

func (c *converter) isSide(p *model.Package) bool { return p == c.types || p == c.peers[0] }

// isKept reports whether a field asks to be kept, and the other version lacks it.
func (k *keeper) isKept(f *model.Field) bool {
	return f.Markers.Has(marker.KeepInAnnotation) && k.compared[f] && !k.matched[f]
}

// annotationOf names the annotation that carries the fields of a kind's version, as in example.com/v2-fields.
func annotationOf(kind *model.Decl) string {
	group, version, _ := kind.Pkg.GroupVersion()
	return strings.TrimPrefix(group+"/"+version+"-fields", "/")
}

// writeCalls ends a method that has converted in to out.
func (k *keeper) writeCalls(in, out *model.Decl) {
	if k.Holds(out.Named()) {
		k.Linef("restoreKeptFields(out, %s, out, %q)", k.walkOf(out.Named()), annotationOf(out))
	}
	if k.Holds(in.Named()) {
		k.Linef("return saveKeptFields(in, %s, out, %q)", k.walkOf(in.Named()), annotationOf(in))
	} else {
		k.Linef("return nil")
	}
}

func (k *keeper) walkOf(t *model.Type) string {
	id := t.Identity()
	if k.walks[id] == "" {
		k.walks[id], k.pending = k.names.Claim("walkKept_"+companion.NameOf(t)), append(k.pending, t)
	}
	return k.walks[id]
}

func (k *keeper) finish() {
	for i := 0; i < len(k.pending); i++ {
		t := k.pending[i]
		k.Linef("\nfunc %s(kept *keptFields, path string, in *%s) {", k.walkOf(t), k.Type(t))
		k.walkFields(t, "*in", "")
		k.Linef("}")
	}
	if len(k.pending) > 0 {
		k.AddRuntime(keptSource)
	}
}

// pathExpr returns the expression for the variable path with more steps.
func pathExpr(steps string) string {
	if steps == "" {
		return "path"
	}
	return fmt.Sprintf("path+%q", steps)
}

func (k *keeper) walkFields(t *model.Type, in companion.Expr, steps string) {
	for _, f := range t.Underlying().Fields {
		below := steps + "." + f.Key()
		switch {
		case k.isKept(f) && (!k.canUse(f) || f.Role() == model.Ignored):
			k.run.Diags.Add(k.run.Errorf(k.place(f), "%s is not in the JSON, so it cannot be kept", fieldName(f)).
				WithHint("leave it out with +%s=false", marker.ConversionGen.Name))
		case k.isKept(f):
			k.Linef("keepField(kept, %s, %s)", pathExpr(below), in.Field(f.Name).Address())
		case k.matched[f] && k.canUse(f) && k.Holds(f.Type()):
			k.walk(f.Type(), in.Field(f.Name), below, f, 0)
		}
	}
}

// walk writes the way into a value that holds a kept field. The value is that of a field, or is inside depth lists and maps there.
func (k *keeper) walk(t *model.Type, in companion.Expr, steps string, field *model.Field, depth int) {
	switch u := t.Underlying(); {
	case depth > model.MaxDepth || !gen.CanName(k.Pkg.Path, t, locals...):
		k.run.Diags.Add(k.run.Errorf(k.place(field), "the fields inside %s cannot be kept, since generated code cannot reach them", fieldName(field)).
			WithHint("give it an exported struct type"))
	case isNamedStruct(t):
		k.Linef("%s(kept, %s, %s)", k.walkOf(t), pathExpr(steps), in.Address())
	case u.Kind == model.Struct:
		k.walkFields(t, in, steps)
	case u.Kind == model.Pointer:
		k.Linef("if %s != nil {", in)
		k.walk(u.Elem, in.Deref(), steps, field, depth+1)
		k.Linef("}")
	default:
		call := fmt.Sprintf("keepValues(kept, %s, %s", pathExpr(steps), in)
		if u.Kind != model.Map {
			call = fmt.Sprintf("keepItems(kept, %s, %s, %s", pathExpr(steps), in.Index(":"), k.keysOf(field, u.Elem))
		}
		k.Linef("%s, func(kept *keptFields, path string, in *%s) {", call, k.Type(u.Elem))
		k.walk(u.Elem, "*in", "", field, depth+1)
		k.Linef("})")
	}
}

// keysOf returns the expression for the keys of a field's list, if that has items of a type and is of the list type map.
func (k *keeper) keysOf(field *model.Field, item *model.Type) string {
	n := k.run.API().Go.Field(field).Schema
	for n != nil && n.Element() != nil && n.Element().Element() != nil {
		n = n.Element()
	}
	if n == nil || len(n.ListMapKeys) == 0 || item.Deref().Underlying().Kind != model.Struct {
		return "nil"
	}
	return fmt.Sprintf("%#v", n.ListMapKeys)
}
