package deepcopy

import (
	"slices"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A container is what holds a value.
type container uint8

const (
	inField container = iota
	inPointer
	inSlice
	inMap
)

// A copyStrategy is the form of the code that copies x to y.
type copyStrategy uint8

const (
	refused      copyStrategy = iota
	skip                      // the enclosing assignment has done it
	assign                    // y = x
	into                      // x.DeepCopyInto(&y)
	clone                     // y = x.DeepCopy()
	derefClone                // y = *x.DeepCopy()
	addressClone              // y = &x.DeepCopy()
	expand                    // part by part
	dispatch                  // y = x.DeepCopyObject()
	reflection                // for a value whose type is only known at run time, or cannot be written
)

// maxExpansion bounds the declared types that are expanded inside each other, since the code may double with each.
const maxExpansion = 6

// isSound reports whether controller-gen's strategy compiles, shares no memory, and is safe on nil.
func (c *copier) isSound(s copyStrategy, t *model.Type) bool {
	switch s {
	case skip, assign:
		return true
	case into:
		return c.known.after(t).into
	case clone, derefClone:
		if t.Kind == model.Pointer {
			return s == clone && c.known.after(t.Elem).pointer
		}
		m := c.known.after(t)
		return m.clone && m.pointer == (s == derefClone)
	case expand:
		return c.canExpand(t) && !c.isFlat(t) && (t.Kind != model.Named || c.findUncopyable(t.Underlying()) == nil)
	}
	return false
}

func (c *copier) soundStrategy(t *model.Type) copyStrategy {
	switch m := c.known.after(t); {
	// DeepCopy comes first for a map or a slice, since it keeps nil.
	case m.clone && !m.pointer:
		return clone
	case m.into:
		return into
	case m.clone:
		return derefClone
	case c.isFlat(t):
		return assign
	case t.Underlying().Kind == model.Interface:
		if name, exact := interfaceClone(t); name != "" && (exact || c.canName(t)) {
			return dispatch
		}
	case t.Underlying().Kind != model.Param && c.canExpand(t):
		return expand
	}
	return reflection
}

func (c *copier) canExpand(t *model.Type) bool {
	if c.isExpanding(t) || len(c.expanding) >= maxExpansion {
		return false
	}
	if u := t.Underlying(); u.Kind == model.Pointer {
		return c.canName(u.Elem)
	}
	return !isReference(t) || c.canName(t)
}

func (c *copier) isExpanding(t *model.Type) bool {
	t = t.Unalias()
	return t.Kind == model.Named && slices.Contains(c.expanding, t.Decl)
}

func (c *copier) canName(t *model.Type) bool { return gen.CanName(c.pkg.Path, t, c.locals...) }

// isFlat reports whether an assignment leaves nothing shared that can be changed.
// Locations and handles never change, and are compared by address.
func (c *copier) isFlat(t *model.Type) bool {
	switch t.Kind {
	case model.Named:
		return t.Is("unique", "Handle") || remember(c.flat, t, func() bool { return c.isFlat(t.RHS()) })
	case model.Pointer:
		return t.Elem.Is("time", "Location")
	case model.Array:
		return c.isFlat(t.Elem)
	case model.Struct:
		return !slices.ContainsFunc(t.Fields, func(f *model.Field) bool { return f.Name != "_" && !c.isFlat(f.Type()) })
	}
	return t.Kind == model.Basic
}

// remember answers a question about a named type once. One that contains itself gets a no.
func remember(answers map[string]bool, t *model.Type, ask func() bool) bool {
	id := t.ID()
	if _, asked := answers[id]; !asked {
		answers[id] = false
		answers[id] = ask()
	}
	return answers[id]
}
