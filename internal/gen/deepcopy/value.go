package deepcopy

import (
	"slices"

	"github.com/crdwright/crdwright/internal/model"
)

// value copies x to y. Both are addressable, and y is zero or a shallow copy of x.
func (c *copier) value(x, y string, t *model.Type, w way) {
	switch w {
	case into:
		c.Linef("%s.DeepCopyInto(&%s)", x, y)
	case assign:
		c.Linef("%s = %s", y, x)
	case clone:
		c.Linef("%s = %s.DeepCopy()", y, x)
	case derefClone:
		c.Linef("%s = *%s.DeepCopy()", y, x)
	case addressClone:
		c.Linef("{\nx := %s.DeepCopy()\n%s = &x\n}", x, y)
	case reflection:
		c.reflects = true
		c.Linef("%s = deepCopyByReflection(%s)", y, x)
	case dispatch:
		if name, exact := interfaceClone(t); exact {
			c.Linef("if %s != nil {\n%s = %[1]s.%[3]s()\n}", x, y, name)
		} else {
			c.Linef("if %s != nil {\n%s, _ = %[1]s.%[3]s().(%s)\n}", x, y, name, c.spell(t))
		}
	case expand:
		c.block(x, "&"+x+", &"+y, t)
	}
}

// block copies the parts of x, with in and out set to two addresses.
func (c *copier) block(x, addresses string, t *model.Type) {
	if isReference(t) {
		c.Linef("if %s != nil {", x)
	} else {
		c.Linef("{")
	}
	c.Linef("in, out := %s", addresses)
	c.parts(t)
	c.Linef("}")
}

// parts copies *in, which is not nil, to *out.
func (c *copier) parts(t *model.Type) {
	outer, locals := c.expanding, c.locals
	defer func() { c.expanding, c.locals = outer, locals }()
	if named := t.Unalias(); named.Kind == model.Named {
		c.expanding = append(slices.Clip(outer), named.Decl)
	}
	switch u := t.Underlying(); u.Kind {
	case model.Struct:
		c.Linef("*out = *in")
		c.fields(u)
	case model.Pointer:
		c.pointer(t)
	case model.Slice:
		c.Linef("*out = make(%s, len(*in))", c.spell(t))
		c.elements(u.Elem, "copy(*out, *in)")
	case model.Array:
		c.elements(u.Elem, "*out = *in")
	case model.Map:
		c.Linef("*out = make(%s, len(*in))", c.spell(t))
		c.entries(u)
	}
}

func (c *copier) fields(t *model.Type) {
	for _, f := range t.Fields {
		if !c.compat && !c.reaches(f) {
			continue
		}
		if f.Owner.Pkg == c.pkg {
			c.at = f.At
		}
		c.value("in."+f.Name, "out."+f.Name, f.Type(), c.choose(f.Type(), inField))
	}
}

func (c *copier) pointer(pointer *model.Type) {
	t, receiver := pointer.Underlying().Elem, "(*in)"
	// A declared pointer type has no methods.
	if !c.compat && pointer.Unalias().Kind == model.Named {
		receiver = "(**in)"
	}
	w := c.choose(t, inPointer)
	switch w {
	case derefClone:
		c.Linef("*out = %s.DeepCopy()", receiver)
		return
	case clone:
		c.Linef("x := %s.DeepCopy()\n*out = &x", receiver)
		return
	}
	c.Linef("*out = new(%s)", c.spell(t))
	switch w {
	case into:
		c.Linef("%s.DeepCopyInto(*out)", receiver)
	case expand:
		c.block("**in", "*in, *out", t)
	case dispatch:
		c.value("(**in)", "**out", t, w)
	default:
		c.value("**in", "**out", t, w)
	}
}

// elements copies those of a slice or an array; whole is the statement that assigns them all.
func (c *copier) elements(t *model.Type, whole string) {
	c.locals = append(slices.Clip(c.locals), "i")
	w := c.choose(t, inSlice)
	if w == assign {
		c.Linef("%s", whole)
		return
	}
	c.Linef("for i := range *in {")
	c.value("(*in)[i]", "(*out)[i]", t, w)
	c.Linef("}")
}

func (c *copier) entries(t *model.Type) {
	c.peerFails = c.peerFails || c.compat && !c.peerShallow(t.Key)
	c.locals = append(slices.Clip(c.locals), "key", "val", "inVal", "outVal")
	c.Linef("for key, val := range *in {")
	switch w := c.choose(t.Elem, inMap); {
	case w == expand && isReference(t.Elem):
		holder := t.Elem.Underlying()
		if !c.compat && !c.canSpell(holder) {
			holder = t.Elem
		}
		c.Linef(`var outVal %s
			if val == nil {
				(*out)[key] = nil
			} else {
				inVal := (*in)[key]
				in, out := &inVal, &outVal`, c.spell(holder))
		c.parts(t.Elem)
		c.Linef("}\n(*out)[key] = outVal")
	case w == expand || w == into || w == dispatch:
		c.Linef("outVal := val")
		c.value("val", "outVal", t.Elem, w)
		c.Linef("(*out)[key] = outVal")
	default:
		c.value("val", "(*out)[key]", t.Elem, w)
	}
	c.Linef("}")
}
