package applyconfig

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/testmod"
)

// load loads the kind Widget with declarations, in which ' stands for a backquote.
func load(t *testing.T, decls string) (*project.Project, *apiPackage) {
	t.Helper()
	dir := testmod.FromFiles(t, map[string]string{
		"v1/widget.go": strings.Replace(testmod.Widget, "object:root", "ac:generate", 1),
		"v1/spec.go":   "// +kubebuilder:ac:generate=true\npackage v1\n" + strings.ReplaceAll(decls, "'", "`"),
		"lib/lib.go":   "package lib\ntype Base struct {\nName string `json:\"name\"`\nZone string `json:\"zone\"`\nSize int32 `json:\"size\"`\n}\n",
	})
	diags := &diag.List{}
	p := project.Load(project.Options{Dir: dir, Patterns: []string{"./v1"}, Config: &config.File{}}, diags)
	if diags.HasErrors() {
		t.Fatal(diags.Sorted())
	}
	return p, newAPIPackage(p.Roots[0], nil, diags)
}

func TestBuilderFields(t *testing.T) {
	_, a := load(t, `
import "example.com/m/lib"

type WidgetSpec struct {
	lib.Base 'json:",inline"'
	Title   string          'json:"name"'
	Zone    *string         'json:"area"'
	Parts   []Part          'json:"parts"'
	ByName  *map[string]Part 'json:"byName"'
	Skipped string          'json:"-"'
}

type Part struct { ID string 'json:"id"' }
type Unused struct { ID string 'json:"id"' }
`)
	var types, fields []string
	for _, d := range a.types {
		types = append(types, d.Name)
	}
	for _, f := range a.fields(a.Lookup("WidgetSpec").Named(), 0) {
		fields = append(fields, f.name()+" "+strings.ReplaceAll(f.t.ID(), a.outPath()+".", ""))
	}
	if diff := cmp.Diff([]string{"Part", "Widget", "WidgetSpec"}, types); diff != "" {
		t.Error(diff)
	}
	// Base.Name is hidden in JSON, and Base.Zone in Go.
	want := []string{"Size *int32", "Title *string", "Zone *string", "Parts []PartApplyConfiguration", "ByName *map[string]PartApplyConfiguration"}
	if diff := cmp.Diff(want, fields); diff != "" {
		t.Error(diff)
	}
}

func TestClientTags(t *testing.T) {
	for tags, want := range map[string]clientTags{
		"genclient genclient:nonNamespaced genclient:noStatus": {present: true, applies: true, clusterScoped: true, noStatus: true},
		"genclient:readonly":                                       {},
		"genclient:onlyVerbs=get,applyStatus":                      {applies: true},
		"genclient:skipVerbs=apply":                                {applies: true},
		"genclient:skipVerbs=apply,applyStatus":                    {},
		"genclient:method=ApplyScale,verb=apply,subresource=scale": {applies: true, subresources: []string{"scale"}},
	} {
		_, a := load(t, "// +"+strings.ReplaceAll(tags, " ", "\n// +")+"\ntype WidgetSpec struct{}\n")
		if diff := cmp.Diff(want, readClientTags(a.Lookup("WidgetSpec")), cmp.AllowUnexported(want)); diff != "" {
			t.Errorf("%s:\n%s", tags, diff)
		}
	}
}

func TestSchemaName(t *testing.T) {
	d := &model.Decl{Name: "Widget", Pkg: &model.Package{Path: "git.example.com/op.v2/api/v1"}}
	if got, want := schemaName(d), "com.example.git.op.v2.api.v1.Widget"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMergeSchemaGivesTheOwnershipOfTheMarkers(t *testing.T) {
	p, a := load(t, `
type WidgetSpec struct {
	// +listType=map
	// +listMapKey=port
	// +listMapKey=protocol
	Ports []Port 'json:"ports"'
	// +listType=set
	Tags []string 'json:"tags"'
	Args []string 'json:"args"'
	// +mapType=atomic
	Selector map[string]string 'json:"selector"'
	Labels   map[string]string 'json:"labels"'
}

type Port struct {
	Port int32 'json:"port"'
	// +kubebuilder:default="TCP: \x60"
	Protocol string 'json:"protocol"'
}
`)
	root, _ := p.API().Go.Root(a.Lookup("Widget"))
	m := newMergeSchema()
	m.define("Widget", m.structure(root, true))
	text := "types:\n" + m.text.String() + commonTypes
	parser, err := typed.NewParser(typed.YAMLObject(text))
	if err != nil || strings.Contains(text, "`") {
		t.Fatalf("%v in\n%s", err, text)
	}
	object, err := parser.Type("Widget").FromYAML(`{spec: {ports: [{port: 80}], tags: [a], args: [a], selector: {a: b}, labels: {a: b}}}`)
	if err != nil {
		t.Fatal(err)
	}
	owned, err := object.ToFieldSet()
	if err != nil {
		t.Fatal(err)
	}
	want := []string{".spec.args", ".spec.selector", ".spec.labels.a", ".spec.ports[port=80,protocol=\"TCP: `\"].port", `.spec.tags[="a"]`}
	if diff := cmp.Diff(want, strings.Split(owned.Leaves().String(), "\n")); diff != "" {
		t.Error(diff)
	}
}
