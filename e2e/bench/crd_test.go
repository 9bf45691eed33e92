// Package bench measures whole processes beside their peers. On a quiet machine, run
//
//	go test ./bench -bench . -benchtime 5x
package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

var modes = []struct {
	name  string
	flags []string
}{
	{"compat", []string{"--compat"}},
	{"default", nil},
}

// BenchmarkCRD has controller-gen as its baseline.
func BenchmarkCRD(b *testing.B) {
	for _, mode := range modes {
		b.Run(mode.name, func(b *testing.B) {
			compare := func(b *testing.B, api harness.API) harness.Ratio {
				peer := api.Command(b, harness.ControllerGen(b), api.CRD())
				ours := api.Command(b, harness.Crdwright(b), api.CRD()).With(mode.flags...)
				return harness.Compare(b, peer.Fresh(b), ours.Fresh(b))
			}
			var ratios []harness.Ratio
			for _, api := range harness.Corpus() {
				b.Run(api.Name, func(b *testing.B) { ratios = append(ratios, compare(b, api)) })
			}
			harness.ReportMean(b, ratios)
			b.Run(harness.Large().Name, func(b *testing.B) { compare(b, harness.Large()) })
		})
	}
}

// BenchmarkCRDScaling has ten times the types as its baseline, so x-faster is their cost, and 10 is linear.
func BenchmarkCRDScaling(b *testing.B) {
	// Enough kinds for the work to outweigh the start of the process.
	const kinds = 100
	for _, mode := range modes {
		b.Run(mode.name, func(b *testing.B) {
			run := func(kinds int) func() harness.Result {
				dir := harness.TempModule(b, syntheticAPI(kinds))
				return harness.Crdwright(b).In(dir, "crd", "paths=./...").With(mode.flags...).Fresh(b)
			}
			harness.Compare(b, run(10*kinds), run(kinds))
		})
	}
}

// syntheticAPI returns one package with ten types for each kind. No two kinds have equal schemas or rules.
func syntheticAPI(kinds int) harness.Files {
	const parts = 9
	files := harness.Files{"v1/doc.go": "// +groupName=scale.example.test\npackage v1\n"}
	for k := range kinds {
		var b strings.Builder
		fmt.Fprintf(&b, `package v1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
// +kubebuilder:validation:XValidation:rule="self.part0.count != %[1]d"
type Kind%[1]d struct {
	metav1.TypeMeta   'json:",inline"'
	metav1.ObjectMeta 'json:"metadata,omitempty"'
`, k)
		for p := range parts {
			fmt.Fprintf(&b, "\tPart%[2]d Kind%[1]dPart%[2]d 'json:\"part%[2]d\"'\n", k, p)
		}
		b.WriteString("}\n")
		for p := range parts {
			fmt.Fprintf(&b, `
// Kind%[1]dPart%[2]d is one part of its kind.
type Kind%[1]dPart%[2]d struct {
	// name says which part this is.
	// +kubebuilder:validation:MaxLength=%[3]d
	Name string 'json:"name"'
	// +kubebuilder:default=1
	Count int32 'json:"count,omitempty"'
	// +listType=set
	Tags   []string                     'json:"tags,omitempty"'
	Limits map[string]resource.Quantity 'json:"limits,omitempty"'
}
`, k, p, 1+k*parts+p)
		}
		files[fmt.Sprintf("v1/kind%d.go", k)] = strings.ReplaceAll(b.String(), "'", "`")
	}
	return files
}
