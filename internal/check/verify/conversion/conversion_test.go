package conversion_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/check/verify/conversion"
	"github.com/crdwright/crdwright/internal/check/verify/probe"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/golang/model"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/testmod"
)

const (
	hubMethod = "func (*Widget) Hub() {}\n"
	spec      = "type WidgetSpec struct {\n\tSize int32 `json:\"size,omitempty\"`\n\tZone string `json:\"zone,omitempty\"`\n}\n"
)

// spokeMethods copy all, and then run a statement on the way from the hub.
func spokeMethods(then string) string {
	return `import v2 "example.com/m/v2"
type Hub interface{ Hub() }
type failure struct{}
func (failure) Error() string { return "no such size" }
func (w *Widget) ConvertTo(h Hub) error {
	hub := h.(*v2.Widget)
	hub.ObjectMeta, hub.Spec = w.ObjectMeta, v2.WidgetSpec(w.Spec)
	return nil
}
func (w *Widget) ConvertFrom(h Hub) error {
	hub := h.(*v2.Widget)
	w.ObjectMeta, w.Spec = hub.ObjectMeta, WidgetSpec(hub.Spec)
	` + then + `
	return nil
}
`
}

// pairsOf returns the pairs of a Widget whose v1 and v2 have some code, and the versions that are skipped.
func pairsOf(t *testing.T, v1, v2 string) (dir string, pairs []conversion.Pair, skipped []string) {
	t.Helper()
	dir = testmod.FromFiles(t, map[string]string{
		"v1/widget.go": testmod.Widget, "v1/spec.go": "package v1\n" + v1 + spec, "v2/spec.go": "package v2\n" + v2 + spec,
		"v2/widget.go": strings.NewReplacer("package v1", "package v2", "object:root=true", "storageversion").Replace(testmod.Widget),
	})
	k := project.Load(project.Options{Dir: dir, Patterns: []string{"./..."}, Config: &config.File{}}, &diag.List{}).API().Kinds[0]
	pairs = conversion.Pairs(k, func(v *api.Version) *model.Decl { return v.Decl }, func(v conversion.Version, _ string) { skipped = append(skipped, v.Name) })
	return dir, pairs, skipped
}

func TestAConversionThatCannotRunIsSkipped(t *testing.T) {
	for name, c := range map[string]struct {
		v1, v2  string
		pairs   int
		skipped []string
	}{
		"no conversion": {"", "", 0, nil},
		"whole":         {spokeMethods(""), hubMethod, 1, nil},
		"no hub":        {spokeMethods(""), "", 0, []string{"v1"}},
		"no spoke":      {"", hubMethod, 0, []string{"v1"}},
	} {
		if _, pairs, skipped := pairsOf(t, c.v1, c.v2); len(pairs) != c.pairs || !slices.Equal(skipped, c.skipped) {
			t.Errorf("%s: %d pairs, and %v skipped", name, len(pairs), skipped)
		}
	}
}

func TestCheckFindsWhatWasPlanted(t *testing.T) {
	for bug, want := range map[string][]string{
		``:                 nil,
		`w.Spec.Zone = ""`: {"conversionloss .spec.zone"},
		`w.Spec.Size *= 2`: {"conversionchange .spec.size"},
		`if w.Spec.Size != 0 { return failure{} }`: {"conversionerror .spec.size"},
		`if w.Spec.Zone != "" { panic("a zone") }`: {"conversionpanic .spec.zone"},
	} {
		t.Run(bug, func(t *testing.T) {
			t.Parallel()
			dir, pairs, _ := pairsOf(t, spokeMethods(bug), hubMethod)
			p := pairs[0]
			probes, err := probe.Builder{Dir: dir, Temp: t.TempDir()}.Build(t.Context(), []*model.Decl{p.Spoke.Type, p.Hub.Type})
			if err != nil {
				t.Fatal(err)
			}
			defer probes[p.Hub.Type].Stop()
			result, err := conversion.Check(t.Context(), p, probes[p.Hub.Type], 1, func(v conversion.Version) (*kube.Validator, error) {
				return kube.Oldest.Validator(v.Kind, v.Version)
			})
			var got []string
			for _, f := range result.Findings {
				got = append(got, string(f.Problem)+" "+f.Path.String())
			}
			slices.Sort(got)
			if err != nil || result.Objects == 0 || !slices.Equal(slices.Compact(got), want) {
				t.Errorf("found %v in %d objects (%v), want %v", got, result.Objects, err, want)
			}
		})
	}
}
