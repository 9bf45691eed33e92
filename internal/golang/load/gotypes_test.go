package load_test

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/packages"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/load"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/testmod"
)

// TestModelAgreesWithGoTypes describes each package twice, from the model and from the type checker.
func TestModelAgreesWithGoTypes(t *testing.T) {
	archive, err := os.ReadFile("testdata/traps.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir := testmod.New(t, string(archive))
	for _, path := range []string{"example.com/m/traps", "k8s.io/api/core/v1", "k8s.io/apimachinery/pkg/apis/meta/v1"} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			config := &packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes | packages.NeedSyntax, BuildFlags: []string{"-tags=special"}}
			checked, err := packages.Load(config, path)
			if err != nil || packages.PrintErrors(checked) > 0 {
				t.Fatalf("go/packages cannot load it: %v", err)
			}
			diags := &diag.List{}
			roots := load.Roots(load.Config{Dir: dir, Patterns: []string{path}, Tags: []string{"special"}}, diags)
			if len(roots) != 1 || len(diags.Sorted()) > 0 {
				t.Fatalf("%d roots, and %v", len(roots), diags.Sorted())
			}
			want, got := checkedFacts(checked[0].Types), modelFacts(roots[0])
			slices.Sort(want)
			slices.Sort(got)
			if diff := cmp.Diff(want, got); diff != "" || len(want) < 100 {
				t.Errorf("of %d facts (-go/types +model):\n%s", len(want), diff)
			}
		})
	}
}

var methodNames = []string{"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText", "DeepCopyInto", "String", "GetName"}

func modelFacts(p *model.Package) (facts []string) {
	say := func(parts ...any) { facts = append(facts, fmt.Sprintln(parts...)) }
	for _, d := range p.Decls() {
		t := d.Named()
		say("type", d.Name, d.Alias, formatModel(t.Underlying()))
		for _, f := range t.Underlying().Fields {
			say("field", d.Name, f.Name, formatModel(f.Type().Underlying()))
		}
		c := t.KeyCodec()
		codec := []*model.Selection{c.MarshalJSON, c.UnmarshalJSON, c.MarshalText, c.UnmarshalText}
		for i, name := range methodNames {
			if s := t.Method(name); s != nil {
				say("method", d.Name, name, "promoted", s.Promoted, "by address", s.NeedsAddress, "codec", i < len(codec) && codec[i] != nil)
			}
		}
	}
	for _, c := range p.Consts() {
		typ := "untyped"
		if t := c.Type(); t != nil {
			typ = formatModel(t)
		}
		if c.Name != "_" {
			say("const", c.Name, typ, constant.Val(c.Value()))
		}
	}
	return facts
}

func checkedFacts(p *types.Package) (facts []string) {
	say := func(parts ...any) { facts = append(facts, fmt.Sprintln(parts...)) }
	for _, name := range p.Scope().Names() {
		// cgo declares names of its own.
		if strings.HasPrefix(name, "_") {
			continue
		}
		switch o := p.Scope().Lookup(name).(type) {
		case *types.Const:
			say("const", name, formatChecked(o.Type()), constant.Val(o.Val()))
		case *types.TypeName:
			t := o.Type()
			say("type", name, o.IsAlias(), formatChecked(t.Underlying()))
			if s, ok := t.Underlying().(*types.Struct); ok {
				for f := range s.Fields() {
					under := f.Type()
					if _, isParam := under.(*types.TypeParam); !isParam {
						under = under.Underlying()
					}
					say("field", name, f.Name(), formatChecked(under))
				}
			}
			for i, method := range methodNames {
				found, index, _ := types.LookupFieldOrMethod(t, true, p, method)
				if fn, ok := found.(*types.Func); ok {
					byValue := types.NewMethodSet(t).Lookup(p, method) != nil
					say("method", name, method, "promoted", len(index) > 1, "by address", !byValue, "codec", i < 4 && isCodec(fn))
				}
			}
		}
	}
	return facts
}

func isCodec(fn *types.Func) bool {
	want := "func() ([]byte, error)"
	if strings.HasPrefix(fn.Name(), "Un") {
		want = "func([]byte) error"
	}
	signature, _ := types.Eval(token.NewFileSet(), nil, token.NoPos, want)
	return types.Identical(fn.Type(), signature.Type)
}

func formatModel(t *model.Type) string {
	var parts []string
	switch t = t.Unalias(); t.Kind {
	case model.Basic:
		return t.BasicName()
	case model.Param:
		return t.Name
	case model.Named:
		for _, arg := range t.Args {
			parts = append(parts, formatModel(arg))
		}
		return fmt.Sprint(t.Decl.ID(), parts)
	case model.Pointer:
		return "*" + formatModel(t.Elem)
	case model.Slice:
		return "[]" + formatModel(t.Elem)
	case model.Array:
		return fmt.Sprintf("[%d]%s", t.Len, formatModel(t.Elem))
	case model.Map:
		return "map[" + formatModel(t.Key) + "]" + formatModel(t.Elem)
	case model.Chan:
		return "chan " + formatModel(t.Elem)
	case model.Func:
		return "func"
	case model.Interface:
		return "interface"
	case model.Struct:
		for _, f := range t.Fields {
			parts = append(parts, fmt.Sprintln(f.Name, f.Embedded, formatModel(f.Type()), f.Tag))
		}
		return fmt.Sprint("struct", parts)
	}
	return "invalid: " + t.Problem.Message
}

func formatChecked(t types.Type) string {
	var parts []string
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if t.Info()&types.IsUntyped != 0 {
			return "untyped"
		}
		return types.Typ[t.Kind()].Name()
	case *types.Named:
		if t.Obj().Pkg() == nil {
			return "interface"
		}
		for arg := range t.TypeArgs().Types() {
			parts = append(parts, formatChecked(arg))
		}
		return fmt.Sprint(t.Obj().Pkg().Path()+"."+t.Obj().Name(), parts)
	case *types.Pointer:
		return "*" + formatChecked(t.Elem())
	case *types.Slice:
		return "[]" + formatChecked(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), formatChecked(t.Elem()))
	case *types.Map:
		return "map[" + formatChecked(t.Key()) + "]" + formatChecked(t.Elem())
	case *types.Chan:
		return "chan " + formatChecked(t.Elem())
	case *types.Signature:
		return "func"
	case *types.Interface:
		return "interface"
	case *types.Struct:
		for i, f := range slices.Collect(t.Fields()) {
			parts = append(parts, fmt.Sprintln(f.Name(), f.Embedded(), formatChecked(f.Type()), t.Tag(i)))
		}
		return fmt.Sprint("struct", parts)
	}
	return t.String()
}
