package crd

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/testmod"
)

// widget loads the kind Widget with declarations, in which ' stands for a backquote.
func widget(t *testing.T, decls string) *project.Project {
	t.Helper()
	dir := testmod.FromFiles(t, map[string]string{"widget.go": testmod.Widget, "spec.go": "package v1\n" + strings.ReplaceAll(decls, "'", "`")})
	diags := &diag.List{}
	p := project.Load(project.Options{Dir: dir, Patterns: []string{"."}, Config: &config.File{}}, diags)
	diags.Add(p.API().Problems.Sorted()...)
	if diags.HasErrors() {
		t.Fatal(diags.Sorted())
	}
	return p
}

func TestVersionAnnotation(t *testing.T) {
	kinds := []*api.Kind{{Annotations: map[string]string{"own": "kept"}}}
	for _, c := range []struct {
		args config.CRD
		want map[string]string
	}{
		{config.CRD{}, map[string]string{"own": "kept", api.VersionAnnotation: "default"}},
		{config.CRD{ToolVersion: new("")}, map[string]string{"own": "kept", api.VersionAnnotation: ""}},
		// Last, so that it also shows that the others left the API's own kind alone.
		{config.CRD{ToolVersion: new("v1"), OmitToolVersion: new(true)}, map[string]string{"own": "kept"}},
	} {
		if diff := cmp.Diff(c.want, project.Annotated(kinds, c.args, "default")[0].Annotations); diff != "" {
			t.Error(diff)
		}
	}
}

func TestOnlyOurCRDsOfTheseVersionsAreStale(t *testing.T) {
	p := widget(t, "type WidgetSpec struct{}")
	ours := string(project.Annotated(p.API().Kinds, config.CRD{}, "v0")[0].YAML(nil, schema.Sizes{}))
	for _, c := range []struct {
		why, name, text string
		want            bool
	}{
		{"generated", "example.com_gone.yaml", ours, true},
		{"another group", "other.com_gone.yaml", ours, false},
		{"another version", "example.com_gone.yaml", strings.Replace(ours, "name: v1", "name: v2", 1), false},
		{"written by hand", "example.com_gone.yaml", strings.Replace(ours, api.VersionAnnotation, "note", 1), false},
		{"no CRD", "example.com_gone.yaml", "a: [", false},
	} {
		if got := staleAmong(p.Roots)(c.name, func() []byte { return []byte(c.text) }); got != c.want {
			t.Errorf("%s: stale is %v", c.why, got)
		}
	}
}
