// Package lint_test holds the linter against the real things: controller-gen, the API server and golangci-lint.
package lint_test

import (
	"encoding/json"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type finding struct {
	Rule                string `json:"name"`
	File, Message, Hint string
	Line, Column        int
}

func lint(t *testing.T, dir string, args ...string) []finding {
	t.Helper()
	result := harness.Crdwright(t).In(dir, "lint", "--format=json").With(args...).Run(t)
	var report struct{ Findings []finding }
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil || result.ExitCode != min(len(report.Findings), 1) {
		t.Fatalf("lint exits with %d for %d findings: %v\n%s", result.ExitCode, len(report.Findings), err, result.Stderr)
	}
	return report.Findings
}

// kindFile starts a file that declares the kind Widget of a group. The fields of WidgetSpec and a "}" must follow.
func kindFile(group string) string {
	return "// +groupName=" + group + `
package v1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

var _ = []any{corev1.ProtocolTCP, resource.DecimalSI, intstr.Int}

type (
	Name  string
	Alias = Name
	Count int32
	Names []string
	Words = []string
	Table map[string]string
	Part  struct {
		A string ` + "`json:\"a,omitempty\"`" + `
	}
)

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   ` + "`json:\",inline\"`" + `
	metav1.ObjectMeta ` + "`json:\"metadata,omitempty\"`" + `
	Spec WidgetSpec ` + "`json:\"spec\"`" + `
}

type WidgetSpec struct {
`
}

// goTypes are the types that kindFile lets a field have.
var goTypes = []string{
	"string", "int32", "bool", "[]string", "[]int32", "[]byte", "map[string]string", "*Name", "Alias", "Count", "Names", "Words", "Table", "Part",
	"[]Part", "[]Name", "[]corev1.Protocol", "corev1.Protocol", "corev1.ResourceList", "metav1.Duration", "intstr.IntOrString", "resource.Quantity",
}
