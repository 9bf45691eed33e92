package applyconfig

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/gowrite"
	"github.com/crdwright/crdwright/internal/gen/naming"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// A builder writes the file of one type.
type builder struct {
	*gowrite.File
	api  *apiPackage
	decl *model.Decl
	// base is the name of the constructor, and name that of the builder's type.
	base, name string
}

func (a *apiPackage) builder(d *model.Decl) *gowrite.File {
	b := builder{newFile(a.outPath()), a, d, naming.UpperFirst(d.Name), naming.UpperFirst(d.Name) + suffix}
	if other := a.Lookup(b.base); other != d && a.own[other] {
		a.diags.Add(diag.Errorf(d.At, "applyconfig", "%s and %s would both get the type %s", d.Name, other.Name, b.name).WithHint("rename one"))
	}
	fields := a.fields(d.Named(), 0)
	if !b.canName(fields) {
		return b.File
	}
	b.structType(fields)
	if slices.Contains(a.kinds, d) {
		b.kindFunctions()
	} else {
		b.constructor("")
	}
	if hasTypeMeta(d) {
		b.Linef("\n// IsApplyConfiguration marks the type as a runtime.ApplyConfiguration.\nfunc (b %s) IsApplyConfiguration() {}", b.name)
	}
	b.accessors(fields)
	return b.File
}

func (b builder) canName(fields []field) bool {
	ok := true
	for _, f := range fields {
		if gen.CanName(b.api.outPath(), f.t) {
			continue
		}
		ok = false
		inner := f.t
		for inner.Elem != nil {
			inner = inner.Elem
		}
		if inner.Problem != nil {
			b.api.diags.Add(*inner.Problem)
			continue
		}
		at := f.source.At
		if !f.source.Owner.Pkg.Own {
			at = b.decl.At
		}
		b.api.diags.Add(diag.Errorf(at, "applyconfig", "the package of the apply configurations cannot name %s, the type of %s", f.source.Type(), f.source).
			WithHint("use an exported type"))
	}
	return ok
}

func (b builder) typeExpr(t *model.Type) string { return gen.TypeExpr(b.File, t) }

func (b builder) structType(fields []field) {
	b.Linef("\n// %s holds the fields of %s that a manager applies. Those that are nil are left to others.\ntype %[1]s struct {", b.name, b.decl.Name)
	for i, f := range fields {
		// Blank lines also spare the columns their alignment.
		if i > 0 {
			b.Linef("")
		}
		for line := range strings.Lines(f.source.Doc) {
			b.Linef("%s", strings.TrimSpace("// "+line))
		}
		tag := f.source.Key() + ",omitempty"
		if f.source.Role() == model.Promoted {
			tag = ",inline"
		} else if f.source.Quoted() {
			tag += ",string"
		}
		if f.embedded {
			b.Linef("%s `json:%q`", b.typeExpr(f.t), tag)
		} else {
			b.Linef("%s %s `json:%q`", f.name(), b.typeExpr(f.t), tag)
		}
	}
	b.Linef("}")
}

// constructor takes the parts of an object's name as parameters.
func (b builder) constructor(params string) {
	b.Linef("\n// %s starts an apply configuration for a %s.", b.base, b.decl.Name)
	if !hasTypeMeta(b.decl) {
		b.Linef("func %s() *%s {\nreturn &%[2]s{}\n}", b.base, b.name)
		return
	}
	signature := ""
	if params != "" {
		signature = params + " string"
	}
	b.Linef("func %s(%s) *%s {\nb := &%[3]s{}", b.base, signature, b.name)
	b.identify(params, func(param string) string { return param })
	b.Linef("return b\n}")
}

// identify sets what names an object. It does not use the setters, which other fields may have taken.
func (b builder) identify(params string, value func(param string) string) {
	if params != "" {
		b.Linef("if b.ObjectMeta%s == nil {\nb.ObjectMeta%[1]s = &%s{}\n}", suffix, b.Qualify(metaConfigsPath, "ObjectMeta"+suffix))
		for param := range strings.SplitSeq(params, ", ") {
			b.Linef("b.ObjectMeta%s.With%s(%s)", suffix, naming.UpperFirst(param), value(param))
		}
	}
	b.Linef("b.TypeMeta%s.WithKind(%q).WithAPIVersion(%q)", suffix, b.decl.Name, b.api.apiVersion())
}

func (b builder) kindFunctions() {
	namespaced, subresources := b.api.scopeAndSubresources(b.decl)
	params := "name"
	if namespaced {
		params = "name, namespace"
	}
	b.constructor(params)
	object := b.typeExpr(b.decl.Named())
	b.Linef(`
		// Extract%[1]sFrom returns what a field manager has applied to a subresource of obj, or to obj itself if that is "".
		// obj must be as the API server sent it, with its managed fields.
		func Extract%[1]sFrom(obj *%[2]s, fieldManager string, subresource string) (*%[3]s, error) {
			b := &%[3]s{}
			if err := %[4]s(obj, %[5]s().Type(%[6]q), fieldManager, b, subresource); err != nil {
				return nil, err
			}`,
		b.base, object, b.name, b.Qualify(managedFieldsPath, "ExtractInto"), b.Qualify(b.api.treePath+"/internal", "Parser"), b.api.modelName(b.decl))
	b.identify(params, func(param string) string { return "obj.ObjectMeta." + naming.UpperFirst(param) })
	b.Linef("return b, nil\n}")

	subresources = append([]string{""}, subresources...)
	for _, sub := range slices.Compact(slices.Sorted(slices.Values(subresources))) {
		name := "Extract" + b.base
		if sub != "" {
			name += naming.UpperFirst(sub)
		}
		if token.IsIdentifier(name) {
			b.Linef(`
				// %[1]s is Extract%[2]sFrom with the subresource %[5]s.
				func %[1]s(obj *%[3]s, fieldManager string) (*%[4]s, error) {
					return Extract%[2]sFrom(obj, fieldManager, %[5]s)
				}`, name, b.base, object, b.name, strconv.Quote(sub))
		}
	}
}

// hasTypeMeta reports whether the struct behind a type that gets a builder inlines TypeMeta.
func hasTypeMeta(d *model.Decl) bool {
	f := d.Type().Underlying().Fields[0].Owner.Meta().TypeMeta
	return f != nil && f.Role() == model.Promoted
}
