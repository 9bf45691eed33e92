package fromgo_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/fromgo"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/load"
	"github.com/crdwright/crdwright/internal/testmod"
)

// version returns the file of one version of a kind, with its markers and the fields of its spec.
func version(name, kind, markers, fields string) string {
	text := strings.NewReplacer("package v1", "package "+name, "Widget", kind, "// +kubebuilder:object:root=true", "// "+markers).Replace(testmod.Widget)
	return text + "\ntype " + kind + "Spec struct {\n" + strings.ReplaceAll(fields, "'", "`") + "\n}\n"
}

func build(t *testing.T, options fromgo.Options, files map[string]string) (a *api.API, problems []string) {
	t.Helper()
	var diags diag.List
	roots := load.Roots(load.Config{Dir: testmod.FromFiles(t, files), Patterns: []string{"./..."}}, &diags)
	if diags.HasErrors() {
		t.Fatal(diags.Sorted())
	}
	a = fromgo.Build(roots, options)
	for _, d := range a.Problems.Sorted() {
		problems = append(problems, d.Name)
	}
	return a, problems
}

func TestNamesAndScope(t *testing.T) {
	for _, c := range []struct{ kind, markers, name, scope string }{
		{"Widget", "", "widgets.example.com", "Namespaced"},
		{"Policy", "", "policies.example.com", "Namespaced"},
		{"Class", "+kubebuilder:resource:scope=Cluster", "classes.example.com", "Cluster"},
		{"Mouse", "+kubebuilder:resource:path=mouses", "mouses.example.com", "Namespaced"},
	} {
		a, problems := build(t, fromgo.Options{}, map[string]string{"v1/a.go": version("v1", c.kind, c.markers, "")})
		k := a.Kind("example.com", c.kind)
		if k == nil || len(problems) > 0 || k.Name != c.name || string(k.Scope) != c.scope || !k.Versions[0].Storage {
			t.Errorf("%s: got %+v with %v", c.kind, k, problems)
		}
	}
}

func TestVersionsOfAKind(t *testing.T) {
	const stored = "+kubebuilder:storageversion"
	for _, c := range []struct {
		v1, v2 string
		// A star marks the storage version, and a minus one that is not served.
		want     string
		problems []string
	}{
		{stored, "", "v1* v2", nil},
		{"+kubebuilder:unservedversion", stored, "v1- v2*", nil},
		{"+kubebuilder:skipversion", "", "v2*", nil},
		{"", "", "v1 v2", []string{"kind"}},
		// The API server's own validation reports this.
		{stored, stored, "v1* v2*", nil},
	} {
		a, problems := build(t, fromgo.Options{}, map[string]string{"v1/a.go": version("v1", "Widget", c.v1, ""), "v2/a.go": version("v2", "Widget", c.v2, "")})
		var got []string
		for _, v := range a.Kinds[0].Versions {
			got = append(got, v.Name+map[bool]string{true: "*"}[v.Storage]+map[bool]string{false: "-"}[v.Served])
		}
		if strings.Join(got, " ") != c.want || !slices.Equal(slices.Compact(problems), c.problems) {
			t.Errorf("%q and %q: got %v with %v", c.v1, c.v2, got, problems)
		}
	}
}

func TestIntegersGetTheRangeOfTheirGoType(t *testing.T) {
	files := map[string]string{"v1/a.go": version("v1", "Widget", "", "Port uint16 'json:\"port\"'\nStep int8 'json:\"step,omitempty\"'\nSkipped int 'json:\"-\"'")}
	for compat, want := range map[bool]string{
		false: `{"properties":{"port":{"maximum":65535,"minimum":0,"type":"integer"},"step":{"maximum":127,"minimum":-128,"type":"integer"}},"required":["port"],"type":"object"}`,
		true:  `{"properties":{"port":{"type":"integer"},"step":{"type":"integer"}},"required":["port"],"type":"object"}`,
	} {
		a, problems := build(t, fromgo.Options{Compat: compat}, files)
		if diff := cmp.Diff(want, string(a.Kinds[0].Versions[0].Schema.Property("spec").JSON())); diff != "" || len(problems) > 0 {
			t.Errorf("compat=%t: %v\n%s", compat, problems, diff)
		}
	}
}

func TestWhatHasNoSchemaIsAProblem(t *testing.T) {
	for field, want := range map[string]string{
		`A float64 'json:"a"'`:         "float",
		`A chan int 'json:"a"'`:        "unsupportedtype",
		`A map[bool]string 'json:"a"'`: "unsupportedtype",
		`A *WidgetSpec 'json:"a"'`:     "recursion",
		`a string 'json:"a"'`:          "jsontag",
	} {
		if _, problems := build(t, fromgo.Options{}, map[string]string{"v1/a.go": version("v1", "Widget", "", field)}); !slices.Equal(problems, []string{want}) {
			t.Errorf("%s: got %v, want %s", field, problems, want)
		}
	}
}
