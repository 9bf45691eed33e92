package deepcopy

import (
	"slices"

	"github.com/crdwright/crdwright/internal/model"
)

// peerWay returns how controller-gen copies a value in a place. It takes it for
// granted that every struct has both methods, so its code may not compile.
func (c *copier) peerWay(t *model.Type, at place) way {
	if w, ok := c.peerCall(t, at); ok {
		return w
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
	case c.peerShallow(judged):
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

// peerCall is the way for a type with a hand-written method, or a pointer to one.
func (c *copier) peerCall(t *model.Type, at place) (way, bool) {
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

// peerShallow reports whether controller-gen copies a type by assignment. It does not look behind an alias.
func (c *copier) peerShallow(t *model.Type) bool {
	switch t.Kind {
	case model.Named:
		return !t.Decl.Alias && remember(c.shallow, t, func() bool { return c.peerShallow(t.Underlying()) })
	case model.Struct:
		return !slices.ContainsFunc(t.Fields, func(f *model.Field) bool { return !c.peerShallow(f.Type()) })
	}
	return t.Kind == model.Basic
}

// peerSpell returns a type as controller-gen writes it: without type arguments.
func (c *copier) peerSpell(t *model.Type) string {
	switch t.Kind {
	case model.Named:
		return c.Qualify(t.Decl.Pkg.Path, t.Decl.Name)
	case model.Pointer:
		return "*" + c.peerSpell(t.Elem)
	case model.Slice:
		return "[]" + c.peerSpell(t.Elem)
	case model.Map:
		return "map[" + c.peerSpell(t.Key) + "]" + c.peerSpell(t.Elem)
	}
	c.peerFails = c.peerFails || t.Kind != model.Basic
	return t.Name
}
