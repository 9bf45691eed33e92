package schemapatch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/manifest"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/testmod"
)

// Whatever a file holds, patching it ends in an error or in YAML.
func FuzzPatch(f *testing.F) {
	const head = "kind: CustomResourceDefinition\napiVersion: apiextensions.k8s.io/v1\nspec:\n  versions:"
	for _, rest := range []string{
		"", " 3", " [{name: v1}]", " [{name: v1, schema: ~}]", " [{name: v1, schema: [a]}, 1, []]", " [{name: v1}]\n---\n---\n# end\n---\n- a\n",
		" [{name: v0, schema: &s {a: b}}, {name: v1, schema: *s}]", " [&v {name: v1}, *v]", " &l [*l]",
		" [{name: v1, schema: &s {openAPIV3Schema: &o {type: a}}}, {name: v1, schema: {openAPIV3Schema: *o}}]",
	} {
		f.Add(head + rest)
	}
	var problems diag.List
	dir := testmod.FromFiles(f, map[string]string{"widget.go": testmod.Widget + "type WidgetSpec struct{}"})
	a := project.Load(project.Options{Dir: dir, Patterns: []string{"."}, Config: &config.File{}}, &problems).API()
	path := filepath.Join(f.TempDir(), "crd.yaml")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		diags := &diag.List{}
		file := readFile(path, dialect{}, diags)
		if file == nil {
			return
		}
		for _, doc := range file.documents {
			patcher{dialect{}, diags, a.Go, file, a.Kinds[0]}.patch(doc)
		}
		out := file.encode(diags)
		if _, problem := manifest.SchemaLimits.ParseNodes(&diag.Source{Text: out}); problem != nil && !diags.HasErrors() {
			t.Errorf("%v in\n%s", problem, out)
		}
	})
}
