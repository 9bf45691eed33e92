package deepcopy

import (
	"slices"

	"github.com/crdwright/crdwright/internal/golang/model"
)

// controllerGenStrategy returns how controller-gen copies a value in a container. It takes it for
// granted that every struct has both methods, so its code may not compile.
func (c *copier) controllerGenStrategy(t *model.Type, at container) copyStrategy {
	if s, ok := c.controllerGenCall(t, at); ok {
		return s
	}
	u := t.Underlying()
	judged := t
	if at == inPointer || at == inSlice {
		judged = u
	}
	switch {
	case t.Is("unsafe", "Pointer"):
		return refused
	case at == inField && u.Kind == model.Basic:
		return skip
	case c.controllerGenAssigns(judged):
		return assign
	case isReference(u):
		return expand
	case u.Kind != model.Struct:
		return refused
	case at == inMap:
		return derefClone
	}
	return into
}

// controllerGenCall is the strategy for a type with a hand-written method, or a pointer to one.
func (c *copier) controllerGenCall(t *model.Type, at container) (copyStrategy, bool) {
	owner := t.Unalias()
	if owner.Kind == model.Pointer {
		owner = owner.Elem.Unalias()
	}
	if owner.Kind != model.Named || at == inField && t.Kind == model.Pointer {
		return refused, false
	}
	m := c.known.declared(owner.Decl, visible)
	pointer := m.pointer || !m.clone && !isReference(owner)
	switch {
	case !m.any():
		return refused, false
	case at == inSlice, at == inField && pointer:
		return into, true
	case at == inMap && t.Kind == model.Pointer && pointer:
		return clone, true
	case at == inMap && t.Kind == model.Pointer:
		return addressClone, true
	case pointer:
		return derefClone, true
	}
	return clone, true
}

// controllerGenAssigns reports whether controller-gen copies a type by assignment. It does not look behind an alias.
func (c *copier) controllerGenAssigns(t *model.Type) bool {
	switch t.Kind {
	case model.Named:
		return !t.Decl.Alias && remember(c.shallow, t, func() bool { return c.controllerGenAssigns(t.Underlying()) })
	case model.Struct:
		return !slices.ContainsFunc(t.Fields, func(f *model.Field) bool { return !c.controllerGenAssigns(f.Type()) })
	}
	return t.Kind == model.Basic
}

// controllerGenTypeExpr returns a type as controller-gen writes it: without type arguments.
func (c *copier) controllerGenTypeExpr(t *model.Type) string {
	switch t.Kind {
	case model.Named:
		return c.Qualify(t.Decl.Pkg.Path, t.Decl.Name)
	case model.Pointer:
		return "*" + c.controllerGenTypeExpr(t.Elem)
	case model.Slice:
		return "[]" + c.controllerGenTypeExpr(t.Elem)
	case model.Map:
		return "map[" + c.controllerGenTypeExpr(t.Key) + "]" + c.controllerGenTypeExpr(t.Elem)
	}
	c.controllerGenFails = c.controllerGenFails || t.Kind != model.Basic
	return t.Name
}
