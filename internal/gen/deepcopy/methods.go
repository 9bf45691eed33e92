package deepcopy

import (
	"path/filepath"
	"slices"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/model"
)

const (
	intoName   = "DeepCopyInto"
	cloneName  = "DeepCopy"
	objectName = "DeepCopyObject"
)

// methods says which copy methods a type itself has. Promoted ones copy only a part of it.
type methods struct {
	into, clone bool
	// pointer is set if DeepCopy returns a pointer.
	pointer bool
	// generated is set if the type gets its methods from this generator.
	generated bool
}

func (m methods) any() bool { return m.into || m.clone }

// declared returns the well-formed methods of a type among those that count.
func declared(d *model.Decl, counts func(*model.Method) bool) (m methods) {
	isSelf := func(t *model.Type, pointer bool) bool {
		if t = t.Unalias(); pointer && t.Kind == model.Pointer {
			return t.Elem.Unalias().Decl == d
		}
		return !pointer && t.Decl == d
	}
	if into := find(d, intoName, counts); into != nil {
		m.into = len(into.Params) == 1 && len(into.Results) == 0 && isSelf(into.Params[0](), true)
	}
	if clone := find(d, cloneName, counts); clone != nil {
		m.clone = len(clone.Params) == 0 && len(clone.Results) == 1 && isSelf(clone.Results[0](), clone.Pointer)
		m.pointer = m.clone && clone.Pointer
	}
	return m
}

func find(d *model.Decl, name string, counts func(*model.Method) bool) *model.Method {
	for _, m := range d.Pkg.Methods(name) {
		if m.Receiver == d.Name && counts(m) {
			return m
		}
	}
	return nil
}

func isVisible(m *model.Method) bool { return !m.Hidden }

// survives reports whether a method is still there once its package's file has been written anew.
func survives(m *model.Method) bool { return !m.Hidden || filepath.Base(m.At.Path()) != fileName }

func always(*model.Method) bool { return true }

// handWritten returns the methods that controller-gen sees.
func (f *facts) handWritten(d *model.Decl) methods {
	return f.written.get(d, func(d *model.Decl) methods { return declared(d, isVisible) })
}

// after returns the methods that t has once the user's packages are generated.
func (f *facts) after(t *model.Type) methods {
	if t = t.Unalias(); t.Kind != model.Named {
		return methods{}
	}
	return f.final.get(t.Decl, func(d *model.Decl) methods {
		if d.Pkg.Own && f.wanted(d) {
			if m := declared(d, survives); takesMethods(d, m) && !clash(d, m).IsValid() {
				return methods{into: true, clone: true, pointer: m.pointer || !m.clone && !isReference(d.Named()), generated: !m.any()}
			}
		}
		if d.Pkg.Root && slices.ContainsFunc(d.Pkg.Decls(), f.wanted) {
			return declared(d, survives)
		}
		return declared(d, always)
	})
}

// takesMethods reports whether a type that has some methods gets the rest.
func takesMethods(d *model.Decl, has methods) bool {
	switch d.Type().Underlying().Kind {
	case model.Struct, model.Slice, model.Map, model.Array:
		return true
	}
	return has.any()
}

// clash returns the place of a field or a method that has the name of a copy method, and is none.
func clash(d *model.Decl, has methods) diag.Range {
	if m := find(d, intoName, survives); m != nil && !has.into {
		return m.At
	}
	if m := find(d, cloneName, survives); m != nil && !has.clone {
		return m.At
	}
	for _, f := range d.Type().Underlying().Fields {
		if f.Name == intoName || f.Name == cloneName {
			return f.At
		}
	}
	return diag.Range{}
}

func isReference(t *model.Type) bool {
	k := t.Underlying().Kind
	return k == model.Map || k == model.Slice || k == model.Pointer
}

// interfaceClone returns the method by which a value of an interface copies itself, and
// whether its result is of that interface. It follows deepcopy-gen's names.
func interfaceClone(t *model.Type) (name string, exact bool) {
	names := []string{cloneName, objectName}
	if t = t.Unalias(); t.Kind == model.Named {
		names = slices.Insert(names, 0, cloneName+t.Decl.Name)
	}
	for _, name := range names {
		if m := t.Method(name); m != nil && len(m.Params) == 0 && len(m.Results) == 1 {
			if result := m.Results[0]().Unalias(); result.Underlying().Kind == model.Interface {
				return name, result.ID() == t.ID()
			}
		}
	}
	return "", false
}
