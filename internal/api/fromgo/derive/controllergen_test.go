package derive_test

import (
	"testing"

	"github.com/crdwright/crdwright/internal/api/fromgo/derive"
)

// Each result is what controller-gen v0.23.0 gives, in a case that generated APIs seldom reach.
func TestCompatKeepsRareHabits(t *testing.T) {
	const marker = "// +kubebuilder:validation:"
	for _, c := range []struct{ name, markers, decls, want string }{
		{
			"a format over another", "", marker + "Format=b\ntype V Inner\n" + marker + "Format=a\ntype Inner string",
			`{"allOf":[{"format":"a"},{"format":"b"}],"format":"b","type":"string"}`,
		},
		{
			"an alias of an alias", "", "// Outer\ntype V = Middle\n// Middle\ntype Middle = Inner\n// Inner\ntype Inner string",
			`{"description":"Middle","type":"string"}`,
		},
		{"an empty default on an array", "// +kubebuilder:default={}\n", "type V [2]bool", `{"default":{},"items":{"type":"boolean"},"type":"array"}`},
		{"a format on an alias", "", marker + "Format=int32\ntype V = int64", `{"allOf":[{"format":"int32"},{"format":"int64"}],"type":"integer"}`},
		{"a required string over an imported one", "// +k8s:required\n", "type V metav1.ConditionStatus", `{"minProperties":1,"type":"string"}`},
		{"a required named scalar", "// +k8s:required\n", "type V bool", `{"minProperties":1,"type":"boolean"}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			n, _ := build(loadSource(t, "type Root struct {\n"+c.markers+"V V `json:\"v\"`\n}\n"+c.decls), "Root", derive.Options{Compat: true})
			if got := string(n.Property("v").JSON()); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
