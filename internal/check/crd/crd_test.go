package crd

import (
	"strings"
	"testing"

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
	ds := WithServer(widget(t, `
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
`).API().Kinds, 0, nil)
	const want = "add the missing bounds: MaxItems on WidgetSpec.Rules, MaxItems on Rule.Hosts, MaxLength on the items of Rule.Hosts"
	if len(ds) != 1 || ds[0].Name != nameCost || ds[0].Hint != want {
		t.Errorf("got %+v\nwant one with the hint %q", ds, want)
	}
}
