package probe

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A Converter is a pair of controller-runtime's converter functions, with the kinds between which they convert.
type Converter struct {
	// Pkg is the package that registers the functions. It can import them and both kinds.
	Pkg            *model.Package
	Spoke, Hub     *model.Decl
	ToHub, FromHub Function
}

// A Function is one that a package declares, or a literal outside of any function.
type Function struct {
	Pkg *model.Package
	// At is the name in the declaration, or the whole literal.
	At diag.Range
}

// ID names the function in a Conversion.
func (f Function) ID() string { return fmt.Sprintf("%s#%d", f.At.Path(), f.At.Start) }

// exportedName returns the name by which the probe calls a function. For one that has no such name, it adds
// a variable to a copy of the function's file among the files of the overlay.
func (f Function) exportedName(files map[string][]byte, n int) string {
	if text := f.At.Text(); token.IsIdentifier(text) && token.IsExported(text) {
		return text
	}
	name, path := fmt.Sprint("CrdwrightConverter", n), f.At.Path()
	if files[path] == nil {
		files[path] = slices.Clone(f.At.Source.Text)
	}
	// The directive gives a panic in a literal its true line.
	line, _ := f.At.Position()
	files[path] = fmt.Appendf(files[path], "\n//line %s:%d\nvar %s = %s\n", path, line, name, f.At.Text())
	return name
}
