package model

// A Scope is what a new file in a package has to know of the others.
type Scope interface {
	// Imports reports whether a file of the package imports a path.
	Imports(path string) bool
	// Declares reports whether the package has a type, constant, variable or function with a name.
	Declares(name string) bool
	// MethodsIn is Methods for some of the files. The others are not parsed.
	MethodsIn(name string, counts func(path string, hidden bool) bool) []*Method
}

// Scope returns the package's scope.
func (p *Package) Scope() Scope { return p.Contents.(Scope) }
