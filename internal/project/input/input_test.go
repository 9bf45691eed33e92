package input

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/testmod"
)

func TestReleasesFromGit(t *testing.T) {
	t.Parallel()
	spec := func(field string) string { return "package v1\ntype WidgetSpec struct {\n" + field + "\n}\n" }
	dir := testmod.FromFiles(t, map[string]string{
		"api/widget.go": testmod.Widget, "api/spec.go": spec("Size Missing `json:\"size\"`"), ".gitattributes": "* export-ignore\n",
		"crds/embed.go": "package crds\n",
		"crds/w.yaml": `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com, names: {kind: Widget},
  versions: [{name: v1, schema: {openAPIV3Schema: {properties: {spec: {properties: {shipped: {}}}}}}}]}}`,
	})
	git := func(args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = dir, append(cmd.Environ(), testmod.GitEnv...)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	git("init")
	for _, c := range [][2]string{{"broken", "First int32 `json:\"first\"`"}, {"v1", "Second int32 `json:\"second\"`"}} {
		git("add", ".")
		git("commit", "-m", c[0])
		git("tag", c[0])
		testmod.Write(t, dir, map[string]string{"api/spec.go": spec(c[1])})
	}
	files, status := testmod.Read(t, dir), git("status", "--porcelain")
	for source, want := range map[string]string{
		"git:v1":         "v1 has first",
		"git:v1:crds":    "v1 has shipped",
		"./api":          "./api has second",
		"crds":           "crds has shipped",
		"git:broken":     "git:broken:api/spec.go:3:",
		"git:v9":         "cannot read git:v9: the repository has no such commit",
		"git:--help":     "no such commit",
		"git:v1:nowhere": "cannot read git:v1:nowhere",
		"./crds/...":     "./crds/... declares no kind",
		"./api@":         "its form is PACKAGES@VERSION",
	} {
		diags, got := &diag.List{}, ""
		inputs := &Resolver{Options: project.Options{Dir: dir, Config: &config.File{}}}
		for _, r := range inputs.Releases([]string{source}, nil, diags) {
			got += r.Name + " has " + strings.Join(r.API.Kinds[0].Versions[0].Schema.Property("spec").PropertyNames(), " ")
		}
		for _, d := range diags.Sorted() {
			got += diag.Printer{Dir: dir}.Render(inputs.Relocate(d))
		}
		inputs.Close()
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q in it", source, got, want)
		}
	}
	if diff := cmp.Diff(files, testmod.Read(t, dir)); diff != "" || status != git("status", "--porcelain") {
		t.Errorf("the repository has changed:\n%s", diff)
	}
}
