package schemapatch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/crd"
	"github.com/crdwright/crdwright/internal/jsonschema"
	"github.com/crdwright/crdwright/internal/model"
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
	def := &crd.Definition{Versions: []*crd.Version{{
		Name: "v1", Decl: &model.Decl{Pkg: &model.Package{}}, Schema: &jsonschema.Node{Keywords: jsonschema.Keywords{Type: jsonschema.Object}},
	}}}
	path := filepath.Join(f.TempDir(), "crd.yaml")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		r := gen.Request{Diags: &diag.List{}}
		file := readFile(path, false, r.Diags)
		if file == nil {
			return
		}
		for _, doc := range file.documents {
			patcher{r, file, def}.patch(doc)
		}
		out := file.encode(r.Diags)
		if _, err := decode(out); err != nil && !r.Diags.HasErrors() {
			t.Errorf("%v in\n%s", err, out)
		}
	})
}
