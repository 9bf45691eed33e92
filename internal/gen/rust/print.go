package rust

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A printer writes one module as rustfmt would.
type printer struct {
	bytes.Buffer
	c       *crate
	m       *module
	usesMap bool
	// patch is set for the module's patch types.
	patch bool
}

func (p *printer) line(format string, args ...any) {
	fmt.Fprintf(p, format, args...)
	p.WriteByte('\n')
}

// doc writes Markdown, with an empty line between the parts that are not empty.
func (p *printer) doc(prefix string, parts ...[]string) {
	for i, lines := range slices.DeleteFunc(parts, func(lines []string) bool { return len(lines) == 0 }) {
		if i > 0 {
			p.WriteString(prefix + "\n")
		}
		for _, line := range lines {
			p.WriteString(strings.TrimSuffix(prefix+" "+line, " "))
			p.WriteByte('\n')
		}
	}
}

func (c *crate) printModule(m *module) []byte {
	p := &printer{c: c, m: m}
	p.line("\n#[cfg(feature = %q)]\npub mod %[1]s;", patchName)
	var structs []string
	for _, d := range m.sorted() {
		p.line("")
		p.doc("///", docLines(d.doc))
		switch {
		case d.target != nil:
			p.alias(d)
		case d.values != nil:
			p.enum(d)
		default:
			p.object(d)
			if _, name := splitName(d.origin); isBuiltin(d.origin) && name == d.name {
				structs = append(structs, d.name)
			}
		}
	}
	if len(structs) > 0 {
		p.line("\nconversions! {\n    %s {\n        %s\n    }\n}", m.rustPath(), strings.Join(structs, "\n        "))
	}
	return p.file(m.doc)
}

// file returns what has been printed, below the head of a module.
func (p *printer) file(doc string) []byte {
	head := &printer{}
	head.line("// %s\n", mark)
	head.doc("//!", docLines(doc))
	for name := range p.m.declared {
		if !p.patch && strings.Contains(strings.TrimSuffix(name, "_"), "_") {
			head.line(`#![allow(non_camel_case_types, reason = "two paths spell one name")]`)
			break
		}
	}
	if p.usesMap {
		head.line("\nuse std::collections::BTreeMap;")
	}
	return append(head.Bytes(), p.Bytes()...)
}

// standard formats a type of the standard library.
func (p *printer) standard(module, name string) string {
	if p.m.declared[name] != nil {
		return "std::" + module + "::" + name
	}
	p.usesMap = p.usesMap || name == "BTreeMap"
	return name
}

// path returns how the module refers to a declaration.
func (p *printer) path(d *decl) string {
	switch {
	case d.module == p.m:
		return d.name
	case p.patch && d.holdsStruct():
		return "crate::" + d.module.rustPath() + "::" + patchName + "::" + d.name
	}
	return "crate::" + d.module.rustPath() + "::" + d.name
}

// typeExpr returns a type as a field declares it.
func (p *printer) typeExpr(t *typ, f *field) expr {
	switch t.kind {
	case integer:
		name, _ := p.integer(t, f.wire)
		return expr{name: name}
	case declared:
		return expr{name: p.path(cmp.Or(f.use, t.decl))}
	case option:
		return expr{p.standard("option", "Option"), []expr{p.typeExpr(t.elem, f)}}
	case list:
		return expr{p.standard("vec", "Vec"), []expr{p.typeExpr(t.elem, f)}}
	case boxed:
		return expr{p.standard("boxed", "Box"), []expr{p.typeExpr(t.elem, f)}}
	case dictionary:
		return expr{p.standard("collections", "BTreeMap"), []expr{p.typeExpr(named("String"), f), p.typeExpr(t.elem, f)}}
	}
	if t.path == "String" {
		return expr{name: p.standard("string", "String")}
	}
	return expr{name: t.path}
}

// integer returns the type of an integer, and whether that holds its range and nothing else.
func (p *printer) integer(t *typ, wire bool) (name string, exact bool) {
	if wire || p.c.options.Wire || t.kind != integer {
		name, _ = t.wire.narrowest()
		return name, t.span == t.wire
	}
	return t.span.narrowest()
}

// alias re-exports an enum, since no variant can be imported through a type alias.
func (p *printer) alias(d *decl) {
	target := d.target.decl
	if target == nil || target.values == nil {
		p.WriteString(layOut("pub type "+d.name+" =", p.typeExpr(d.target, &field{}), ";", 0))
		return
	}
	if target.name == d.name {
		p.line("pub use %s;", p.path(target))
	} else {
		p.line("pub use %s as %s;", p.path(target), d.name)
	}
}

func (p *printer) enum(d *decl) {
	p.derives(d, enumTraits)
	p.open("pub enum " + d.name)
	var table strings.Builder
	for _, value := range d.values {
		name := d.variants[value]
		if name != value {
			p.doc("    ///", docLines("`"+quote(value)+"`"))
		}
		p.line("    %s,", name)
		fmt.Fprintf(&table, "        %s: %s,\n", name, quote(value))
	}
	p.line("    /// A value that the schema did not list when this code was generated.")
	p.line("    %s(%s),\n}", otherVariant, p.standard("string", "String"))
	p.line("\nenumeration! {\n    %s {\n%s    }\n}", d.name, table.String())
}

// open starts the body of a declaration.
func (p *printer) open(head string) {
	if len(head+" {") > maxWidth {
		p.line("%s\n{", head)
	} else {
		p.line("%s {", head)
	}
}

func (p *printer) object(d *decl) {
	p.derives(d, structTraits)
	p.open("pub struct " + d.name)
	names, rest := d.fieldNames()
	var table strings.Builder
	for i, f := range d.fields {
		entry, notes := p.entry(f)
		p.doc("    ///", docLines(f.doc), notes)
		p.WriteString(layOut("pub "+names[i]+":", p.typeExpr(f.typ, f), ",", indent))
		fmt.Fprintf(&table, "        %s: %s,\n", names[i], entry)
	}
	if d.rest != nil {
		p.line("    /// The members that the schema does not name.")
		p.WriteString(layOut("pub "+rest+":", p.typeExpr(&typ{kind: dictionary, elem: d.rest}, &field{}), ",", indent))
		fmt.Fprintf(&table, "        ..%s\n", rest)
	}
	if table.Len() == 0 {
		p.Truncate(p.Len() - 1)
	}
	p.line("}\n\nobject! {\n    %s {\n%s    }\n}", d.head(), table.String())
	for _, trait := range d.traits {
		if d.isByJSON(trait) {
			p.line("\nby_json! { %s for %s }", trait, d.name)
		}
	}
	if len(d.peers) > 0 {
		p.line("\nconversions! { %s is %s }", d.name, strings.Join(d.peers, ", "))
	}
	if d.kind != nil && d.kind.resource.Scope != "" {
		p.resource(d)
	}
}

// head returns what opens the table of a struct.
func (d *decl) head() string {
	if d.kind == nil {
		return d.name
	}
	return d.name + " is " + quote(d.kind.GroupVersion.String()) + " " + quote(d.kind.Kind)
}

// entry returns a field's entry in the table of its struct, and what its documentation says beside the description.
func (p *printer) entry(f *field) (entry string, notes []string) {
	entry = quote(f.key)
	var sentences []string
	if t := f.typ.leaf(); t.kind == integer || t.span != t.wire {
		bounds := fmt.Sprintf("%d..=%d", t.span.min, t.span.max)
		if _, exact := p.integer(t, f.wire); !exact {
			entry += " in " + bounds
		}
		if t.span == t.wire {
			name, _ := t.wire.narrowest()
			sentences = append(sentences, "Range: any `"+name+"`.")
		} else {
			sentences = append(sentences, "Range: `"+bounds+"`.")
		}
	}
	if f.fallback != "" {
		entry += " = " + quote(f.fallback)
		sentences = append(sentences, "Default: `"+f.fallback+"`.")
	}
	if f.null {
		entry += " as null"
	}
	if f.constraints != nil {
		entry += " where " + f.constraints.String()
	}
	if f.otherDocs {
		sentences = append(sentences, "Other uses of this type describe the field differently.")
	}
	return entry, docLines(strings.Join(sentences, " "))
}

func (p *printer) resource(d *decl) {
	k := d.kind
	list := ""
	if k.list != "" {
		list = " list " + quote(k.list)
	}
	p.line("\nresource! { %s %s %s %s %s%s }", d.name, scopeTypes[k.resource.Scope], quote(k.Group), quote(k.Version), quote(k.resource.Name), list)
	if k.crd != nil {
		var short []string
		for _, name := range k.crd.Names.ShortNames {
			short = append(short, quote(name))
		}
		p.line("custom_resource! { %s %s [%s] super::crds::%s }", d.name, quote(k.resource.Name+"."+k.Group), strings.Join(short, " "), k.crd.constant)
	}
	if !p.m.builtin {
		p.specAndStatus(d)
	}
	for _, t := range kubeTraits {
		if t.apiVersion == k.GroupVersion.String() && slices.Contains(t.kinds, k.Kind) && p.m.builtin {
			for _, trait := range t.traits {
				p.line("\n#[cfg(feature = %q)]\nimpl kube::%s for %s {}", t.feature, trait, d.name)
			}
		}
	}
}

// specAndStatus gives a kind what kube's derive macro would. HasStatus hands out an Option to change, so a required status cannot have it.
func (p *printer) specAndStatus(d *decl) {
	for _, f := range d.fields {
		switch {
		case f.key == "spec" && f.typ.kind == option:
			p.line("has_spec! { %s optional %s }", d.name, p.typeExpr(f.typ.elem, f))
		case f.key == "spec":
			p.line("has_spec! { %s required %s }", d.name, p.typeExpr(f.typ, f))
		case f.key == "status" && f.typ.kind == option:
			p.line("has_status! { %s %s }", d.name, p.typeExpr(f.typ.elem, f))
		}
	}
}

// kubeTraits are the markers with which kube offers subresources. Only the crate of a type can implement them.
var kubeTraits = []struct {
	apiVersion, feature string
	kinds, traits       []string
}{
	{"v1", "kube", []string{"Pod"}, []string{"api::Evict", "api::Log", "api::Resize"}},
	{"v1", "ws", []string{"Pod"}, []string{"api::Attach", "api::Ephemeral", "api::Execute", "api::Portforward"}},
	{"apps/v1", "kube", []string{"DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"}, []string{"core::util::Restart"}},
}
