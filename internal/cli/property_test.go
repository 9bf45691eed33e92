package cli_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/testmod"
)

// tagged puts the struct tags of Go source, written between single quotes, in back quotes.
func tagged(source string) string { return strings.ReplaceAll(source, "'", "`") }

// runAndRead runs a command on a copy of some files, and returns its result and the files that it wrote.
func runAndRead(t *testing.T, files map[string]string, args ...string) (result, map[string]string) {
	t.Helper()
	dir := testmod.FromFiles(t, files)
	before := testmod.Read(t, dir)
	r := runIn(dir, nil, args...)
	written := testmod.Read(t, dir)
	maps.DeleteFunc(written, func(name, text string) bool { return before[name] == text })
	return r, written
}

// entangledKinds returns packages k0, k1 and so on, each with a kind that enters one graph of recursive types at its own point.
func entangledKinds(r *rand.Rand, kinds int) map[string]string {
	const types = 5
	shared := "package shared\n"
	for i := range types {
		shared += fmt.Sprintf("type T%d struct {\nPort int32 'json:\"port,omitempty\"'\n", i)
		for j := range 1 + r.IntN(2) {
			shared += fmt.Sprintf("F%d %sT%d 'json:\"f%[1]d,omitempty\"'\n", j, []string{"*", "[]", "map[string]"}[r.IntN(3)], r.IntN(types))
		}
		shared += "}\n"
	}
	// Each kind also has a version in a package that is never named, and that only the first kind imports.
	older := "// +groupName=example.com\npackage v0\ntype Shared struct{}\n"
	files := map[string]string{"shared/types.go": tagged(shared)}
	for i := range kinds {
		name := fmt.Sprint("Kind", i)
		imports, fields := "", ""
		if i == 0 {
			imports, fields = "import v0 \"example.com/m/v0\"\n", "Old v0.Shared 'json:\"old\"'\n"
		} else {
			older += "type " + name + " struct{}\n"
		}
		files[fmt.Sprintf("k%d/kind.go", i)] = strings.NewReplacer("Widget", name, "package v1", "// +kubebuilder:ac:generate=true\npackage v1",
			"root=true", "root=true\n// +kubebuilder:resource:scope=Namespaced").Replace(testmod.Widget)
		files[fmt.Sprintf("k%d/spec.go", i)] = tagged(fmt.Sprintf(
			"package v1\nimport \"example.com/m/shared\"\n%stype %sSpec struct {\nA shared.T%d 'json:\"a\"'\nB shared.T%d 'json:\"b\"'\n%s}\n",
			imports, name, r.IntN(types), r.IntN(types), fields))
	}
	files["v0/types.go"] = older
	return files
}

func TestAKindDoesNotDependOnTheOthers(t *testing.T) {
	t.Parallel()
	const kinds = 3
	for seed := range uint64(12) {
		files := entangledKinds(rand.New(rand.NewPCG(seed, 0)), kinds)
		generators := []string{"crd", "applyconfiguration", "object"}
		all, together := runAndRead(t, files, append(generators, "paths=./k0;./k1;./k2")...)
		document, _ := runAndRead(t, files, "openapi", "./k0", "./k1", "./k2")
		if all.code != 0 || document.code != 0 {
			t.Fatalf("seed %d: %s%s", seed, all.stderr, document.stderr)
		}
		alone := map[string]string{}
		for i := range kinds {
			pkg := fmt.Sprint("./k", i)
			_, written := runAndRead(t, files, append(generators, "paths="+pkg)...)
			maps.Copy(alone, written)
			own, _ := runAndRead(t, files, "openapi", pkg)
			shared := components(t, document.stdout)
			for name, component := range components(t, own.stdout) {
				if diff := cmp.Diff(component, shared[name]); diff != "" {
					t.Errorf("seed %d: the component %s (-alone +together):\n%s", seed, name, diff)
				}
			}
		}
		if diff := cmp.Diff(alone, together); diff != "" {
			t.Errorf("seed %d (-alone +together):\n%s", seed, diff)
		}
	}
}

func components(t *testing.T, document string) map[string]any {
	t.Helper()
	var doc struct {
		Components struct{ Schemas map[string]any }
	}
	if err := json.Unmarshal([]byte(document), &doc); err != nil || len(doc.Components.Schemas) == 0 {
		t.Fatalf("%v in %s", err, document)
	}
	return doc.Components.Schemas
}

// A markable is a type or a field, with markers of which it may get any.
type markable struct {
	// path leads to its only use in Widget.
	typ, field, path string
	choices          []string
}

const validation = "kubebuilder:validation:"

var markables = []markable{
	{"v1.WidgetSpec", "", "spec", []string{validation + "MinProperties=1", validation + `XValidation:rule="has(self.size)"`, validation + "AtMostOneOf=name;mode"}},
	{"v1.WidgetSpec", "name", "spec.name", []string{validation + "MaxLength=5", validation + "MinLength=1", "required", validation + "Pattern=^a+$", "default=\"a\""}},
	{"v1.WidgetSpec", "size", "spec.size", []string{validation + "Minimum=1", validation + "Maximum=200", "optional", "kubebuilder:default=3"}},
	{"v1.WidgetSpec", "mode", "spec.mode", []string{validation + "MaxLength=4", "nullable"}},
	{"v1.WidgetSpec", "ports", "spec.ports", []string{"listType=map\nlistMapKey=name", validation + "MaxItems=3", validation + "MinItems=0", "optional"}},
	{"v1.WidgetSpec", "tags", "spec.tags", []string{"listType=set", validation + "items:MaxLength=2", "optional"}},
	{"v1.WidgetSpec", "ratio", "spec.ratio", []string{"crdwright:allowFloat"}},
	{"v1.WidgetSpec", "raw", "spec.raw", []string{"crdwright:omit"}},
	{"v1.WidgetSpec", "version", "spec.version", []string{"required"}},
	{"v1.Port", "name", "spec.ports.name", []string{"required", validation + "MinLength=2"}},
	{"v1.Mode", "", "spec.mode", []string{validation + "Enum=Fast;Slow", validation + "Format=password"}},
	{"lib.Version", "", "spec.version", []string{validation + "Type=string"}},
	{"lib.Base", "id", "spec.id", []string{"required", validation + "MaxLength=9"}},
}

// markedModule holds a line "@Type.field" where the markers of each markable go.
var markedModule = map[string]string{
	"v1/widget.go": strings.NewReplacer("package v1", "// +kubebuilder:ac:generate=true\n// +kubebuilder:object:generate=true\npackage v1",
		"root=true", "root=true\n// +kubebuilder:resource:path=widgets").Replace(testmod.Widget),
	"v1/spec.go": tagged(`package v1

import "example.com/m/lib"

// WidgetSpec is a spec.
@v1.WidgetSpec.
type WidgetSpec struct {
	*lib.Base 'json:",inline"'
	// name is a name.
	@v1.WidgetSpec.name
	Name string 'json:"name,omitempty"'
	// size is a size.
	@v1.WidgetSpec.size
	Size int32 'json:"size"'
	// mode is a mode.
	@v1.WidgetSpec.mode
	Mode Mode 'json:"mode,omitempty"'
	// ports are ports.
	@v1.WidgetSpec.ports
	Ports []Port 'json:"ports,omitempty"'
	// tags are tags.
	@v1.WidgetSpec.tags
	Tags []string 'json:"tags"'
	// ratio is a ratio.
	@v1.WidgetSpec.ratio
	Ratio *float64 'json:"ratio,omitempty"'
	// raw is raw.
	@v1.WidgetSpec.raw
	Raw []byte 'json:"raw,omitempty"'
	// version is a version.
	@v1.WidgetSpec.version
	Version *lib.Version 'json:"version,omitempty"'
}

// Port is a port.
type Port struct {
	// name is a name.
	@v1.Port.name
	Name string 'json:"name"'
}

// Mode is a mode.
@v1.Mode.
type Mode string
`),
	"lib/lib.go": tagged(`package lib

// Version is a version.
@lib.Version.
type Version struct {
	Text string 'json:"text"'
}

func (v Version) MarshalJSON() ([]byte, error)  { return []byte(v.Text), nil }
func (v *Version) UnmarshalJSON(b []byte) error { v.Text = string(b); return nil }

// Base is a base.
type Base struct {
	// id is an id.
	@lib.Base.id
	ID string 'json:"id"'
}
`),
	"crds/widget.yaml": "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: example.com\n  names: {kind: Widget}\n  versions: [{name: v1}]\n",
	"object.yaml": "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n" +
		"spec: {name: bbbbbb, size: 0, mode: Other, ports: [{name: a}, {name: a}], tags: [abc, abc], raw: YQ==, version: v}\n",
}

// markTwice returns the module with random markers in its source, and again with the same ones in its configuration.
func markTwice(r *rand.Rand) (inSource, inConfig map[string]string) {
	inSource, inConfig = maps.Clone(markedModule), maps.Clone(markedModule)
	const head = "version: 1\nlint: {enable: [\"*\"]}\nmarkers:\n"
	entries := ""
	for _, m := range markables {
		var chosen []string
		for _, choice := range m.choices {
			// A float without its marker is an error, after which most commands have nothing to compare.
			if r.IntN(2) == 0 || m.field == "ratio" && r.IntN(4) > 0 {
				chosen = append(chosen, strings.Split(choice, "\n")...)
			}
		}
		// Both keep their line numbers.
		filler := "// +other:" + m.typ + m.field
		marked, padded := filler, filler
		for i, text := range chosen {
			marked, padded = marked+"\n// +"+text, fmt.Sprint(padded, "\n", filler, i)
		}
		for name := range markedModule {
			slot := "@" + m.typ + "." + m.field + "\n"
			inSource[name], inConfig[name] = strings.Replace(inSource[name], slot, marked+"\n", 1), strings.Replace(inConfig[name], slot, padded+"\n", 1)
		}
		target := fmt.Sprintf("type: example.com/m/%s, field: %q", m.typ, m.field)
		switch form := r.IntN(3); {
		case form == 0 && m.field != "":
			target = "kind: Widget, path: " + m.path
		case form == 1:
			target += ", kind: Widget"
		}
		if list, _ := json.Marshal(chosen); len(chosen) > 0 {
			entries += fmt.Sprintf("- {%s, add: %s}\n", target, list)
		}
	}
	inSource["crdwright.yaml"], inConfig["crdwright.yaml"] = head, head+entries
	return inSource, inConfig
}

func TestAConfiguredMarkerActsAsOneInSource(t *testing.T) {
	t.Parallel()
	commands := [][]string{
		{"crd", "paths=./v1"},
		{"--compat", "crd", "paths=./v1"},
		{"schemapatch:manifests=crds", "applyconfiguration", "object", "paths=./v1"},
		{"lint", "--format", "json", "./..."},
		{"openapi", "./v1"},
		{"rust", "--out", "widgets", "./v1"},
		{"validate", "--api", "./v1", "--format", "json", "object.yaml"},
		{"verify", "--format", "json", "./v1"},
	}
	for seed := range uint64(20) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			inSource, inConfig := markTwice(rand.New(rand.NewPCG(seed, 1)))
			for _, args := range commands {
				// verify compiles the packages.
				if args[0] == "verify" && seed >= 2 {
					continue
				}
				want, wantFiles := runAndRead(t, inSource, args...)
				got, gotFiles := runAndRead(t, inConfig, args...)
				if want.code > 1 || want.stdout == "" && len(wantFiles) == 0 && !strings.Contains(want.stderr, "[float]") {
					t.Fatalf("%v gives nothing to compare: %s", args, want.stderr)
				}
				if args[0] == "lint" {
					want.stdout, got.stdout = lintMessages(t, want.stdout), lintMessages(t, got.stdout)
				}
				if diff := cmp.Diff([]any{want.code, want.stdout, wantFiles}, []any{got.code, got.stdout, gotFiles}); diff != "" {
					t.Errorf("%v (-source +configuration):\n%s\n%s\n%s", args, diff, got.stderr, inConfig["crdwright.yaml"])
				}
			}
		})
	}
}

// lintMessages returns the findings without their positions, which differ for one that is at a marker.
func lintMessages(t *testing.T, output string) string {
	t.Helper()
	var report struct{ Findings []struct{ Message string } }
	if err := json.Unmarshal([]byte(output), &report); err != nil {
		t.Fatal(err)
	}
	var messages []string
	for _, f := range report.Findings {
		messages = append(messages, f.Message)
	}
	slices.Sort(messages)
	return strings.Join(messages, "\n")
}
