package markerscope

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/check/lint/rule"
	"github.com/crdwright/crdwright/internal/check/lint/ruletest"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/testmod"
)

func TestFixtures(t *testing.T) { ruletest.Run(t, []*rule.Rule{Rule()}) }

// A spelling is a Go type, with the JSON kinds that it and its items are known to have.
type spelling struct {
	text         string
	kinds, items marker.Kinds
}

var spellings = []spelling{
	{"string", marker.String, 0}, {"*other.Name", marker.String, 0}, {"int32", marker.Integer, 0}, {"*Count", marker.Integer, 0},
	{"float64", marker.Float, 0}, {"bool", marker.Boolean, 0}, {"[]Count", marker.List, marker.Integer}, {"Names", marker.List, marker.String},
	{"[]other.Part", marker.List, marker.Struct}, {"map[string]string", marker.Map, 0}, {"*other.Part", marker.Struct, 0},
}

var wholeKind = spelling{"struct { metav1.TypeMeta `json:\",inline\"`; metav1.ObjectMeta `json:\"metadata\"` }", marker.Struct, 0}

const matrixOther = "package other\n\ntype Name string\n\ntype Part struct {\n\tA string `json:\"a,omitempty\"`\n}\n"

// sample returns a well-formed use of a marker.
func sample(d *marker.Def, on spelling) string {
	value := func(a marker.Arg) string {
		switch {
		case a.OneOf != nil:
			return a.OneOf[0]
		case d.Keyword == "type":
			kinds := on.kinds
			if d.Each != nil {
				kinds = on.items
			}
			return map[marker.Kinds]string{
				0: "string", marker.String: "string", marker.Integer: "integer", marker.Float: "number", marker.Boolean: "boolean",
				marker.List: "array", marker.Map: "object", marker.Struct: "object",
			}[kinds]
		}
		switch a.Type {
		case marker.StringArg, marker.AnyArg, marker.RawArg, marker.StringsArg:
			return `"/a"`
		case marker.BoolArg:
			return "true"
		case marker.TagArg:
			return "+k8s:opaqueType"
		}
		return "1"
	}
	if d.Name == "k8s:subfield" {
		return "k8s:subfield(a)=+k8s:opaqueType"
	} else if d.Value != nil {
		return d.Name + "=" + value(*d.Value)
	}
	var args []string
	for _, a := range d.Args {
		if !a.Optional {
			args = append(args, a.Name+"="+value(a))
		}
	}
	return strings.TrimSuffix(d.Name+":"+strings.Join(args, ","), ":")
}

// belongs is what the marker reference promises.
func belongs(d *marker.Def, scope marker.Scope, on spelling) bool {
	switch {
	case d.AllScopes()&scope == 0:
		return false
	case slices.Contains(marker.KindDefs(), d):
		// Any type that has a kind's name counts as a version of it, unless it is skipped.
		return on == wholeKind || d == marker.SkipVersion
	case scope == marker.OnConst:
		// The tag inside the sample is not for constants.
		return d.Value == nil
	case scope == marker.OnPackage:
		return true
	case d.Each != nil:
		return on.items != 0 && d.Each.Fits(on.items)
	case d.Name == "k8s:item":
		return on.items == marker.Struct
	case d.Scope&scope == 0 && d.Tag.Applies != 0:
		return d.Tag.Applies&on.kinds != 0
	}
	return d.Fits(on.kinds)
}

// TestEveryMarkerEverywhere holds the rule, and the generator, to the reference.
func TestEveryMarkerEverywhere(t *testing.T) {
	type placement struct {
		def   *marker.Def
		scope marker.Scope
		on    spelling
		key   string
	}
	placements := map[int]placement{}
	lines := []string{"package v1", `import "example.com/m/other"`, `import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"`,
		"type Count int64", "type Names = []other.Name"}
	add := func(c placement, after ...string) {
		lines = append(lines, "", "// +"+sample(c.def, c.on))
		placements[len(lines)] = c
		lines = append(lines, after...)
	}
	var typeFields []string
	// A gate would take the other declarations out of the schema.
	defs := slices.DeleteFunc(slices.Clone(marker.Builtin.Defs()), func(d *marker.Def) bool {
		return d == marker.Gate || d == marker.IfEnabled || d == marker.IfDisabled
	})
	for _, d := range defs {
		if d != marker.Skip && d != marker.GroupName && d != marker.VersionName {
			add(placement{def: d, scope: marker.OnPackage}, "", "var _ int")
		}
		add(placement{def: d, scope: marker.OnConst}, fmt.Sprintf("const C%d = 0", len(lines)))
		for _, on := range spellings {
			name := fmt.Sprintf("T%d", len(lines))
			add(placement{d, marker.OnType, on, name}, "type "+name+" "+on.text)
			typeFields = append(typeFields, fmt.Sprintf("%s %[1]s `json:%[1]q`", name))
		}
	}
	for i, d := range marker.KindDefs() {
		add(placement{def: d, scope: marker.OnType, on: wholeKind}, fmt.Sprintf("type Z%d %s", i, wholeKind.text))
	}
	lines = append(append(lines, "type WidgetSpec struct {"), typeFields...)
	for _, d := range defs {
		for _, on := range spellings {
			name := fmt.Sprintf("F%d", len(lines))
			add(placement{d, marker.OnField, on, name}, fmt.Sprintf("%s %s `json:%[1]q`", name, on.text))
		}
	}
	dir := testmod.FromFiles(t, map[string]string{
		"v1/widget.go": testmod.Widget, "v1/all.go": strings.Join(append(lines, "}"), "\n"), "other/other.go": matrixOther,
	})
	var diags diag.List
	p := project.Load(project.Options{Dir: dir, Patterns: []string{"./v1"}, Config: &config.File{}, CRD: config.CRD{Floats: new("allow")}}, &diags)
	found := linesOf(Rule().Configure(&diags)(rule.NewInput(p)))
	if diags.HasErrors() {
		t.Fatal(diags.Sorted()[0].Message)
	}
	spec := p.API().Kinds[0].Versions[0].Schema.Property("spec")
	refused := linesOf(p.API().Problems.Sorted())
	for line, c := range placements {
		want := belongs(c.def, c.scope, c.on)
		label := fmt.Sprintf("+%s on a %s %s", sample(c.def, c.on), c.scope, c.on.text)
		if want != (found[line] == "") {
			t.Errorf("%s: belongs is %v, but the rule says %q", label, want, found[line])
		}
		if c.def.Generator != marker.CRD || c.scope == marker.OnConst {
			continue
		}
		// Where the generator does not read a tag, validation-gen's kinds decide.
		if read := c.def.Scope&c.scope != 0 || c.def.AllScopes()&c.scope == 0; read && want != (refused[line] == "") {
			t.Errorf("%s: belongs is %v, but the generator says %q", label, want, refused[line])
		}
		// The types here have no constants for k8s:enum.
		if want && c.def.Keyword != "" && c.def.Scope&c.scope != 0 && c.def != marker.TagEnum && !marks(spec.Property(c.key), c.def, line) {
			t.Errorf("%s: the rule is silent, but the marker is not in the schema", label)
		}
	}
	t.Logf("%d combinations", len(placements))
}

func marks(n *schema.Node, d *marker.Def, line int) bool {
	if d.Each != nil {
		n = n.Items
	}
	at, _ := n.Origin.Marked(d.Keyword)
	got, _ := at.Position()
	return got == line
}

func linesOf(ds []diag.Diagnostic) map[int]string {
	lines := map[int]string{}
	for _, d := range ds {
		if line, _ := d.Range.Position(); d.Name == name && strings.HasSuffix(d.Range.Path(), "all.go") {
			lines[line] = d.Message
		}
	}
	return lines
}

func TestBuiltinAPIs(t *testing.T) {
	var diags diag.List
	p := project.Load(project.Options{Dir: testmod.New(t, ""), Patterns: []string{"k8s.io/api/..."}, Config: &config.File{}}, &diags)
	found := Rule().Configure(&diags)(rule.NewInput(p))
	// The one finding is right.
	if len(found) != 1 || !strings.Contains(found[0].Message, "listType applies to lists, but ValidatingWebhook.SideEffects is a string") {
		t.Errorf("%d findings in %d packages", len(found), len(p.Roots))
		for _, d := range found {
			t.Log(d.Range, d.Message)
		}
	}
}
