package rust

import "strings"

// patchName is that of the feature, and of the module inside each other one, that holds the patch types.
const patchName = "patch"

// printPatches writes the patch types of a module, under the names of the types that they patch.
func (c *crate) printPatches(m *module) []byte {
	p := &printer{c: c, m: m, patch: true}
	for _, d := range m.sorted() {
		switch {
		case !d.holdsStruct():
			p.line("\npub use super::%s;", d.name)
		case d.target != nil:
			p.line("")
			p.alias(d)
		default:
			p.patchStruct(d)
		}
	}
	return p.file("Patches for server-side apply. Every field is optional, and only those that are set are sent.")
}

// holdsStruct reports whether a declaration is a struct of this crate, or an alias that leads to one.
func (d *decl) holdsStruct() bool {
	if d.target == nil {
		return d.values == nil
	}
	leaf := d.target.leaf().decl
	return leaf != nil && leaf.holdsStruct()
}

func (p *printer) patchStruct(d *decl) {
	p.line("\npatch! {\n    %s {", d.head())
	names, rest := d.fieldNames()
	setters := nameSet{}
	setter := func(name string) string { return setters.claim("with_" + strings.TrimSuffix(name, "_")) }
	for i, f := range d.fields {
		t := f.typ
		// Where null differs from leaving a field out, a patch can say either.
		if t.kind == option && !f.null {
			t = t.elem
		}
		p.line("        %s %s %s: %s,", names[i], setter(names[i]), quote(f.key), p.typeExpr(t, f))
	}
	if d.rest != nil {
		p.line("        ..%s %s: %s", rest, setter(rest), p.typeExpr(&typ{kind: dictionary, elem: d.rest}, &field{}))
	}
	p.line("    }\n}")
	if d.kind != nil && d.kind.resource.Scope != "" {
		p.line("\nnamed_patch! { %s }", d.name)
	}
}
