package deepcopy

import (
	"slices"

	"github.com/crdwright/crdwright/internal/golang/model"
)

// value copies x to y. Both are addressable, and y is zero or a shallow copy of x.
func (c *copier) value(x, y string, t *model.Type, s copyStrategy) {
	switch s {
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
			c.Linef("if %s != nil {\n%s, _ = %[1]s.%[3]s().(%s)\n}", x, y, name, c.typeExpr(t))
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
		c.Linef("*out = make(%s, len(*in))", c.typeExpr(t))
		c.elements(u.Elem, "copy(*out, *in)")
	case model.Array:
		c.elements(u.Elem, "*out = *in")
	case model.Map:
		c.Linef("*out = make(%s, len(*in))", c.typeExpr(t))
		c.entries(u)
	}
}

func (c *copier) fields(t *model.Type) {
	for _, f := range t.Fields {
		if !c.dialect.copies(c, f) {
			continue
		}
		if f.Owner.Pkg == c.pkg {
			c.at = f.At
		}
		c.value("in."+f.Name, "out."+f.Name, f.Type(), c.dialect.strategy(c, f.Type(), inField))
	}
}

func (c *copier) pointer(pointer *model.Type) {
	t, receiver := pointer.Underlying().Elem, c.dialect.receiver(pointer)
	s := c.dialect.strategy(c, t, inPointer)
	switch s {
	case derefClone:
		c.Linef("*out = %s.DeepCopy()", receiver)
		return
	case clone:
		c.Linef("x := %s.DeepCopy()\n*out = &x", receiver)
		return
	}
	c.Linef("*out = new(%s)", c.typeExpr(t))
	switch s {
	case into:
		c.Linef("%s.DeepCopyInto(*out)", receiver)
	case expand:
		c.block("**in", "*in, *out", t)
	case dispatch:
		c.value("(**in)", "**out", t, s)
	default:
		c.value("**in", "**out", t, s)
	}
}

// elements copies those of a slice or an array; whole is the statement that assigns them all.
func (c *copier) elements(t *model.Type, whole string) {
	c.locals = append(slices.Clip(c.locals), "i")
	s := c.dialect.strategy(c, t, inSlice)
	if s == assign {
		c.Linef("%s", whole)
		return
	}
	c.Linef("for i := range *in {")
	c.value("(*in)[i]", "(*out)[i]", t, s)
	c.Linef("}")
}

func (c *copier) entries(t *model.Type) {
	c.dialect.checkKey(c, t.Key)
	c.locals = append(slices.Clip(c.locals), "key", "val", "inVal", "outVal")
	c.Linef("for key, val := range *in {")
	switch s := c.dialect.strategy(c, t.Elem, inMap); {
	case s == expand && isReference(t.Elem):
		c.Linef(`var outVal %s
			if val == nil {
				(*out)[key] = nil
			} else {
				inVal := (*in)[key]
				in, out := &inVal, &outVal`, c.typeExpr(c.dialect.holder(c, t.Elem)))
		c.parts(t.Elem)
		c.Linef("}\n(*out)[key] = outVal")
	case s == expand || s == into || s == dispatch:
		c.Linef("outVal := val")
		c.value("val", "outVal", t.Elem, s)
		c.Linef("(*out)[key] = outVal")
	default:
		c.value("val", "(*out)[key]", t.Elem, s)
	}
	c.Linef("}")
}
