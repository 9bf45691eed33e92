package model

import (
	"fmt"
	"strings"
)

// String returns the type for a message: a dependency's types bear their package's name.
func (t *Type) String() string {
	return t.Format(func(d *Decl) string {
		if d.Pkg.Own {
			return d.Name
		}
		return d.Pkg.Name + "." + d.Name
	})
}

// ID returns a text that differs for types that are written differently. Two
// struct or interface literals count as different wherever they are not the same text.
func (t *Type) ID() string {
	if t.Kind == Named && len(t.Args) == 0 {
		return t.Decl.ID()
	}
	var b strings.Builder
	t.format(&b, (*Decl).ID, true)
	return b.String()
}

// Identity returns a text that is equal for identical types, however they are written.
// An interface with methods, a function and a channel are identical only to the same text in the source.
func (t *Type) Identity() string { return t.identity(0) }

func (t *Type) identity(depth int) string {
	t = t.Unalias()
	if depth > MaxDepth {
		return t.ID()
	}
	var parts []string
	switch t.Kind {
	case Basic:
		return t.BasicName()
	case Named:
		if len(t.Args) == 0 {
			return t.Decl.ID()
		}
		for _, arg := range t.Args {
			parts = append(parts, arg.identity(depth+1))
		}
		return t.Decl.ID() + "[" + strings.Join(parts, ", ") + "]"
	case Pointer:
		return "*" + t.Elem.identity(depth+1)
	case Slice:
		return "[]" + t.Elem.identity(depth+1)
	case Array:
		return fmt.Sprintf("[%d]%s", t.Len, t.Elem.identity(depth+1))
	case Map:
		return "map[" + t.Key.identity(depth+1) + "]" + t.Elem.identity(depth+1)
	case Struct:
		for _, f := range t.Fields {
			name := f.Name
			if !f.Exported() {
				name = f.Owner.Pkg.Path + "." + name
			}
			parts = append(parts, fmt.Sprintf("%s %t %s %q", name, f.Embedded, f.Type().identity(depth+1), f.Tag))
		}
		return "struct{" + strings.Join(parts, "; ") + "}"
	case Interface:
		if t.Name == "" && len(t.Methods)+len(t.Embeds) == 0 {
			return "any"
		}
	}
	return t.ID()
}

// Format formats the type, with declared types as name gives them, and literals abridged.
func (t *Type) Format(name func(*Decl) string) string {
	var b strings.Builder
	t.format(&b, name, false)
	return b.String()
}

// maxSpelling bounds the text of a type whose arguments have grown without end.
const maxSpelling = 1 << 16

func (t *Type) format(b *strings.Builder, name func(*Decl) string, exact bool) {
	if b.Len() > maxSpelling {
		return
	}
	switch t.Kind {
	case Named:
		b.WriteString(name(t.Decl))
		separator := "["
		for _, arg := range t.Args {
			b.WriteString(separator)
			arg.format(b, name, exact)
			separator = ", "
		}
		if len(t.Args) > 0 {
			b.WriteByte(']')
		}
	case Pointer:
		b.WriteByte('*')
	case Slice:
		b.WriteString("[]")
	case Array:
		fmt.Fprintf(b, "[%d]", t.Len)
	case Map:
		b.WriteString("map[")
		t.Key.format(b, name, exact)
		b.WriteByte(']')
	case Chan:
		b.WriteString("chan ")
	default:
		t.formatLeaf(b, name, exact)
	}
	if t.Elem != nil {
		t.Elem.format(b, name, exact)
	}
}

func (t *Type) formatLeaf(b *strings.Builder, name func(*Decl) string, exact bool) {
	switch {
	case t.Name != "":
		b.WriteString(t.Name)
	case exact:
		fmt.Fprintf(b, "literal(%s:%d", t.At.Path(), t.At.Start)
		for _, f := range t.Fields {
			b.WriteByte(';')
			f.Type().format(b, name, exact)
		}
		b.WriteByte(')')
	case t.Kind == Struct:
		b.WriteString("struct{...}")
	case t.Kind == Interface && len(t.Methods)+len(t.Embeds) == 0:
		b.WriteString("interface{}")
	case t.Kind == Interface:
		b.WriteString("interface{...}")
	case t.Kind == Func:
		b.WriteString("func(...)")
	default:
		b.WriteString(t.At.Text())
	}
}
