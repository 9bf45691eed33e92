package released_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/internal/api"
	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/project"
	"github.com/crdwright/crdwright/internal/project/config"
	"github.com/crdwright/crdwright/internal/project/input"
	"github.com/crdwright/crdwright/internal/testmod"
)

var seeds = flag.Uint64("seeds", 3, "how many seeds TestProperties tries")

const declarations = `package v1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// +kubebuilder:validation:Minimum=1
type Bounded int16

// +kubebuilder:validation:Pattern=^1
type Short metav1.Duration

type Template struct {
	metav1.ObjectMeta ` + "`json:\"metadata\"`" + `
	Size int8 ` + "`json:\"size,omitempty\"`" + `
}
`

var (
	numberMarkers = []string{"Minimum=0", "Minimum=5", "Maximum=7", "Maximum=100", "Maximum=99999999999"}
	stringMarkers = []string{"Pattern=^1", "Pattern=^[^5]*$", "MaxLength=3", "MaxLength=100", "MinLength=2"}
	shapes        = []struct {
		goType  string
		markers []string
	}{
		{"int32", numberMarkers}, {"uint32", numberMarkers}, {"uint8", numberMarkers}, {"uint64", numberMarkers}, {"Bounded", numberMarkers}, {"float32", numberMarkers},
		{"string", append([]string{"Format=email"}, stringMarkers...)}, {"metav1.Duration", stringMarkers}, {"metav1.Time", stringMarkers},
		{"resource.Quantity", stringMarkers[:2]}, {"intstr.IntOrString", stringMarkers[:2]}, {"[]byte", nil},
		{"map[string]resource.Quantity", nil}, {"[]int8", []string{"MaxItems=1"}}, {"Template", nil}, {"unstructured.Unstructured", nil},
	}
	values = strings.Fields(`-1 0 1 5 7 8 100 300 40000 2147483648 99999999999 1e39 "" "1" "1s" "15s" "2h" "1d" "1Gi" "1e1.5" "a@b.c" "YQ=="
		"1999-01-02T03:04:05Z" "1999-01-02t03:04:05z" [] [1] [300] [1,1] {} {"a":"1e1.5"} {"size":300} {"kind":"A"} "` + strings.Repeat("1", 70) + `s"`)
)

// A spec is the source of a WidgetSpec, by field.
type spec []string

func drawField(i int, r *rand.Rand) string {
	shape, field := shapes[i%len(shapes)], ""
	for _, m := range shape.markers {
		if name, _, _ := strings.Cut(m, "="); r.IntN(3) == 0 && !strings.Contains(field, name) {
			field += "// +kubebuilder:validation:" + m + "\n"
		}
	}
	return field + fmt.Sprintf("F%d %s `json:\"f%[1]d,omitempty\"`\n", i, shape.goType)
}

// A module builds one Widget under different options.
type module struct {
	*testing.T
	dir string
}

// build returns the kind. shipped may be nil.
func (m module) build(s spec, compat bool, shipped *api.Kind) *api.Kind {
	files := map[string]string{"v1/spec.go": declarations + "type WidgetSpec struct {\n" + strings.Join(s, "") + "}\n"}
	args := config.CRD{Floats: new("allow")}
	if shipped != nil {
		files["shipped.json"], args.Released = string(shipped.JSON()), new(filepath.Join(m.dir, "shipped.json"))
	}
	testmod.Write(m, m.dir, files)
	var diags diag.List
	resolver := input.Resolver{Options: project.Options{Dir: m.dir, Config: &config.File{}, Compat: &compat, CRD: args}}
	a := resolver.Read([]string{"./v1"}, input.Packages, &diags).Project.API()
	if problems := slices.Concat(diags.Sorted(), api.Blocking(a.Problems)); len(problems) > 0 {
		m.Fatal(problems)
	}
	return a.Kinds[0]
}

func (m module) assertEqual(what string, got, want *api.Kind) {
	m.Helper()
	for _, p := range specOf(want).Properties {
		if got, want := string(specOf(got).Property(p.Name).JSON()), string(p.Schema.JSON()); got != want {
			m.Errorf("%s: %s is\n%s, want\n%s", what, p.Name, got, want)
		}
	}
}

func specOf(k *api.Kind) *schema.Node { return k.Versions[0].Schema.Property("spec") }

// admits returns the API server's verdict on a value of a field.
func (m module) admits(k *api.Kind) func(field, value string) bool {
	validator, err := kube.NewValidator(k, k.Versions[0])
	if err != nil {
		m.Fatal(err)
	}
	return func(field, value string) bool {
		object, _ := kube.ParseValue(fmt.Appendf(nil, `{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"a"},"spec":{%q:%s}}`, field, value))
		return validator.Values().Validate(object).Admitted()
	}
}

func TestProperties(t *testing.T) {
	m := module{t, testmod.FromFiles(t, map[string]string{"v1/widget.go": testmod.Widget})}
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(seed, 0))
		var before, after spec
		for i := range 2 * len(shapes) {
			after = append(after, drawField(i, r))
			if i < len(shapes) {
				before = append(before, drawField(i, r))
			}
		}
		plain, guarded := m.build(after, true, nil), m.build(after, false, nil)
		for _, compat := range []bool{true, false} {
			what := fmt.Sprintf("seed %d, shipped with compat=%v", seed, compat)
			shipped := m.build(before, compat, nil)
			m.assertEqual(what+", the same source", m.build(before, false, shipped), shipped)

			result := m.build(after, false, shipped)
			m.assertEqual(what+", a second run", m.build(after, false, result), result)
			inResult, inPlain, inGuarded, inShipped := m.admits(result), m.admits(plain), m.admits(guarded), m.admits(shipped)
			for i, source := range after {
				field := fmt.Sprint("f", i)
				for _, value := range values {
					switch got := inResult(field, value); {
					case i >= len(before) && got != inGuarded(field, value):
						t.Errorf("%s: a new field is not guarded against %s:\n%s", what, value, source)
					case i >= len(before):
					case got && !inPlain(field, value) && !inGuarded(field, value):
						t.Errorf("%s: the user's markers reject %s, but it is admitted:\n%s", what, value, source)
					case !got && inPlain(field, value) && inShipped(field, value):
						t.Errorf("%s: an addition newly rejects %s, after\n%sbecame\n%s", what, value, before[i], source)
					// A float32 that its markers bounded had no guard, and gains none when they go.
					case got && !compat && !inGuarded(field, value) && !strings.Contains(source, "float32"):
						t.Errorf("%s: the guard against %s is gone, after\n%sbecame\n%s", what, value, before[i], source)
					}
				}
			}
		}
	}
}
