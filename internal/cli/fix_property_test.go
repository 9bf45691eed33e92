package cli_test

import (
	"flag"
	"fmt"
	"go/parser"
	"go/printer"
	"go/token"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/testmod"
)

var fixSeeds = flag.Uint64("fixseeds", 8, "the number of generated APIs to fix")

// sloppyAPI returns the declarations of a WidgetSpec that the generator takes and the linter has much to say about.
func sloppyAPI(r *rand.Rand) string {
	some := func(markers ...string) (text string) {
		for _, m := range markers {
			if r.IntN(4) == 0 {
				text += "// +" + m + "\n"
			}
		}
		return text
	}
	one := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	const v = "kubebuilder:validation:"
	ofType := map[string][]string{
		"string": {v + "MaxLength=9", v + "MaxLength=9", "kubebuilder:default=a", `k8s:default="b"`}, "bool": {"kubebuilder:default=true"},
		"int32": {v + "Minimum=1", "default=2"}, "[]byte": nil, "[]string": {"listType=set", v + "MinItems=1"}, "[]metav1.Condition": {"listType=atomic"},
		"Name": {v + "MaxLength=9", v + "Enum=a;b"}, "metav1.LabelSelector": nil, "S2": {"kubebuilder:default={}"},
	}
	types := []string{"string", "bool", "int32", "[]byte", "[]string", "[]metav1.Condition", "Name", "metav1.LabelSelector", "S2"}
	text := "package v1\nimport metav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\nvar _ metav1.Time\n" + some(v+"MaxLength=9", v+"Enum=a;b", "required", "nullable") + "type Name string\n"
	for i, name := range []string{"WidgetSpec", "S1", "S2"} {
		text += "\n" + some("optional", "required", "kubebuilder:subresource:status", "kubebuilder:resource:scope=Cluster", "groupName=example.com", v+"MinProperties=1")
		text += "type " + name + " struct {\n"
		if i == 0 {
			text += "Status S1 'json:\"status,omitempty\"'\n"
		}
		for _, field := range []string{"Conditions", "SecretReference", "Timestamp", "Plain"} {
			typ := one(types[:len(types)-i/2]...)
			text += one("", "// "+field+" is set.\n") + some(ofType[typ]...) + some("nullable", one("optional", "required", v+"Optional", v+"Required", "k8s:optional", "k8s:required"))
			text += fmt.Sprintf("%s %s%s 'json:\"%s%s\"' %s\n", field, one("", "", "*"), typ, strings.ToLower(field[:1])+field[1:], one("", ",omitempty", ",omitzero"), one("", "", "", "// +optional"))
		}
		text += "}\n"
	}
	return tagged(text)
}

// program returns the code of a file without its comments and spacing.
func program(t *testing.T, source string) []string {
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, "", source, 0)
	var text strings.Builder
	if err != nil || printer.Fprint(&text, files, tree) != nil {
		t.Fatal(err)
	}
	return strings.Fields(text.String())
}

func TestFixesDoNoHarm(t *testing.T) {
	t.Parallel()
	for seed := range *fixSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			source := sloppyAPI(rand.New(rand.NewPCG(seed, 0)))
			dir := testmod.FromFiles(t, map[string]string{
				"v1/widget.go": "// +kubebuilder:object:generate=true\n" + testmod.Widget, "v1/spec.go": source, "crdwright.yaml": "version: 1\nlint: {enable: ['*']}\n",
			})
			run := func(args string, highest int) string {
				r := runIn(dir, nil, strings.Fields(args)...)
				if r.code > highest {
					t.Fatalf("%s: exit %d\n%s\n%s", args, r.code, r.stderr, source)
				}
				return r.stdout
			}
			crds := func() string {
				return run("crd:maxDescLen=0 paths=./v1 output:stdout", 0) + run("--compat crd:maxDescLen=0 paths=./v1 output:stdout", 1)
			}
			bugs := func() int { return strings.Count(run("lint --preset bugs --format json", 1), `"rule"`) }
			run("object paths=./v1", 0)
			before := crds()
			run("lint --fix", 1)
			fixed := testmod.Read(t, dir)["v1/spec.go"]
			if slices.Equal(strings.Fields(fixed), strings.Fields(source)) {
				t.Error("nothing was fixed")
			}
			if diff := cmp.Diff(before, crds()) + cmp.Diff(program(t, source), program(t, fixed)); diff != "" {
				t.Fatalf("a plain fix has changed:\n%s\n%s", diff, source)
			}
			known := bugs()
			run("lint --fix --unsafe-fixes", 1)
			run("--check object paths=./v1", 0)
			if now := bugs(); now > known {
				t.Errorf("%d bugs became %d:\n%s", known, now, source)
			}
		})
	}
}
