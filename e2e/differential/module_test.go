package differential

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

const modulePath = "example.test/m"

const imports = `
import (
	"encoding/json"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)
`

const usesImports = `
var _ = []any{json.Valid, time.Second, resource.Quantity{}, metav1.Time{}, unstructured.Unstructured{}, runtime.Unknown{}, intstr.IntOrString{}}

`

// generate returns the files of an API with two versions, which share a package of types.
func generate(seed uint64, kinds int) map[string]string {
	r := rand.New(rand.NewPCG(seed, 0))
	shared := &source{Rand: r}
	shared.printf("package shared\n%s%s", imports, usesImports)
	for range kinds {
		shared.declare()
	}
	files := map[string]string{"shared/types.go": shared.String()}

	names, resources := make([]string, kinds), make([][]string, kinds)
	for i := range names {
		names[i] = fmt.Sprint("K", i, pick(shared, "Widget", "Policy", "Class", "Index", "DNS", "Gateway", "Status", "Data"))
		resources[i] = shared.resourceMarkers(names[i])
	}
	for _, version := range []string{"v1", "v2beta1"} {
		s := &source{Rand: r, pool: shared.exported("shared"), count: shared.count}
		s.comment(append(s.some(3, validation+"Optional"), "groupName=generated.example.com"))
		s.printf("package %s\n%s\nimport %q\n%svar _ shared.Type1\n\n", version, imports, modulePath+"/shared", usesImports)
		for i, name := range names {
			markers := slices.Concat(resources[i], s.versionMarkers())
			switch {
			case version == "v1":
				markers = append(markers, "kubebuilder:storageversion")
			case s.oneIn(2):
				continue
			case s.oneIn(8):
				markers = []string{"kubebuilder:skipversion"}
			default:
				markers = append(markers, s.some(5, "kubebuilder:unservedversion")...)
			}
			s.declare()
			s.declare()
			s.structure(name, markers)
		}
		files["api/"+version+"/types.go"] = s.String()
	}
	return files
}
