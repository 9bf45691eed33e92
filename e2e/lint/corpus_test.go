package lint_test

import (
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

func TestMarkerscopeOnTheCorpus(t *testing.T) {
	t.Parallel()
	// These markers do have no effect.
	right := map[string]string{
		"katib":   "+kubebuilder:subresource:status has no effect here",
		"kuberay": "+kubebuilder:printcolumn has no effect on RayServiceStatuses",
	}
	for _, api := range harness.Corpus() {
		// controller-gen generates each of these APIs, so it refuses nothing in them.
		config := harness.TempModule(t, harness.Files{"crdwright.yaml": "version: 1\ngenerator: controller-gen\n"}) + "/crdwright.yaml"
		found := lint(t, api.Dir(t), append([]string{"--only=markerscope", "--config", config}, api.Packages(t)...)...)
		if len(found) == 0 && right[api.Name] != "" {
			t.Errorf("%s: no finding says %q", api.Name, right[api.Name])
		}
		for _, f := range found {
			if right[api.Name] == "" || !strings.Contains(f.Message, right[api.Name]) {
				t.Errorf("%s:%d: %s", f.File, f.Line, f.Message)
			}
		}
	}
}
