package marker

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
)

// sample returns a well-formed use of a marker, with its required arguments.
func sample(d *Def) string {
	value := func(a Arg) string {
		if a.OneOf != nil {
			return a.OneOf[0]
		}
		switch a.Type {
		case StringArg, TagStringArg, AnyArg, RawArg, StringsArg:
			return `"/a"`
		case BoolArg:
			return "true"
		case TagArg:
			return "+k8s:optional"
		}
		return "1"
	}
	if d.Value != nil {
		return d.Name + "=" + value(*d.Value)
	}
	var args []string
	for _, a := range d.Args {
		if !a.Optional {
			args = append(args, a.Name+"="+value(a))
		}
	}
	return strings.TrimSuffix(d.Name+":"+strings.Join(args, ","), ":")
}

func TestRegistryIsConsistent(t *testing.T) {
	for _, d := range Builtin.Defs() {
		switch {
		case d.Scope == 0, d.Category == "", !strings.HasSuffix(d.Help, "."):
			t.Errorf("%s lacks a scope, a category or a sentence of help", d.Name)
		case d.Value != nil && len(d.Args) > 0:
			t.Errorf("%s has both a value and named arguments", d.Name)
		case d.Prefer != "" && Builtin.Lookup(d.Prefer) == nil:
			t.Errorf("%s prefers the unknown %s", d.Name, d.Prefer)
		case d.Twin != nil && Builtin.Lookup(d.Twin.Name) != d.Twin:
			t.Errorf("the twin of %s is not registered", d.Name)
		case (d.Effect != nil) != (d.Keyword != "") && d != TagEnum:
			t.Errorf("%s has only one of an effect and a keyword", d.Name)
		case slices.ContainsFunc(d.Args, func(a Arg) bool { return a.Help == "" }):
			t.Errorf("an argument of %s has no help", d.Name)
		}
		m := Builtin.Parse(sample(d), diag.Range{})
		if m.Def != d || m.Err != nil && d.Check == nil {
			t.Errorf("+%s is read as %s, with the error %v", m.Text, m.Name, m.Err)
		} else if d.Effect != nil {
			var n schema.Node
			d.Effect(&n.Keywords, m)
			if reflect.ValueOf(n).IsZero() || !strings.HasPrefix(string(n.JSON()), `{"`+d.Keyword+`":`) {
				t.Errorf("+%s gives %s, want the keyword %s", m.Text, n.JSON(), d.Keyword)
			}
		}
	}
}

func TestMisspelt(t *testing.T) {
	const foreign, noneNear = "another tool's", "ours, with none near"
	for text, want := range map[string]string{
		"optinal":                                              "optional",
		"kubebuilder:validation:Maxlength=1":                   "kubebuilder:validation:MaxLength",
		"kubebuilder:validations:Enum=a":                       "kubebuilder:validation:Enum",
		"kubebuilder:validation:default=1":                     "kubebuilder:default",
		"kubebuilder:printcolum:name=a":                        "kubebuilder:printcolumn",
		"kubebuilder:validation:OneOf=A,B":                     "kubebuilder:validation:ExactlyOneOf",
		"kubebuilder:validation:Size=1":                        noneNear,
		"kubebuilder:somethingquitenew":                        noneNear,
		"kubebuilder:scaffold:imports":                         foreign,
		"genclient:someOtherThing":                             foreign,
		"k8s:openapi-gen=true":                                 foreign,
		"patchMergeKey=name":                                   foreign,
		"operator-sdk:csv:customresourcedefinitions:type=spec": foreign,
	} {
		got := foreign
		if meant, nearest := Builtin.Misspelt(Builtin.Parse(text, diag.Range{})); nearest != nil {
			got = nearest.Name
		} else if meant {
			got = noneNear
		}
		if got != want {
			t.Errorf("+%s: got %s, want %s", text, got, want)
		}
	}
}
