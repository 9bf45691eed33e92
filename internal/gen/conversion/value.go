package conversion

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/companion"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// This file converts one value. It is planned first, since a type deep inside may turn out not to fit.

// A step writes the statements that convert a value.
type step func(site)

// A site is a variable, and the one that it is converted to.
type site struct {
	in, out companion.Expr
	// target is the type of out. It is set only for a whole struct.
	target *model.Type
	// field and partner hold the two variables, inside depth lists and maps.
	field, partner *model.Field
	depth          int
	// isKey is set for the keys of maps.
	isKey bool
}

func (at site) with(in, out companion.Expr, deeper int) site {
	at.in, at.out, at.depth = in, out, at.depth+deeper
	return at
}

// plan returns the conversion between two types, or nil if the user must write it. open holds the keys of the pairs that it is inside.
func (c *converter) plan(in, out *model.Type, open []string) step {
	from, to := in.Identity(), out.Identity()
	key, isSame := from+" to "+to, from == to
	if isSame && from == knowntype.TypeMeta {
		// The scheme or the webhook sets the new apiVersion.
		return func(site) {}
	}
	switch f := c.handWritten(in, out, key, isSame); {
	case f != nil && f.Markers.Says(marker.ConversionFunc, "drop"):
		return func(site) {}
	case f != nil && (!isSame || !f.Markers.Says(marker.ConversionFunc, "copy-only")):
		return func(at site) { c.call(c.functions.Call(c.File, f), at) }
	case isSame:
		return func(at site) { c.Linef("%s = %s", at.out, at.in) }
	}
	source, target := in.Underlying(), out.Underlying()
	switch {
	case source.Kind == model.Invalid || target.Kind == model.Invalid:
		c.run.Diags.Add(*cmp.Or(source.Problem, target.Problem))
		return func(site) {}
	case source.Kind != target.Kind || source.Len != target.Len || !gen.CanName(c.Pkg.Path, out, locals...):
		return nil
	case isNamedStruct(in) && isNamedStruct(out):
		return c.planPair(in, out)
	case slices.Contains(open, key) || len(open) > model.MaxDepth:
		return nil
	}
	return c.planByKind(source, target, out, append(open, key))
}

func isNamedStruct(t *model.Type) bool {
	return t.Unalias().Kind == model.Named && t.Underlying().Kind == model.Struct
}

// handWritten returns the user's function between two types, or nil.
func (c *converter) handWritten(in, out *model.Type, key string, isSame bool) *model.Function {
	f := c.functions.In(c.nearPackages(), key, c.Pkg)
	if f != nil || c.pairs[key] != nil {
		return f
	}
	if !isSame {
		f = cmp.Or(c.ofApimachinery(in, out, key), c.ofDeclaringPackage(in, key), c.ofDeclaringPackage(out, key))
	}
	return cmp.Or(f, c.functions.Shared(key, c.Pkg))
}

// ofDeclaringPackage looks beside the declaration of a type, such as one that another API group shares.
func (c *converter) ofDeclaringPackage(t *model.Type, key string) *model.Function {
	if t = t.Deref(); t.Kind != model.Named || strings.HasPrefix(t.Decl.Pkg.Path, "k8s.io/apimachinery/") {
		return nil
	}
	return c.functions.In([]*model.Package{t.Decl.Pkg}, key, c.Pkg)
}

// ofApimachinery returns a function that conversion-gen would call, such as that from *bool to bool.
// A version with a hub gets none, since they do not tell an absent value from zero.
func (c *converter) ofApimachinery(in, out *model.Type, key string) *model.Function {
	if c.hub != nil {
		return nil
	}
	if c.apimachinery == nil {
		c.apimachinery = map[string]*model.Function{}
		for _, path := range []string{companion.MetaPath, companion.RuntimePath} {
			if p, err := c.Pkg.Import(path); err == nil {
				for _, f := range p.Functions("Convert_") {
					c.apimachinery[f.Name] = f
				}
			}
		}
	}
	// Going by the name first saves loading the packages that the other signatures need.
	if f := c.apimachinery[functionName(in, out)]; f != nil && keyOfFunction(f) == key {
		return f
	}
	return nil
}

func (c *converter) call(function string, at site) {
	c.Linef("if err := %s(%s, %s, s); err != nil {\nreturn err\n}", function, at.in.Address(), at.out.Address())
}

func (c *converter) planPair(in, out *model.Type) step {
	if !gen.CanName(c.Pkg.Path, in, locals...) {
		return nil
	}
	return func(at site) {
		if p := c.addPair(in, out, false); p.isPublic {
			c.call(p.name, at)
		} else {
			c.call("auto"+p.name, at)
		}
	}
}

// planByKind plans for two underlying types of one kind. out is the type of the target as it is written.
func (c *converter) planByKind(source, target, out *model.Type, open []string) step {
	switch source.Kind {
	case model.Basic:
		return c.planBasic(source.BasicName(), out)
	case model.Struct:
		fields := c.planFields(source, target, open)
		if len(fields.unmatched) > 0 {
			return nil
		}
		return func(at site) {
			at.target = out
			fields.write(at)
		}
	case model.Interface, model.Func, model.Chan, model.Param:
		if source.Identity() != target.Identity() {
			return nil
		}
		return func(at site) { c.Linef("%s = %s(%s)", at.out, c.Type(out), at.in) }
	}
	element := c.plan(source.Elem, target.Elem, open)
	if element == nil || !gen.CanName(c.Pkg.Path, target, locals...) {
		return nil
	}
	items := func(at site) {
		i := companion.Local("i", at.depth)
		c.Enclose(fmt.Sprintf("for %s := range %s {", i, at.in), func() { element(at.with(at.in.Index(i), at.out.Index(i), 1)) }, "}")
	}
	switch source.Kind {
	case model.Array:
		return items
	case model.Slice:
		return c.unlessNil(func(at site) {
			c.Linef("%s = make(%s, len(%s))", at.out, c.Type(out), at.in)
			items(at)
		})
	case model.Pointer:
		return c.unlessNil(func(at site) {
			c.Linef("%s = new(%s)", at.out, c.Type(target.Elem))
			element(at.with(at.in.Deref(), at.out.Deref(), 0))
		})
	}
	return c.planMap(c.plan(source.Key, target.Key, open), element, out)
}

func (c *converter) unlessNil(convert step) step {
	return func(at site) {
		c.Linef("if %s == nil {\n%s = nil\n} else {", at.in, at.out)
		convert(at)
		c.Linef("}")
	}
}

func (c *converter) planMap(convertKey, convertValue step, out *model.Type) step {
	if convertKey == nil {
		return nil
	}
	return c.unlessNil(func(at site) {
		local := func(name string) companion.Expr { return companion.Expr(companion.Local(name, at.depth)) }
		target := out.Underlying()
		c.Linef("%s = make(%s, len(%s))", at.out, c.Type(out), at.in)
		c.Linef("for %s := range %s {", local("key"), at.in)
		c.Linef("var %s %s\nvar %s %s", local("outKey"), c.Type(target.Key), local("outValue"), c.Type(target.Elem))
		keys := at.with(local("key"), local("outKey"), 1)
		keys.isKey = true
		convertKey(keys)
		declaration := fmt.Sprintf("%s := %s", local("value"), at.in.Index(string(local("key"))))
		c.Enclose(declaration, func() { convertValue(at.with(local("value"), local("outValue"), 1)) }, "")
		c.Linef("%s = %s\n}", at.out.Index(string(local("outKey"))), local("outValue"))
	})
}
