package deepcopy

import (
	"slices"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/gowrite"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A dialect holds all that --compat changes in this generator. The default repairs what
// controller-gen gets wrong; --compat writes its code as it is, unless it fails on the package.
type dialect interface {
	// isTaken reports whether an import needs another name than its package's.
	isTaken(c *copier, name string) bool
	typeExpr(c *copier, t *model.Type) string
	// methods returns the copy methods that a type has already, and whether it can be given the others.
	methods(c *copier, d *model.Decl) (has methods, ok bool)
	needsObjectMethod(c *copier, d *model.Decl) bool
	// findUncopyable returns what keeps a declared type from being copied, or nil.
	findUncopyable(c *copier, t *model.Type) *uncopyable
	// copies reports whether a field needs code of its own.
	copies(c *copier, f *model.Field) bool
	strategy(c *copier, t *model.Type, in container) copyStrategy
	// receiver returns the expression on which the methods of a pointer's element are called.
	receiver(pointer *model.Type) string
	checkKey(c *copier, key *model.Type)
	// holder returns the type of the variable that receives the copy of a map's value.
	holder(c *copier, value *model.Type) *model.Type
}

func dialectOf(r gen.Request) dialect {
	if r.Compat {
		return compat{}
	}
	return sound{}
}

// sound is the default dialect.
type sound struct{}

func (sound) isTaken(c *copier, name string) bool {
	return slices.Contains([]string{"in", "out", "key", "val", "i"}, name) || gowrite.IsPredeclared(name) || c.pkg.Declares(name)
}

func (sound) typeExpr(c *copier, t *model.Type) string { return gen.TypeExpr(c.File, t) }

func (sound) methods(c *copier, d *model.Decl) (methods, bool) {
	has := c.known.declared(d, surviving)
	return has, c.admits(d, has)
}

func (sound) needsObjectMethod(c *copier, d *model.Decl) bool { return c.needsObjectMethod(d) }

func (sound) findUncopyable(c *copier, t *model.Type) *uncopyable {
	if c.isFlat(t) {
		return nil
	}
	return c.findUncopyable(t.Underlying())
}

func (sound) copies(c *copier, f *model.Field) bool { return c.reaches(f) }

func (sound) strategy(c *copier, t *model.Type, in container) copyStrategy {
	s := c.controllerGenStrategy(t, in)
	if !c.isSound(s, t) {
		s = c.soundStrategy(t)
	}
	if s == into || s == clone || s == derefClone {
		c.noteCall(t)
	}
	return s
}

func (sound) receiver(pointer *model.Type) string {
	// A declared pointer type has no methods.
	if pointer.Unalias().Kind == model.Named {
		return "(**in)"
	}
	return "(*in)"
}

func (sound) checkKey(*copier, *model.Type) {}

func (sound) holder(c *copier, value *model.Type) *model.Type {
	if !c.canName(value.Underlying()) {
		return value
	}
	return value.Underlying()
}

// compat is the dialect of controller-gen. It sets copier.controllerGenFails where that would fail.
type compat struct{}

func (compat) isTaken(*copier, string) bool { return false }

func (compat) typeExpr(c *copier, t *model.Type) string { return c.controllerGenTypeExpr(t) }

func (compat) methods(c *copier, d *model.Decl) (methods, bool) {
	has := c.known.declared(d, visible)
	if !has.any() && !slices.Contains([]model.Kind{model.Basic, model.Pointer, model.Struct, model.Map, model.Slice}, d.Type().Underlying().Kind) {
		c.controllerGenFails = true
		return has, false
	}
	return has, true
}

func (compat) needsObjectMethod(*copier, *model.Decl) bool { return true }

func (compat) findUncopyable(*copier, *model.Type) *uncopyable { return nil }

func (compat) copies(*copier, *model.Field) bool { return true }

func (compat) strategy(c *copier, t *model.Type, in container) copyStrategy {
	s := c.controllerGenStrategy(t, in)
	if s == refused || s == expand && c.isExpanding(t) {
		c.controllerGenFails = true
		return skip
	}
	return s
}

func (compat) receiver(*model.Type) string { return "(*in)" }

func (compat) checkKey(c *copier, key *model.Type) {
	c.controllerGenFails = c.controllerGenFails || !c.controllerGenAssigns(key)
}

func (compat) holder(_ *copier, value *model.Type) *model.Type { return value.Underlying() }
