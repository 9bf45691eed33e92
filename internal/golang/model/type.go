package model

import (
	"slices"
	"sync"

	"github.com/crdwright/crdwright/internal/diag"
)

// Kind is the form of a type expression.
type Kind uint8

// The kinds.
const (
	Invalid Kind = iota
	Basic
	Named
	Param
	Pointer
	Slice
	Array
	Map
	Struct
	Interface
	Func
	Chan
)

// MaxDepth is how deep the values of a type may nest, for every generator.
const MaxDepth = 256

// A Type is a type expression at one position in the source.
type Type struct {
	Kind Kind
	At   diag.Range
	// Name is set for Basic, for Param and for the interfaces any, error and comparable.
	Name string
	// Decl and Args are set for Named, which includes aliases.
	Decl *Decl
	Args []*Type
	// Elem is set for Pointer, Slice, Array, Map and Chan.
	Key, Elem *Type
	// Len is the length of an Array, or -1 if it cannot be worked out.
	Len    int64
	Fields []*Field
	// Methods and Embeds are the parts of an Interface.
	Methods []*Method
	Embeds  []*Type
	// Problem says why the type is Invalid.
	Problem *diag.Diagnostic
}

// Limits that keep an invalid declaration from taking all time or memory.
const (
	maxChain    = 1000
	maxTypeSize = 1000
	// maxInstances is for generic structs that embed each other with ever new arguments.
	maxInstances = 64
)

// Broken returns an Invalid type.
func Broken(problem diag.Diagnostic) *Type { return &Type{At: problem.Range, Problem: &problem} }

// RHS returns what a Named type is declared as, with its arguments filled in.
func (t *Type) RHS() *Type {
	rhs := t.Decl.Type()
	if len(t.Args) == 0 {
		return rhs
	}
	if t.Decl.grows() || t.size(maxTypeSize) > maxTypeSize {
		return Broken(diag.Errorf(t.Decl.At, "toolarge", "the type arguments of %s grow beyond %d terms", t.Decl.Name, maxTypeSize).
			WithHint("a generic type cannot use itself with an ever larger argument"))
	}
	return rhs.substitute(t.Decl.Params, t.Args)
}

// size counts the terms of t, and stops early once there are more than limit.
func (t *Type) size(limit int) int {
	n := 1
	for _, part := range append([]*Type{t.Key, t.Elem}, t.Args...) {
		if part != nil && n <= limit {
			n += part.size(limit - n)
		}
	}
	return n
}

func (t *Type) substitute(params []string, args []*Type) *Type {
	if t == nil || t.Kind == Basic {
		return t
	}
	if i := slices.Index(params, t.Name); t.Kind == Param && i >= 0 && i < len(args) {
		return args[i]
	}
	c := *t
	c.Key, c.Elem = t.Key.substitute(params, args), t.Elem.substitute(params, args)
	c.Args, c.Fields = nil, nil
	for _, arg := range t.Args {
		c.Args = append(c.Args, arg.substitute(params, args))
	}
	for _, f := range t.Fields {
		field := *f
		field.Type = sync.OnceValue(func() *Type { return f.Type().substitute(params, args) })
		c.Fields = append(c.Fields, &field)
	}
	return &c
}

// follow takes steps from t until step returns nil.
func (t *Type) follow(step func(*Type) *Type) *Type {
	at := t
	for range maxChain {
		next := step(at)
		if next == nil {
			return at
		}
		at = next
	}
	return Broken(diag.Errorf(t.At, "badtype", "%s is declared in terms of itself", t).WithHint("break the cycle with a struct, a slice or a map"))
}

// Unalias returns the type that t stands for, which is t unless it is an alias.
func (t *Type) Unalias() *Type {
	return t.follow(func(t *Type) *Type {
		if t.Kind == Named && t.Decl.Alias {
			return t.RHS()
		}
		return nil
	})
}

// Underlying returns the first type behind t that is not Named.
func (t *Type) Underlying() *Type {
	return t.follow(func(t *Type) *Type {
		if t.Kind == Named {
			return t.RHS()
		}
		return nil
	})
}

// Deref returns what t finally points to, without aliases. That is t.Unalias() if it is no pointer.
func (t *Type) Deref() *Type {
	return t.follow(func(t *Type) *Type {
		if u := t.Underlying(); u.Kind == Pointer {
			return u.Elem
		}
		return nil
	}).Unalias()
}

// Is reports whether t, aliases aside, is the named type of a package.
func (t *Type) Is(path, name string) bool {
	t = t.Unalias()
	return t.Kind == Named && t.Decl.Name == name && t.Decl.Pkg.Path == path
}

// BasicName returns the predeclared type behind t, with byte as uint8 and rune as int32, or "".
func (t *Type) BasicName() string {
	switch u := t.Underlying(); {
	case u.Kind != Basic:
		return ""
	case u.Name == "byte":
		return "uint8"
	case u.Name == "rune":
		return "int32"
	default:
		return u.Name
	}
}
