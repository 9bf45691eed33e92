package derive

import (
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// use returns a new layer for a type as it is written in a package.
func (b *Builder) use(t *model.Type, in *model.Package) *draft {
	d := b.shape(t, in)
	d.leaf = b.leafOf(t)
	return d
}

func (b *Builder) shape(t *model.Type, in *model.Package) *draft {
	switch t.Kind {
	case model.Basic:
		return b.basic(t)
	case model.Named:
		return b.reference(t, in)
	case model.Pointer:
		return b.shape(t.Elem, in)
	case model.Slice, model.Array:
		if b.dialect.isBytes(t) {
			return typed(schema.String, "byte")
		}
		d := typed(schema.Array, "")
		d.items = b.use(t.Elem, in)
		return d.note(d.items.findings...)
	case model.Map:
		d := typed(schema.Object, "")
		d.values = b.use(t.Elem, in)
		return d.note(d.values.findings...).note(keyFindings(t.Key)...)
	case model.Struct:
		d := b.structure(t, false)
		if t.Codec().Any() != nil {
			d.note(needsCheck)
		}
		return d
	case model.Interface:
		if t.Name == "any" || t.Name == "" && len(t.Methods)+len(t.Embeds) == 0 {
			return freeForm()
		}
		if t.Name == "error" {
			return unsupported(t, "encoding/json writes an error as {}, and cannot read one", "use a string, and store the error's text in it")
		}
		return unsupported(t, "JSON does not say which type to decode into an interface",
			"use a struct with one optional field for each case, runtime.RawExtension or apiextensionsv1.JSON")
	case model.Invalid:
		return problem(*t.Problem)
	case model.Param:
		// Only a generic declaration that is looked at by itself gets here.
		return new(draft)
	}
	return unsupported(t, "encoding/json cannot write "+t.String(), `tag the field json:"-"`)
}

func unsupported(t *model.Type, why, hint string) *draft {
	return new(draft).note(finding{Diagnostic: diag.Errorf(t.At, nameUnsupported, "%s", why).WithHint("%s", hint)})
}

func (b *Builder) basic(t *model.Type) *draft {
	switch name := t.BasicName(); name {
	case "string":
		return typed(schema.String, "")
	case "bool":
		return typed(schema.Boolean, "")
	case "float32", "float64":
		return typed(schema.Number, "").note(finding{Diagnostic: diag.Diagnostic{Name: nameFloat}})
	case "complex64", "complex128":
		return unsupported(t, "encoding/json cannot write "+name, "use a struct with the two parts")
	default:
		return typed(schema.Integer, b.dialect.integerFormat(name))
	}
}

func (b *Builder) reference(t *model.Type, in *model.Package) *draft {
	if skipsAlias(t, in) {
		if broken := t.Unalias(); broken.Kind == model.Invalid {
			return problem(*broken.Problem)
		}
		b.checkSkippedAlias(t.Decl)
		t = t.RHS()
	}
	d := over(b.named(t))
	d.Format = b.restatedFormat(t, in)
	// "default={}" must know that it stands on a list.
	if d.schemaType() == schema.Array && b.dialect.seesList(t) {
		d.Type = schema.Array
	}
	return d
}

func (b *Builder) checkSkippedAlias(alias *model.Decl) {
	if !alias.Pkg.Own {
		return
	}
	markers := b.options.Gates.Resolve(alias.Markers, alias.Pkg.Own)
	b.report(marker.Builtin.Check(markers, marker.OnType, marker.CRD)...)
	for _, m := range effective(markers, marker.OnType) {
		b.report(diag.Warnf(m.At, "ignoredmarker", "+%s has no effect on the alias %s within its own package", m.Name, alias.Name).
			WithHint("declare a type of its own, without the \"=\", or move the marker to the fields"))
	}
}
