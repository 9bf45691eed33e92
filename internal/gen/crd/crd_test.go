package crd

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/config"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/schema"
	"github.com/crdwright/crdwright/internal/testmod"
)

// widget loads the kind Widget with declarations, in which ' stands for a backquote.
func widget(t *testing.T, decls string) *project.Project {
	t.Helper()
	dir := testmod.FromFiles(t, map[string]string{"widget.go": testmod.Widget, "spec.go": "package v1\n" + strings.ReplaceAll(decls, "'", "`")})
	diags := &diag.List{}
	p := project.Load(project.Options{Dir: dir, Patterns: []string{"."}, Config: &config.File{}}, diags)
	if diags.Add(p.API().Problems.Sorted()...); diags.HasErrors() {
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
		{config.CRD{}, map[string]string{"own": "kept", VersionAnnotation: "default"}},
		{config.CRD{ToolVersion: new("")}, map[string]string{"own": "kept", VersionAnnotation: ""}},
		// Last, so that it also shows that the others left the API's own kind alone.
		{config.CRD{ToolVersion: new("v1"), OmitToolVersion: new(true)}, map[string]string{"own": "kept"}},
	} {
		if diff := cmp.Diff(c.want, annotated(kinds, c.args, "default")[0].Annotations); diff != "" {
			t.Error(diff)
		}
	}
}

func TestSizeWarningsStartAtTheLimits(t *testing.T) {
	sized := func(padding int) []*api.Kind {
		return widget(t, "type WidgetSpec struct {\nSmall string 'json:\"small\"'\nItems []Item 'json:\"items\"'\n}\n"+
			"type Item struct {\n// "+strings.Repeat("a", padding)+"\nBig string 'json:\"big\"'\n}\n").API().Kinds
	}
	_, stored, applied := measures(sized(1)[0], schema.Sizes{})
	fits, stores := 1+applied.limit-applied.size(), 1+stored.limit-stored.size()
	for padding, want := range map[int]string{fits: "", fits + 1: "crdsize", stores: "crdsize", stores + 1: "crdstorage"} {
		ds := checkSize(sized(padding), schema.Sizes{}, func(*api.Kind) *api.Kind { return nil })
		if want == "" && len(ds) == 0 {
			continue
		}
		if len(ds) != 1 || ds[0].Name != want || !strings.Contains(ds[0].Message, "Item.Big") {
			t.Errorf("%d bytes: got %v, want %q at Item.Big", padding, ds, want)
		}
	}
}

func TestCostWarningNamesTheMissingBounds(t *testing.T) {
	ds := CheckWithServer(widget(t, `
type WidgetSpec struct {
	Rules []Rule 'json:"rules"'
}

// +kubebuilder:validation:XValidation:rule="self.hosts.all(a, self.hosts.all(b, a.contains(b))) && self.mode != \".unread\""
type Rule struct {
	Hosts []string 'json:"hosts"'
	// +kubebuilder:validation:Enum=a;b
	Mode   string   'json:"mode"'
	Unread []string 'json:"unread"'
}
`).API().Kinds, 0)
	const want = "add the missing bounds: MaxItems on WidgetSpec.Rules, MaxItems on Rule.Hosts, MaxLength on the items of Rule.Hosts"
	if len(ds) != 1 || ds[0].Name != nameCost || ds[0].Hint != want {
		t.Errorf("got %+v\nwant one with the hint %q", ds, want)
	}
}

func TestOnlyOurCRDsOfTheseVersionsAreStale(t *testing.T) {
	p := widget(t, "type WidgetSpec struct{}")
	ours := string(annotated(p.API().Kinds, config.CRD{}, "v0")[0].YAML(nil, schema.Sizes{}))
	for _, c := range []struct {
		why, name, text string
		want            bool
	}{
		{"generated", "example.com_gone.yaml", ours, true},
		{"another group", "other.com_gone.yaml", ours, false},
		{"another version", "example.com_gone.yaml", strings.Replace(ours, "name: v1", "name: v2", 1), false},
		{"written by hand", "example.com_gone.yaml", strings.Replace(ours, VersionAnnotation, "note", 1), false},
		{"no CRD", "example.com_gone.yaml", "a: [", false},
	} {
		if got := staleAmong(p.Roots)(c.name, func() []byte { return []byte(c.text) }); got != c.want {
			t.Errorf("%s: stale is %v", c.why, got)
		}
	}
}
