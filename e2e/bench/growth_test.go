package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A dimension is one way in which an input grows. size is large enough for the work to outweigh the start of the process.
type dimension struct {
	name     string
	size     int
	files    func(n int) harness.Files
	commands []string
}

// The commands. OUT stands for an empty folder. The folder crds holds the CRDs of the Go packages.
var (
	fromGo = []string{
		"crd paths=./... output:dir=OUT", "object paths=./... output:dir=OUT", "applyconfiguration paths=./... output:none",
		"lint ./...", "openapi ./...", "jsonschema ./... --out OUT", "rust ./... --out OUT", "docs ./... --out OUT", "docs ./... --format html --out OUT", "diff --against crds ./...",
		"crd:released=crds paths=./... output:dir=OUT", "schemapatch:manifests=crds paths=./... output:dir=OUT", "crd paths=./... output:crd:helm=OUT",
		"openapi --from crds", "jsonschema --from crds --out OUT", "rust --from crds --out OUT", "docs --from crds --out OUT", "diff --against crds crds", "verify ./...",
	}
	fromOpenAPI = []string{"openapi --from d.json", "rust --from d.json --out OUT"}
	validate    = []string{"validate --crds crds objects", "validate --crds crds --format sarif objects", "validate --api ./v1 objects"}
)

var dimensions = []dimension{
	{"kinds", 20, syntheticAPI, fromGo},
	{"packages", 20, func(n int) harness.Files {
		files := harness.Files{}
		for i := range n {
			files[fmt.Sprintf("g%d/v1/widget.go", i)] = strings.Replace(widget("", "A int8 'json:\"a\"'"), "example.test", fmt.Sprintf("g%d.example.test", i), 1)
		}
		return files
	}, fromGo},
	{"fields", 1000, func(n int) harness.Files {
		return oneWidget("", repeat(n, "// F# is one.\nF# *int32 'json:\"f#,omitempty\"'\n"))
	}, fromGo},
	{"types", 500, func(n int) harness.Files {
		return oneWidget(repeat(n, "type T# struct { A# string 'json:\"a#\"' }\n"), repeat(n, "F# *T# 'json:\"f#,omitempty\"'\n"))
	}, fromGo},
	{"enum", 1000, func(n int) harness.Files {
		return oneWidget("// +kubebuilder:validation:Enum=a"+repeat(n, ";v#")+"\ntype E string\n"+repeat(n, "// E# is one.\nconst E# E = \"v#\"\n"), "E E 'json:\"e\"'")
	}, fromGo},
	{"rules", 100, func(n int) harness.Files {
		return oneWidget("", repeat(n, "// +kubebuilder:validation:XValidation:rule=\"self != -#\"\n")+"A int64 'json:\"a\"'")
	}, fromGo},
	{"markers", 500, func(n int) harness.Files {
		return harness.Files{"c/c.go": "package c\n\n" + repeat(n, "// +kubebuilder:rbac:groups=g#.test,resources=r#s,verbs=get\n"+
			"// +kubebuilder:webhook:path=/p#,mutating=false,failurePolicy=fail,sideEffects=None,groups=g.test,resources=rs,verbs=create,versions=v1,name=w#.g.test,admissionReviewVersions=v1\n")}
	}, []string{"rbac:roleName=r paths=./... output:dir=OUT", "webhook paths=./... output:dir=OUT", "lint ./..."}},
	{"references", 1000, func(n int) harness.Files {
		var ring []string
		for i := range n {
			ring = append(ring, fmt.Sprintf(`"a.v1.T%d": {"type": "object", "properties": {"a": {"$ref": "#/definitions/a.v1.T%d"}}}`, i, (i+1)%n))
		}
		return harness.Files{"d.json": `{"swagger": "2.0", "definitions": {` + strings.Join(ring, ",\n") + "}}"}
	}, fromOpenAPI},
	{"documents", 1000, func(n int) harness.Files {
		return withObjects(repeat(n, "---\napiVersion: example.test/v1\nkind: Widget\nmetadata: {name: a#}\nspec: {ports: [70000]}\n"))
	}, validate},
	{"items on one line", 4000, func(n int) harness.Files {
		item := `{"apiVersion":"example.test/v1","kind":"Widget","metadata":{"name":"a#"},"spec":{"ports":[70000]}}`
		return withObjects(`{"apiVersion":"v1","kind":"List","items":[` + strings.TrimSuffix(repeat(n, item+","), ",") + "]}")
	}, validate},
	{"findings in one object", 1000, func(n int) harness.Files {
		return withObjects("apiVersion: example.test/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n  ports:\n" + repeat(n, "  - 7000#\n") + repeat(n, "  unknown#: 1\n"))
	}, validate},
	{"bad labels", 1000, func(n int) harness.Files {
		return withObjects("apiVersion: example.test/v1\nkind: Widget\nspec: {}\nmetadata:\n  name: a\n  labels:\n" + repeat(n, "    a#: -#-\n"))
	}, validate},
}

// BenchmarkGrowth has ten times the input as its baseline, so x-faster is what that costs, and 10 is linear. Of x-memory, 0.1 is.
func BenchmarkGrowth(b *testing.B) {
	for _, d := range dimensions {
		b.Run(d.name, func(b *testing.B) {
			small, large := growthModule(b, d.files(d.size)), growthModule(b, d.files(10*d.size))
			for _, command := range d.commands {
				b.Run(benchmarkName(command), func(b *testing.B) {
					harness.Compare(b, growthRun(b, large, command), growthRun(b, small, command))
				})
			}
		})
	}
}

func benchmarkName(command string) string {
	return strings.NewReplacer("/", "", " ", "_").Replace(command)
}

func growthModule(b *testing.B, files harness.Files) string {
	dir := harness.TempModule(b, files)
	if files["d.json"] == "" {
		harness.Crdwright(b).In(dir, "crd", "paths=./...", "output:dir=crds").MustRun(b)
	}
	return dir
}

func growthRun(b *testing.B, dir, command string) func() harness.Result {
	return func() harness.Result {
		r := harness.Crdwright(b).In(dir, strings.Fields(strings.ReplaceAll(command, "OUT", filepath.Join(b.TempDir(), "out")))...).Run(b)
		// Only findings may fail a run.
		if hasFindings := strings.HasPrefix(command, "lint") || strings.HasPrefix(command, "validate"); r.ExitCode > 1 || r.ExitCode == 1 && !hasFindings {
			b.Fatalf("exit code %d:\n%.2000s%.2000s", r.ExitCode, r.Stderr, r.Stdout)
		}
		return r
	}
}

// repeat joins n copies of a text, in which # stands for the number of the copy.
func repeat(n int, text string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return b.String()
}

func widget(declarations, fields string) string {
	return strings.ReplaceAll(`// +groupName=example.test
// +kubebuilder:object:generate=true
// +kubebuilder:ac:generate=true
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Namespaced
type Widget struct {
	metav1.TypeMeta   'json:",inline"'
	metav1.ObjectMeta 'json:"metadata,omitempty"'
	Spec Spec 'json:"spec"'
}

`+declarations+"\ntype Spec struct {\n"+fields+"\n}\n", "'", "`")
}

func oneWidget(declarations, fields string) harness.Files {
	return harness.Files{"v1/widget.go": widget(declarations, fields)}
}

func withObjects(text string) harness.Files {
	files := oneWidget("", "Ports []uint16 'json:\"ports,omitempty\"'")
	files["objects/all.yaml"] = text
	return files
}
