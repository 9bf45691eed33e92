// Package model describes Go packages: their types, fields, methods, constants
// and markers, and how encoding/json sees them.
//
// The model is filled in as it is read, so that a dependency costs only what is
// used of it. To its users it is immutable, and safe for concurrent use.
package model

import (
	"go/constant"
	"go/token"
	"sync"
	"sync/atomic"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// A Package is one Go package.
type Package struct {
	Path, Name, Dir string
	// Module is the path of the package's module; it is "" in the standard library.
	Module string
	// Root is set if the user named the package.
	Root bool
	// Own is set if the user can change the package: it is in a main module or a root's module.
	Own bool
	// NamedFiles holds the paths of the files that the user named, if they did not name the whole package.
	NamedFiles []string
	Contents

	gates        sync.Once
	mayHaveGates bool
}

// Contents is what a package declares. Lists are in the order of file names, then of the source.
type Contents interface {
	// Lookup returns the type with a name, or nil.
	Lookup(name string) *Decl
	// Decls returns every type.
	Decls() []*Decl
	// Consts returns every constant.
	Consts() []*Const
	// ConstsOf and MethodOf answer for Decl.Constants and Decl.Method.
	ConstsOf(d *Decl) []*Const
	MethodOf(d *Decl, name string) *Method
	// Methods returns the methods that have a name, whatever their receiver.
	Methods(name string) []*Method
	// Markers returns the package's own markers. Given definitions, it reads only the files that could hold them.
	Markers(defs ...*marker.Def) marker.Set
	// Strays returns the markers that belong to nothing, such as those in or on a function.
	Strays() marker.Set
	// Sources returns the files that the build includes.
	Sources() []*diag.Source
	// MethodsIn is Methods for some of the files. The others are not parsed.
	MethodsIn(name string, counts func(path string, hidden bool) bool) []*Method
	// Declares reports whether the package has a type, constant, variable or function with a name.
	Declares(name string) bool
	// Declarations returns each place that declares such a name, in the files that the load tags hide too.
	Declarations(name string) []diag.Range
	// Functions returns the functions whose names start with a prefix. Methods are not among them.
	Functions(prefix string) []*Function
	// Imports returns the paths that the package's files import.
	Imports() []string
	// Import returns another package, as this one would import it.
	Import(path string) (*Package, error)
}

// Notes are the comments of a declaration.
type Notes struct {
	// Doc is the description: the doc comment without markers, TODO lines, and all from "---" on.
	Doc string
	// DocAt is the whole doc comment.
	DocAt   diag.Range
	Markers marker.Set
	// DocUnder returns Doc with each paragraph that depends on a gate as edit says. It is nil if there is none.
	DocUnder func(edit ParagraphEdit) string
}

// A ParagraphEdit says whether the paragraph under a condition is kept, and what is put before it.
type ParagraphEdit func(condition *marker.Marker) (prefix string, isKept bool)

// A Decl is a type declaration.
type Decl struct {
	Pkg  *Package
	Name string
	// At is the name.
	At diag.Range
	Notes
	Alias  bool
	Params []string
	// IsStruct is set if the right side is a struct literal. Asking costs nothing, unlike Type.
	IsStruct bool
	// Type returns the right side of the declaration.
	Type func() *Type

	growth  sync.Once
	endless bool
	// noCodec is set once the type is known to have no marshaler, as most have none.
	noCodec atomic.Bool
}

// Exported reports whether other packages can name the type.
func (d *Decl) Exported() bool { return token.IsExported(d.Name) }

// ID returns "import/path.Name".
func (d *Decl) ID() string { return d.Pkg.Path + "." + d.Name }

// Named returns the declared type, with its own parameters as arguments.
func (d *Decl) Named() *Type {
	t := &Type{Kind: Named, At: d.At, Decl: d}
	for _, p := range d.Params {
		t.Args = append(t.Args, &Type{Kind: Param, At: d.At, Name: p})
	}
	return t
}

// A Field is one field of a struct. "A, B int" is two.
type Field struct {
	// Owner is the declaration in whose text the field stands.
	Owner *Decl
	// Name is the type's name if the field is embedded.
	Name     string
	Embedded bool
	// At is the name, or the type if the field is embedded.
	At diag.Range
	Notes
	// Tag is the struct tag without its quotes, and TagAt includes them.
	Tag   string
	TagAt diag.Range
	JSON  Tag
	Type  func() *Type
}

// Exported reports whether other packages can name the field.
func (f *Field) Exported() bool { return token.IsExported(f.Name) }

// String returns "Type.Field".
func (f *Field) String() string { return f.Owner.Name + "." + f.Name }

// A Method is a method of a declared type or of an interface.
type Method struct {
	Name string
	At   diag.Range
	// Receiver is the name of the type, as the method writes it.
	Receiver string
	Pointer  bool
	// Hidden is set if only a load tag, such as ignore_autogenerated, excludes the method's file.
	Hidden bool
	// Params and Results return one type each.
	Params, Results []func() *Type
	// Delegate is set for an unmarshaler that fails only where json.Unmarshal does. It returns the type that is decoded
	// for a receiver, or nil if that is not known. For an unmarshaler that cannot fail, that is any.
	Delegate func(receiver *Type) *Type
}

// A Function is a package-level function without type parameters.
type Function struct {
	Pkg  *Package
	Name string
	At   diag.Range
	Notes
	// Params and Results return one type each.
	Params, Results []func() *Type
}

// A Const is a package-level constant.
type Const struct {
	Pkg  *Package
	Name string
	At   diag.Range
	Notes
	// Literal is set if the constant is written `Name Type = literal`.
	Literal bool
	// Type returns nil for an untyped constant.
	Type func() *Type
	// Value has the kind constant.Unknown if it cannot be worked out.
	Value func() constant.Value
}

// Constants returns the constants of the type that its package declares.
func (d *Decl) Constants() []*Const { return d.Pkg.ConstsOf(d) }
