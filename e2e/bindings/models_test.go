package bindings

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
	"github.com/crdwright/crdwright/e2e/objects"
)

// recipe returns the arguments that docs/guides/bindings.md gives a program.
func recipe(t *testing.T, program string) []string {
	t.Helper()
	found := regexp.MustCompile(`(?m)^(?:npx )?` + program + ` (.*)$`).FindStringSubmatch(harness.ReadFiles(t, harness.Root(t, "docs", "guides"))["bindings.md"])
	if found == nil {
		t.Fatalf("the guide does not run %s", program)
	}
	return strings.Fields(found[1])
}

// A project is a folder with the OpenAPI document of an API.
type project struct {
	dir string
	// components holds the component of each "group/version kind".
	components map[string]string
}

func newProject(t *testing.T, dir string, input ...string) project {
	t.Helper()
	p := project{t.TempDir(), map[string]string{}}
	text := harness.Crdwright(t).In(dir, "openapi").With(input...).MustRun(t).Stdout
	harness.Files{"openapi.json": text}.Write(t, p.dir)
	var doc struct {
		Components struct {
			Schemas map[string]struct {
				Kinds []struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind"`
			}
		}
	}
	must(t, json.Unmarshal([]byte(text), &doc))
	for name, s := range doc.Components.Schemas {
		for _, k := range s.Kinds {
			p.components[k.Group+"/"+k.Version+" "+k.Kind] = name
		}
		if strings.Contains(name, "Quantity_") || strings.Contains(name, "IntOrString_") {
			t.Errorf("there is a second %s", name)
		}
	}
	return p
}

func (p project) component(o objects.Object) string {
	return p.components[o.Group+"/"+o.Version+" "+o.Kind]
}

// useModels answers each line "COMPONENT JSON" with the model's verdict.
const useModels = `
import importlib, json, sys, pydantic
for line in sys.stdin:
    name, text = line.split(" ", 1)
    module, name = name.replace("-", "_").rsplit(".", 1)
    try:
        getattr(importlib.import_module("models." + module), name).model_validate(json.loads(text))
        print("valid")
    except pydantic.ValidationError as error:
        print(" ".join(str(error).split()))
`

// python returns pydantic's verdict on each object.
func (p project) python(t *testing.T, all []objects.Object) []string {
	t.Helper()
	python := harness.Python(t)
	python.In(p.dir, "-m", "datamodel_code_generator").With(recipe(t, "datamodel-codegen")...).MustRun(t)
	use := python.In(p.dir, "-B", "-c", useModels)
	for _, o := range all {
		use.Stdin += p.component(o) + " " + o.JSON + "\n"
	}
	return strings.Split(strings.TrimSpace(use.MustRun(t).Stdout), "\n")
}

// typeScript compiles a constant for each object, and returns what the compiler says.
func (p project) typeScript(t *testing.T, all []objects.Object) string {
	t.Helper()
	tools := harness.NodeTools(t)
	harness.Tool(filepath.Join(tools, "openapi-typescript")).In(p.dir, recipe(t, "openapi-typescript")...).MustRun(t)
	source := `import type { components } from "./api";` + "\n"
	for i, o := range all {
		source += fmt.Sprintf("export const o%d: components[\"schemas\"][%q] = %s;\n", i, p.component(o), o.JSON)
	}
	harness.Files{"main.ts": source}.Write(t, p.dir)
	r := harness.Tool(filepath.Join(tools, "tsc")).In(p.dir, recipe(t, "tsc")...).Run(t)
	if (r.ExitCode == 0) != (r.Stdout == "") {
		t.Fatalf("tsc exits with %d: %s%s", r.ExitCode, r.Stdout, r.Stderr)
	}
	return r.Stdout
}

func (p project) expectValid(t *testing.T, crds string) {
	t.Helper()
	valid := slices.DeleteFunc(objects.Make(t, crds, 300, objects.Plain), func(o objects.Object) bool { return o.Errors != nil || !o.Stored })
	if t.Logf("%d valid objects", len(valid)); len(valid) < 100 {
		t.Fatal("that is too few")
	}
	for i, verdict := range p.python(t, valid) {
		if verdict != "valid" {
			t.Fatalf("%.500s\n%.500s", valid[i].JSON, verdict)
		}
	}
	if errors := p.typeScript(t, valid); errors != "" {
		t.Errorf("%.2000s", errors)
	}
}

func TestModelsTakeValidObjects(t *testing.T) {
	t.Run("corners", func(t *testing.T) { newProject(t, ".", "--from", corners(t)).expectValid(t, corners(t)) })
	for _, api := range harness.Corpus() {
		t.Run(api.Name+" from CRDs", func(t *testing.T) {
			t.Parallel()
			crds := crdsOf(t, api, "--compat")
			newProject(t, ".", "--from", crds).expectValid(t, crds)
		})
		t.Run(api.Name+" from Go", func(t *testing.T) {
			t.Parallel()
			newProject(t, api.Dir(t), api.Packages(t)...).expectValid(t, crdsOf(t, api))
		})
	}
}

const site = `// +groupName=example.com
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// +kubebuilder:validation:Maximum=65535
type Port int32

type Number int32

type Tier string

type SiteSpec struct {
	// Admin has the bounds of its type.
	Admin Port 'json:"admin,omitempty"'
	// +kubebuilder:validation:Minimum=1024
	High Port 'json:"high,omitempty"'
	// +kubebuilder:validation:Maximum=65535
	Listen Number 'json:"listen,omitempty"'
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:Maximum=65535
	Target *intstr.IntOrString 'json:"target,omitempty"'
	// +kubebuilder:validation:Enum=hot;cold
	Tier Tier 'json:"tier,omitempty"'
}

type Site struct {
	metav1.TypeMeta   'json:",inline"'
	metav1.ObjectMeta 'json:"metadata,omitempty"'
	Spec              SiteSpec 'json:"spec"'
}
`

func TestModelsRefuseInvalidObjects(t *testing.T) {
	dir := harness.TempModule(t, harness.Files{"v1/types.go": strings.ReplaceAll(site, "'", "`")})
	harness.Crdwright(t).In(dir, "crd", "paths=./v1", "output:dir=crds").MustRun(t)
	const head = `"apiVersion":"example.com/v1","kind":"Site",`
	var all []objects.Object
	// The first is valid. TypeScript can refuse the last three.
	for _, members := range []string{
		head + `"spec":{"admin":1,"high":65535,"listen":80,"target":"http","tier":"hot"}`,
		head + `"spec":{"admin":70000}`, head + `"spec":{"high":70000}`, head + `"spec":{"high":80}`, head + `"spec":{"listen":70000}`, head + `"spec":{"target":70000}`,
		head + `"spec":{"tier":"warm"}`, `"apiVersion":"example.com/v1","kind":"Sight","spec":{}`, `"spec":{}`,
	} {
		all = append(all, objects.Object{Group: "example.com", Version: "v1", Kind: "Site", JSON: "{" + members + "}"})
	}
	for _, input := range [][]string{{"./v1"}, {"--from", "crds"}} {
		p := newProject(t, dir, input...)
		for i, verdict := range p.python(t, all) {
			if (verdict == "valid") != (i == 0) {
				t.Errorf("%s: %s: %s", input, all[i].JSON, verdict)
			}
		}
		errors := p.typeScript(t, all)
		for i, o := range all {
			if got, want := strings.Contains(errors, fmt.Sprintf("main.ts(%d,", i+2)), i >= len(all)-3; got != want {
				t.Errorf("%s: %s: rejected by tsc: %t, want %t", input, o.JSON, got, want)
			}
		}
	}
}
